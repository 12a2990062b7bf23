files: [cooldown.htn, trial.htn]
agent: Mage
ticks: 1800
scenario: [game.yaml, trial.yaml]

tests:
  - name: it casts every three seconds exactly
    scenario:
      actions:
        Hit: &counted
          seconds: 1
          on_start:
            - if (damage == 30) != (too_soon == 0) { mistakes += 1 }
            - if damage == 30 { too_soon = 3 }
          on_success: enemy_health -= damage
    expect:
      count: [{action_end: 'Hit("fireball", _)', result: success, exactly: 60}]
      at_end: mistakes == 0

  - name: stunned now and then, it casts no sooner, and never jabs when it could cast
    scenario:
      actions: {Hit: *counted}
      events: [{tick: 15, every: 73, set: {stunned: 0.7}}]
    expect:
      events: [{action_end: Hit, result: aborted}]
      count: [{action_end: 'Hit("fireball", _)', result: success, at_least: 40}]
      at_end: mistakes == 0
