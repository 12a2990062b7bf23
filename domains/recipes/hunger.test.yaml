files: [hunger.htn, trial.htn]
ticks: 6000
scenario: [farm.yaml, {dt: 0.1}]

tests:
  - name: it eats between two jobs, once it is half hungry
    scenario:
      actions:
        Eat: {seconds: 5, on_start: "if hunger < 0.5 { mistakes += 1 }"}
    expect:
      count: [{action_end: Eat, result: success, exactly: 14}]
      never: [{action_end: _, result: aborted}]
      at_end: mistakes == 0

  - name: it drops a job that never ends when it is three quarters hungry
    scenario:
      actions: {Dig: {result: running}}
    expect:
      events: [{action_start: Eat, tick: [450, 451]}]
      count: [{action_end: Eat, result: success, exactly: 11}]

  - name: a meal that is cut short does not count, and it never starves
    seeds: [1, 5]
    scenario:
      actions:
        Dig: {seconds: "random(2.0, 30.0)"}
      events: [{tick: 15, every: 173, set: {stunned: 0.7}}]
    expect:
      count:
        - {action_end: Eat, result: aborted, at_least: 1}
        - {action_end: Eat, result: success, at_least: 11}
      always: hunger < 1
