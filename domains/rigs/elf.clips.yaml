run: Run
clips:
  Swing:
    events: {hit: {time: 0.3, bone: hand, radius: 0.4}}
  Loose:
    events: {hit: {time: 0.8}}
  Roll:
    events: {hit: {time: 0.1}}
  Cast:
    events: {hit: {time: 0.8}}
  Breathe:
