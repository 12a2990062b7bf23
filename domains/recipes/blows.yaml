events:
  - {tick: 1, send: Struck(3)}
  - {tick: 2, send: Struck(12)}
  - {tick: 4, send: Struck(12)}
