files: [variety.htn, trial.htn]
ticks: 1800
seeds: [1, 5]

tests:
  - name: all jeers are used alike, and none comes twice in a row, even after one that was cut short
    scenario:
      agents: {ash: {}, bo: {}}
      actions:
        Show:
          seconds: 1
          on_start:
            - "let number = count(j: Jeer, j <= jeer)"
            - if number == previous { mistakes += 1 }
            - previous = number
      events: [{tick: 15, every: 73, agent: ash, set: {stunned: 0.7}}]
    expect:
      count:
        - {action_start: Show(Laugh), each_agent: true, at_least: 45}
        - {action_start: Show(Spit), each_agent: true, at_least: 45}
        - {action_start: Show(Dance), each_agent: true, at_least: 45}
        - {action_end: Show, agent: bo, result: success, exactly: 179}
      at_end: [ash.mistakes == 0, bo.mistakes == 0]
