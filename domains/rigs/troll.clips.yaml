run: Run
clips:
  Swing:
    events: {hit: {time: 0.7, bone: hand, radius: 0.6}}
    warp: {stretch: [0, 2], slide: 0.3, speed: 2}
  Smash:
    events: {hit: {time: 1.4, bone: hand, radius: 1.8}}
    warp: {stretch: [0, 2], slide: 0.3, speed: 2}
  Roar:
  Cast:
    events: {hit: {time: 1.4}}
  Breathe:
  Leap:
    events: {hit: {time: 1.5, bone: hand, radius: 1.5}}
    warp: {stretch: [0.4, 2], slide: 0, speed: 1.5}
