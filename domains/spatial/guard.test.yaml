files: [guard.htn]
scenario: guard.yaml
ticks: 600

tests:
  - name: he patrols, and does not see through walls
    state: {position: {thief: [7.5, 0, 4.5]}}
    expect:
      count: [{action_end: "Walk(vec3(1.5, 0, 1.5))", result: success, at_least: 4}]
      always: guard.sight.awareness(thief) == 0

  - name: he stops and looks at one who stands ahead, and then arrests him
    state: {position: {thief: [10.5, 0, 1.5]}}
    expect:
      events:
        - {goal_start: peer, tick: [5, 7]}
        - {goal_start: chase, tick: [10, 12]}
        - {action_end: Arrest(thief), result: success}
        - {goal_start: patrol}
      never: [{goal_start: search}]
      count: [{action_start: Arrest, exactly: 1}]

  - name: the corner of his eye is slower
    state: {position: {thief: [5.5, 0, 0.1], guard: [3.5, 0, 2.5]}}
    expect:
      events: [{goal_start: peer, tick: [12, 15]}, {goal_start: chase}]

  - name: after a glimpse he stares for a while, and walks on
    state: {position: {thief: [10.5, 0, 1.5]}}
    scenario:
      events: [{tick: 8, set: {position: {thief: [7.5, 0, 4.5]}}}]
    expect:
      events: [{goal_start: peer}, {goal_start: patrol, tick: [15, 30]}]
      never: [{goal_start: chase}, {goal_start: search}]

  - name: he goes to where he last saw the thief, and finds him round the corner
    state: {position: {thief: [10.5, 0, 1.5]}}
    scenario:
      events: [{tick: 15, set: {position: {thief: [14.5, 0, 4.5]}}}]
    expect:
      events:
        - {goal_start: chase}
        - {action_end: "Run(vec3(10.5, 0, 1.5))", result: success}
        - {goal_start: chase}
        - {action_start: Arrest(thief)}

  - name: he gives up on one who has got away, and goes back to his patrol
    state: {position: {thief: [10.5, 0, 1.5]}}
    scenario:
      events: [{tick: 15, set: {position: {thief: [60, 0, 60]}}}]
    expect:
      events: [{goal_end: search, result: success}, {goal_start: patrol}]
      count: [{action_start: Face, at_least: 15}]
      never: [{action_start: Arrest}]

  - name: he takes one who is across water, once there is a way over
    state: {position: {thief: [10.5, 0, 1.5]}}
    scenario:
      events:
        - {tick: 0, terrain: {water: [[9, 0, 0], [9, 0, 1], [9, 0, 2], [9, 0, 7], [9, 0, 8]]}}
        - {tick: 100, terrain: {open: [9, 0, 1]}}
    expect:
      events: [{action_end: RunAfter, result: failure}, {action_start: Arrest(thief), tick: [100, 600]}]

  - name: he looks into a noise, unless it is too far off to hear
    state: {position: {thief: [7.5, 0, 4.5]}}
    scenario:
      events:
        - {tick: 5, send: "Noise(vec3(15, 0, 8)), from = vec3(15, 0, 8), within = 6"}
        - {tick: 10, send: "Noise(vec3(2, 0, 6)), from = vec3(2, 0, 6), within = 6"}
    expect:
      events:
        - {action_start: "Walk(vec3(2, 0, 6))", tick: 10}
        - {goal_end: listen, result: success}
        - {action_start: "Walk(vec3(9.5, 0, 1.5))"}
      count: [{received: Noise, exactly: 1}]
