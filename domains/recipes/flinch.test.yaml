files: [flinch.htn, trial.htn]
agent: Brawler
ticks: 1800
state: {health: 10000}
scenario: [game.yaml, trial.yaml]

tests:
  - name: it flinches once for each hard blow, after the jab that it has begun
    scenario:
      events:
        - {tick: 15, every: 47, send: Struck(12)}
        - {tick: 0, every: 10, send: Struck(3)}
    expect:
      count: [{action_start: Play, exactly: 38}]
      never: [{action_end: _, result: aborted}]
      at_end: health == 10000 - 38 * 12 - 180 * 3

  - name: a hail of blows all count, but do not keep it from fighting
    scenario:
      events: [{tick: 0, every: 2, send: [Struck(10), Struck(1)]}]
    expect:
      count:
        - {action_start: Play, exactly: 60}
        - {action_end: Hit, result: success, at_least: 119}
      at_end: health == 10000 - 900 * 11

  - name: it does not flinch at a blow of some time ago
    scenario:
      events: [{tick: 10, every: 100, set: {stunned: 3}, send: Struck(12)}]
    expect:
      never: [{action_start: Play}]
      at_end: health == 10000 - 18 * 12
