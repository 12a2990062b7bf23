# When the jump is chosen. Its clip is the raid's: 3.9 to 13.5 m to the middle of a hit whose radius is 1.5 m.
files: [jump.htn]
state_files: [../raid/clips.yaml]
objects: {Actor: [boss]}
state: {self: boss, rig: troll}
loadout: {skills: [Jump]}
task: act

tests:
  - name: it leaps at one who stands within its stretch
    map: B............P..........
    marks: &marks {B: boss, P: player}
    expect: {plan: [Jump.leap(player)]}

  - name: not at one who is too far
    map: B..............P........
    marks: *marks
    expect: {status: no_plan}

  - name: unless that one is running towards it
    map: B..............P........
    marks: *marks
    state: {velocity: {player: [-4, 0, 0]}}
    expect: {plan: [Jump.leap(player)]}

  - name: nor at one who will be too far by then
    map: B........P..............
    marks: *marks
    state: {velocity: {player: [4, 0, 0]}}
    expect: {status: no_plan}

  - name: nor at one whom it would leap over
    map: B.P.....................
    marks: *marks
    expect: {status: no_plan}

  - name: nor through a wall
    map: B....#....P.............
    marks: *marks
    expect: {status: no_plan}

  - name: nor at one behind it, if its clip cannot be turned so far
    map: P.........B.............
    marks: *marks
    state: {clip_max_turn: {troll: {Leap: 90}}}
    expect: {status: no_plan}

  - name: nor over water
    map: B....~....P.............
    marks: *marks
    expect: {status: no_plan}

  - name: nor at a place that a wall will keep the runner from
    map: B......#...P............
    marks: *marks
    state: {velocity: {player: [-4, 0, 0]}}
    expect: {status: no_plan}

  - name: nor at one on a high ledge
    state: {position: {boss: [0, 0, 0], player: [5, 6, 0]}}
    expect: {status: no_plan}

  - name: a hit with no radius can still be aimed at a runner
    state:
      position: {boss: [0, 0, 0], player: [5, 0, 0]}
      velocity: {player: [1, 0, 3]}
      clip_reach: {troll: {Leap: 1.5}}
      clip_hit_radius: {troll: {Leap: 0}}
    expect: {plan: [Jump.leap(player)]}

  - name: the leap takes it there, and hurts
    ticks: 30
    state: {team: {boss: 1}}
    loadout: {skills: [Fighter, Jump]}
    scenario: [game.yaml, pounce.yaml, {map: B.........P., marks: *marks}]
    expect:
      at_end: health(player) == 60 and abs(distance(position(boss), position(player)) - 1.5) < 0.01
