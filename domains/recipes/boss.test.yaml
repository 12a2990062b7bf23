files: [boss.htn, trial.htn]
agent: Ogre
ticks: 1800
scenario: [game.yaml, trial.yaml]

tests:
  - name: it roars once, and slams only while it is hurt
    scenario:
      actions:
        Hit:
          seconds: 1
          on_start: if (damage == 25) != (health <= 50) { mistakes += 1 }
          on_success: enemy_health -= damage
      events:
        - {tick: 15, every: 73, set: {stunned: 0.7}}
        - {tick: 80, every: 400, set: {health: 40}}
        - {tick: 333, every: 400, note: a friend heals it, set: {health: 70}}
    expect:
      count:
        - {action_end: Play, result: aborted, at_least: 1}
        - {action_end: Play, result: success, exactly: 1}
        - {action_end: 'Hit("slam", _)', result: success, at_least: 80}
      at_end: mistakes == 0
