files: [sweep.htn, trial.htn]
agent: Monk
ticks: 1800
scenario: [game.yaml, trial.yaml]

tests:
  - name: it sweeps whenever that suits, and at no other time
    scenario:
      actions:
        Hit:
          seconds: 1
          on_start: if (damage == 10) != (enemies_near >= 2 and distance <= 2) { mistakes += 1 }
          on_success: enemy_health -= damage
      events:
        - {tick: 15, every: 73, set: {stunned: 0.7}}
        - {tick: 20, every: 90, set: {enemies_near: 3}}
        - {tick: 75, every: 90, set: {enemies_near: 1}}
        - {tick: 41, every: 170, set: {distance: 3}}
        - {tick: 66, every: 170, set: {distance: 1}}
    expect:
      count: [{action_end: 'Hit("sweep", _)', result: success, at_least: 50}]
      at_end: mistakes == 0
