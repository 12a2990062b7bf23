files: [boss.htn, trial.htn]
agent: Ogre
ticks: 1800
seed: 1
scenario: [game.yaml, trial.yaml]

tests:
  - name: it roars once, and slams only while it is hurt
    scenario:
      actions:
        Play: {seconds: 1, on_success: roars += 1}
        Hit:
          seconds: 1
          on_start: mistakes += if (damage == 25) == (health <= 50) then 0 else 1
          on_success: [enemy_health -= damage, landed += if damage == 25 then 1 else 0]
      events:
        - {tick: 15, every: 73, set: {stunned: 0.7}}
        - {tick: 80, every: 400, set: {health: 40}}
        - {tick: 333, every: 400, note: a friend heals it, set: {health: 70}}
    expect:
      events:
        - {action_end: Play, result: aborted}
        - {action_end: Play, result: success}
      at_end: [mistakes == 0, roars == 1, landed >= 80]
