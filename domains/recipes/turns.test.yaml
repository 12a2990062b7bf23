files: [turns.htn, trial.htn]
ticks: 1800
seed: 1
scenario:
  - game.yaml
  - trial.yaml
  - gang.yaml
  - objects: {Actor: [cy]}
    agents:
      cy: {agent: Bandit, state: {self: cy}}
    actions:
      Hit:
        seconds: 1
        on_start: lunging += 1
        on_success: [enemy_health -= damage, landed += 1]
        on_end: lunging -= 1

tests:
  - name: one attacks at a time, and each gets an equal share
    expect:
      always: lunging <= 1
      at_end: [ash.landed >= 49, bo.landed >= 49, cy.landed >= 49]

  - name: the turn passes on when its holder is stunned
    scenario:
      events:
        - {tick: 15, every: 73, agent: ash, set: {stunned: 0.7}}
        - {tick: 1, every: 101, agent: bo, set: {stunned: 3}}
    expect:
      always: lunging <= 1
      at_end: [ash.landed >= 35, bo.landed >= 25, cy.landed >= 49]

  - name: the turn passes on when its holder is removed in its lunge
    scenario:
      events: [{tick: 5, remove: ash}]
    expect:
      always: lunging <= 1
      at_end: [bo.landed >= 70, cy.landed >= 70]
