run: Run
clips:
  Swing:
    events: {hit: {time: 0.35, bone: hand, radius: 0.4}}
    warp: {stretch: [0, 2], slide: 0.3, speed: 2}
  Loose:
    events: {hit: {time: 0.9}}
  Cast:
    events: {hit: {time: 1}}
  Roll:
    events: {hit: {time: 0.1}}
  Breathe:
