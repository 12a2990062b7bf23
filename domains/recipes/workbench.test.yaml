files: [workbench.htn, trial.htn]
ticks: 3000
scenario: [smithy.yaml, {dt: 0.1, agents: {di: Smith, ed: Smith, flo: Smith}}]

tests:
  - name: six share two benches equally, and nobody walks there in vain
    expect:
      at_once: &one_each
        - {action: Work(anvil), at_most: 1}
        - {action: Work(lathe), at_most: 1}
      count: [{action_end: Work, result: success, each_agent: true, at_least: 22, at_most: 25}]
      never:
        - {action_end: Walk, result: aborted}
        - {action_end: Work, result: aborted}

  - name: one who is called away frees the bench, and takes its piece along
    seeds: [1, 3]
    scenario:
      events:
        - {tick: 0, every: 1, agent: [ash, bo, cy], if: "random(1, 100) == 1", do: "stunned = random(0.5, 8.0)"}
    expect:
      at_once: *one_each
      count:
        - {action_end: Work, result: aborted, at_least: 5}
        - {action_end: Work, agent: [ash, bo, cy], result: success, each_agent: true, at_least: 7}
        - {action_end: Work, agent: [di, ed, flo], result: success, each_agent: true, at_least: 24}
      always:
        - ash.stunned > 0 implies ash.clamped == none
        - ash.clamped == none or ash.clamped != di.clamped

  - name: nobody has a second job before all have had one
    ticks: 135
    expect:
      count: [{action_end: Work, each_agent: true, exactly: 1}]
