files: [cooldown.htn, trial.htn]
agent: Mage
ticks: 1800
seed: 1
scenario: [game.yaml, trial.yaml]

tests:
  - name: it casts every three seconds exactly
    scenario:
      actions:
        Hit: &counted
          seconds: 1
          on_start:
            - mistakes += if (damage == 30) == (too_soon == 0) then 0 else 1
            - too_soon = if damage == 30 then 3 else too_soon
          on_success: [enemy_health -= damage, landed += if damage == 30 then 1 else 0]
    expect:
      at_end: [mistakes == 0, landed == 60]

  - name: stunned now and then, it casts no sooner, and never jabs when it could cast
    scenario:
      actions: {Hit: *counted}
      events: [{tick: 15, every: 73, set: {stunned: 0.7}}]
    expect:
      events: [{action_end: Hit, result: aborted}]
      at_end: [mistakes == 0, landed >= 40]
