run: Run
clips:
  Swing:
    events: {hit: {time: 0.4, bone: hand, radius: 0.4}}
    warp: {stretch: [0, 2], slide: 0.3, speed: 2}
  Block:
    events: {hit: {time: 0.15}}
  Roll:
    events: {hit: {time: 0.1}}
  Roar:
  Breathe:
