files: [summon.htn, trial.htn]
ticks: 1800
scenario: [game.yaml, trial.yaml, adds.yaml]

tests:
  - name: unhurt, it fights alone
    expect:
      never: [{action_start: Summon}]

  - name: it summons two adds, once, however often it is hurt, healed and stunned
    seeds: [1, 5]
    scenario:
      events:
        - {tick: 50, every: 7, agent: chief, do: "health = random(30, 70)"}
        - {tick: 15, every: 23, agent: chief, set: {stunned: 0.7}}
    expect:
      count:
        - {action_end: Summon, result: success, exactly: 1}
        - {action_end: Hit, agent: add, result: success, each_agent: true, at_least: 60}
      at_once: [{goal: fight, agent: add, exactly: 2}]

  - name: it does not replace an add that falls
    scenario:
      events:
        - {tick: 50, agent: chief, set: {health: 40}}
        - {when: health <= 0, agent: add, remove: self}
        - {tick: 300, agent: add_1, set: {health: 0}}
    expect:
      count: [{action_start: Summon, exactly: 1}]
      at_once:
        - {goal: fight, agent: add, exactly: 2}
        - {goal: fight, agent: add, tick: [301, 1800], exactly: 1}
