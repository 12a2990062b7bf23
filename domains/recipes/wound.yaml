events:
  - {tick: 2, set: {health: 40}}
