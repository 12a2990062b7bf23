files: [villager.htn]
ticks: 20
objects: {Bench: [porch, log]}
state: {at: field}
scenario:
  dt: 1
  actions:
    WalkTo: {ticks: 4, on_start: at = none, on_success: at = p}
    RunTo: {ticks: 2, on_start: at = none, on_success: at = p}
    LookAt: {result: running}
    Cower: {result: running}
    Sit: {ticks: 6, on_success: fatigue = 0}
    Dig: {ticks: 3}
    Sow: {ticks: 3}
  answers: {sees: true}

tests:
  - name: it watches a stranger while it walks, and then loses interest
    state: {at: home}
    ticks: 10
    scenario:
      events: [{tick: 1, spawn: {Stranger: pedlar}}]
    expect:
      events:
        - {action_start: LookAt(pedlar), tick: 1}
        - {action_end: WalkTo(field), result: success, tick: 4}
      never:
        - {goal_start: watch, tick: [2, 9]}
        - {plan: _}

  - name: it finishes its stroke, runs from a wolf, and comes out once all is quiet
    scenario:
      events:
        - {tick: 1, spawn: {Stranger: wolf}, set: {dangerous: {wolf: true}}}
        - {tick: 9, remove: wolf}
    expect:
      events:
        - {action_start: RunTo(home), tick: 3}
        - {goal_start: work, tick: [13, 15]}
      never:
        - {action_start: LookAt, tick: [3, 19]}

  - name: of two who want one bench, the second makes straight for the other
    state: {fatigue: 1, comfort: {log: 0.8}}
    scenario:
      agents: {ann: {}, bo: {}}
    expect:
      events:
        - {agent: ann, action_start: Sit(porch)}
        - {agent: bo, action_start: Sit(log)}
      never:
        - {agent: bo, action_start: WalkTo(porch)}
      at_end: ann.fatigue == 0 and bo.fatigue == 0

  - name: it goes to rest as soon as the stroke that tires it has ended
    scenario:
      actions:
        Dig: &tiring {ticks: 3, on_success: fatigue += 0.2}
        Sow: *tiring
    expect:
      events: [{goal_start: rest, tick: [9, 10]}]

  - name: a little hunger does not get it off the bench
    state: {fatigue: 0.8}
    scenario:
      events: [{tick: 5, set: {hunger: 0.9}}]
    expect:
      events:
        - {goal_end: rest, result: success}
        - {goal_start: eat}
