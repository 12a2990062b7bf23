dt: 1
actions:
  Walk: {seconds: 4}
  LookRound: {seconds: 2}
events:
  - {tick: 8, send: Noise(tower)}
  - {tick: 10, send: Noise(shed)}
