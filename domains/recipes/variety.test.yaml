files: [variety.htn, trial.htn]
ticks: 1800
scenario:
  agents: {ash: {}, bo: {}}
  actions:
    Show:
      seconds: 1
      on_start:
        - mistakes += if previous == (if jeer == Laugh then 1 else if jeer == Spit then 2 else 3) then 1 else 0
        - previous = if jeer == Laugh then 1 else if jeer == Spit then 2 else 3
      on_success: landed += 1
  events: [{tick: 15, every: 73, agent: ash, set: {stunned: 0.7}}]

tests:
  - name: no jeer comes twice in a row, even after one that was cut short
    seed: 1
    expect: &varied
      events:
        - {agent: ash, action_start: Show(Laugh), tick: [1500, 1800]}
        - {agent: ash, action_start: Show(Spit)}
        - {agent: ash, action_start: Show(Dance)}
      at_end: [ash.mistakes == 0, bo.mistakes == 0, ash.landed >= 140, bo.landed == 179]

  - name: nor with another seed
    seed: 7
    expect: *varied
