run: Run
clips:
  Swing:
    events: {hit: {time: 0.35, bone: hand, radius: 0.4}}
  Smash:
    events: {hit: {time: 0.9, bone: hand, radius: 0.4}}
  Block:
    events: {hit: {time: 0.15}}
  Roll:
    events: {hit: {time: 0.1}}
  Cast:
    events: {hit: {time: 1}}
  Breathe:
