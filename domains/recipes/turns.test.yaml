files: [turns.htn, trial.htn]
ticks: 1800
scenario: [game.yaml, trial.yaml, gang.yaml, {agents: {di: Bandit, ed: Bandit, flo: Bandit}}]

tests:
  - name: two of six attack at a time, and each gets an equal share
    expect:
      at_once: [&two {action: Hit, at_most: 2}]
      count: [{action_end: Hit, result: success, each_agent: true, at_least: 26, at_most: 29}]
      never: [{action_end: Hit, result: aborted}]

  - name: the turn passes on whenever its holder is stunned
    seeds: [1, 3]
    scenario:
      events:
        - {tick: 0, every: 1, agent: [ash, bo, cy], if: "random(1, 60) == 1", do: "stunned = random(0.1, 3.0)"}
    expect:
      at_once: [*two]
      count:
        - {action_end: Hit, agent: [ash, bo, cy], result: success, each_agent: true, at_least: 12}
        - {action_end: Hit, agent: [di, ed, flo], result: success, each_agent: true, at_least: 28}

  - name: the turn passes on when its holder is stunned for good, before its first step or between two
    scenario:
      events:
        - {tick: 1, agent: ash, set: {stunned: 1000}}
        - {tick: 11, agent: bo, set: {stunned: 1000}}
    expect:
      at_once: [*two]
      count: &shared_by_four
        - {action_end: Hit, agent: [cy, di, ed, flo], result: success, each_agent: true, at_least: 39}

  - name: the turn passes on when its holder is stopped or removed
    scenario:
      events: [{tick: 5, stop: ash}, {tick: 15, remove: bo}]
    expect:
      at_once: [*two]
      count: *shared_by_four
