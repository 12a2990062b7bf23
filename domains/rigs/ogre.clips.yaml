run: Run
clips:
  Swing:
    events: {hit: {time: 0.6, bone: hand, radius: 0.6}}
  Smash:
    events: {hit: {time: 1.3, bone: hand, radius: 0.6}}
  Jab:
    events: {hit: {time: 0.25, bone: hand, radius: 0.6}}
  Cross:
    events: {hit: {time: 0.3, bone: hand, radius: 0.6}}
  Uppercut:
    events: {hit: {time: 0.5, bone: hand, radius: 0.6}}
  Block:
    events: {hit: {time: 0.3}}
  Roar:
  Breathe:
