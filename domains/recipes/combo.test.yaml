files: [combo.htn, trial.htn]
agent: Boxer
ticks: 1800
scenario: [game.yaml, trial.yaml]

tests:
  - name: with stamina to spare, every combo is finished
    state: {stamina: 1000}
    scenario:
      actions:
        Hit: &counted
          seconds: 1
          on_start: if damage > 5 and damage != 2 * previous { mistakes += 1 }
          on_success: [enemy_health -= damage, previous = damage]
    expect:
      count: [{action_end: 'Hit("uppercut", _)', result: success, exactly: 59}]
      at_end: mistakes == 0

  - name: tired and stunned, it keeps the blows in order and cuts none short
    scenario:
      actions: {Hit: *counted}
      events:
        - {tick: 15, every: 73, set: {stunned: 0.7}}
        - {tick: 7, every: 13, do: "stamina = min(stamina + 1, 3)"}
    expect:
      never: [{action_end: Hit, result: aborted}]
      always: stamina >= 0
      count: [{action_end: 'Hit("uppercut", _)', result: success, at_least: 15}]
      at_end: mistakes == 0
