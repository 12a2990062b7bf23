files: [front.htn]
scenario: front.yaml
ticks: 150

tests:
  - name: the soldier goes to the gap between the sides
    expect:
      at_end: distance(position(soldier), vec3(11, 0, 3)) < 1.5

  - name: the medic waits near the fight, out of the enemy's reach
    expect:
      always: Enemies(position(medic)) == 0
      at_end: distance(position(medic), position(soldier)) < 6

  - name: the medic falls back when the enemy advances
    scenario:
      events: [{tick: 60, set: {position: {xan: [10.5, 0, 2.5]}}}]
    expect:
      at_end: [Enemies(position(medic)) == 0, position(medic).x < 4]

  - name: with no enemy there is no front, and nobody moves
    state: {side: {xan: Unarmed, yul: Unarmed, zed: Unarmed}}
    expect:
      never: [{action_start: MoveTo}]
