# M is the one who acts, and F its foe.
files: [soldier.htn]
ticks: 60
scenario:
  actions:
    MoveTo: {moves_to: p, speed: 5}

tests:
  - name: it hides behind the nearest wall
    agent: Hider
    scenario:
      marks: &marks {M: me, F: foe}
      map: |
        .............
        .........#...
        F........#...
        .........#...
        .......M.....
        .............
    expect:
      at_end: ["not clear_line(here, there)", "distance(here, vec3(10.5, 0, 3)) < 1"]

  - name: it passes over cover that it cannot get to
    agent: Hider
    scenario:
      marks: *marks
      map: |
        ......~.#.....
        ......~.#.....
        ......~~~~~~~~
        F.......M.....
        ...........#..
        ...........#..
    expect:
      at_end: ["not clear_line(here, there)", here.x > 12]

  - name: it does not run past the threat to nearer cover
    agent: Hider
    scenario:
      marks: *marks
      map: |
        ..............
        .#..........#.
        .#.FM.......#.
        .#..........#.
        ..............
    expect:
      at_end: [here.x > 13]

  - name: one who is in cover stays there
    agent: Hider
    scenario:
      marks: *marks
      map: |
        ....#...
        F...#.M.
        ....#...
        ........
    expect:
      always: here == vec3(6.5, 0, 1.5)

  - name: with no cover it runs
    agent: Hider
    scenario: {map: F.M..........., marks: *marks}
    expect:
      at_end: here.x > 12

  - name: a sniper steps out from behind a wall, and keeps its distance
    agent: Sniper
    scenario:
      marks: *marks
      map: &wall |
        ............
        ............
        .......#....
        F......#.M..
        .......#....
        ............
    expect:
      always: distance(here, there) >= 6
      at_end: ["clear_line(here, there)", "distance(here, vec3(9.5, 0, 3.5)) < 3.5"]

  - name: a pikeman closes in, by the same query
    agent: Pikeman
    scenario: {map: *wall, marks: *marks}
    expect:
      at_end: ["distance(here, there) > 1 and distance(here, there) < 2"]

  - name: a sniper with a shot stays where it is
    agent: Sniper
    scenario: {map: F.......M..., marks: *marks}
    expect:
      always: here == vec3(8.5, 0, 0.5)

  - name: a sniper shoots across water that it cannot cross
    agent: Sniper
    scenario: {map: F...~~~~~~..........M, marks: *marks}
    expect:
      at_end: here.x > 10 and here.x < 12.5

  - name: in a small room a sniper goes as far off as it can
    agent: Sniper
    scenario: {map: FM..., marks: *marks}
    expect:
      at_end: here.x > 4

  - name: it goes round the back, on its own side
    agent: Flanker
    scenario:
      marks: *marks
      map: |
        ...........
        ...........
        ...........
        ....F......
        ...........
        .........M.
        ...........
    expect:
      at_end: [here.x < there.x - 1, here.z > there.z]

  - name: it takes the side of one whose back is to a wall
    agent: Flanker
    scenario:
      marks: *marks
      map: |
        #........
        #........
        #F.......
        #........
        #......M.
        #........
    expect:
      at_end: [here.x < there.x + 1, here.z > there.z + 2]

  - name: it flees away from the threat, and not into the dead end
    agent: Runner
    scenario:
      marks: *marks
      map: |
        .....########
        F..M..#######
        ....#########
        .............
    expect:
      at_end: here.x > 10

  - name: cornered, it waits while the threat is far off
    agent: Runner
    scenario: {map: ..........F......M, marks: *marks}
    expect:
      never: [{action_start: MoveTo}]

  - name: cornered, it breaks out when the threat is close
    agent: Runner
    scenario: {map: ............F.M, marks: *marks}
    expect:
      at_end: here.x < 5

  - name: it searches behind each wall, and first the way that the foe went
    agent: Seeker
    ticks: 100
    scenario:
      marks: *marks
      state: {velocity: {foe: [1, 0, 0]}}
      map: |
        ...........
        ..#.....#..
        ..#..F..#..
        ..#.....#..
        .....M.....
      actions:
        LookAround: {ticks: 1, fails_if: "clear_line(here, there) or time < 1.5 and here.x < 8"}
    expect:
      never: [{action_end: LookAround, result: failure}]
      count: [{action_end: LookAround, exactly: 4}]
      at_end: here.x < 3

  - name: in the open it searches all round
    agent: Seeker
    ticks: 150
    scenario:
      state: {position: {me: [0, 0, 0], foe: [0, 0, 0]}}
      actions:
        LookAround: {ticks: 1, fails_if: "distance(here, there) < 5"}
    expect:
      never: [{action_end: LookAround, result: failure}]
      count: [{action_end: LookAround, exactly: 4}]

  - name: it picks the greatest threat in view, and neither a friend nor one behind a wall
    agent: Lookout
    ticks: 1
    scenario:
      objects: {Actor: [friend, ogre, dragon]}
      marks: {M: me, F: foe, A: friend, O: ogre, D: dragon}
      state: {team: {friend: 1}, menace: {friend: 1, ogre: 0.9, dragon: 1}}
      map: |
        D#MA.F..
        .#.....O
    expect:
      at_end: target == ogre

  - name: it turns from its target only for one who is much nearer
    agent: Lookout
    ticks: 20
    scenario:
      objects: {Actor: [rival]}
      state: {position: {me: [0, 0, 0], foe: [10, 0, 0], rival: [0, 0, 9]}}
      events: [{tick: 10, set: {position: {rival: [0, 0, 3]}}}]
    expect:
      always: time > 1 or target == foe
      at_end: target == rival

  - name: it keeps a target who steps behind a wall, until that one is out of range
    agent: Lookout
    ticks: 20
    scenario:
      marks: *marks
      map: M.#F
      events: [{tick: 10, set: {position: {foe: [30, 0, 0.5]}}}]
    expect:
      always: time > 1 or target == foe
      at_end: target == none
