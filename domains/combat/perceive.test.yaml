# G is the character, who starts by facing right, and P the player.
files: [party.htn, perceive.htn]
state_files: [clips.yaml]
objects: {Actor: [gob]}
state: {self: gob, team: {gob: 1}}
agent: Grunt
loadout: {skills: [Perceive]}
ticks: 40
scenario: [game.yaml, bodies.yaml]

tests:
  - name: it sees a foe, runs up and hits
    scenario: {map: G...........P, marks: &marks {G: gob, P: player}}
    expect:
      events: [{action_start: MoveTo, tick: [0, 1]}, {action_start: Strike, tick: [26, 29]}]
      count: [{action_start: MoveTo, exactly: 1}]

  - name: it does not notice one behind its back
    scenario: {map: P...G..., marks: *marks}
    expect:
      always: target == none
      never: [{action_start: MoveTo}]

  - name: unless that one comes close
    scenario: {map: P.G..., marks: *marks}
    expect:
      events: [{action_start: Strike}]

  - name: or the game tells it
    scenario:
      map: P...G...
      marks: *marks
      events: [{tick: 10, send: Spotted(player)}]
    expect:
      events: [{action_start: Strike, tick: [15, 20]}]

  - name: an archer does not shoot at a wall, even in its first tick
    agent: Archer
    scenario: {map: G...#...P, marks: *marks}
    expect:
      never: [{action_start: Shoot}]

  - name: an archer goes to where its target was last seen, and finds it round the corner
    agent: Archer
    scenario:
      marks: *marks
      map: |
        G.......P.
        #########.
        ..........
      events: [{tick: 5, set: {position: {player: [5.5, 0, 2.5]}}}]
    ticks: 60
    expect:
      events: [{action_start: Shoot}, {action_start: GoTo}, {action_start: Shoot}]
      never: [{action_start: Shoot, tick: [7, 28]}]

  - name: it gives up one who is gone
    ticks: 100
    scenario:
      map: G.......P.#.
      marks: *marks
      events: [{tick: 5, set: {position: {player: [11.5, 0, 0.5]}}}]
    expect:
      events: [{action_start: GoTo}, {action_start: Play, tick: [83, 88]}]
      at_end: target == none

  - name: an archer backs off if there is room
    agent: Archer
    scenario: {map: ..........G.P, marks: *marks}
    expect:
      events: [{action_start: MoveAway}, {action_start: Shoot}]
      always: health(player) == 100 or distance(position(gob), position(player)) >= 5

  - name: with its back to a wall it shoots from where it stands
    agent: Archer
    scenario: {map: "#G.P", marks: *marks}
    expect:
      always: cornered
      events: [{action_start: Shoot}]
      never: [{action_start: MoveAway}]

  - name: it takes the nearer foe, and then the other
    ticks: 80
    objects: {Actor: [dog]}
    state: {health: {dog: 10}}
    scenario: {map: G...D....P, marks: {G: gob, D: dog, P: player}}
    expect:
      events: [{action_start: "Strike(_, dog, _)"}, {action_start: "Strike(_, player, _)"}]

  - name: a healer tends its neighbour, and not one who is worse off but far away
    agent: Healer
    objects: {Actor: [nob, snik]}
    state:
      team: {nob: 1, snik: 1}
      health: {nob: 50, snik: 10}
      position: {gob: [0, 0, 0], nob: [15, 0, 0], snik: [25, 0, 0], player: [100, 0, 0]}
    expect:
      events: [{action_start: "Restore(_, nob, _)"}]
      never: [{action_start: "MoveTo(snik, _)"}]

  - name: it does not swing at one who will be out of reach by the hit
    state: {velocity: {player: [5, 0, 0]}}
    ticks: 2
    scenario: {map: GP..., marks: *marks}
    expect:
      events: [{action_start: MoveTo}]
      never: [{action_start: Strike}]

  - name: every blow that it starts at one who walks away lands, though warping slows it
    state: {clip_max_stretch: {goblin: {Smash: 3}}, health: {player: 1000}}
    loadout: {skills: [Perceive, {skill: Melee, as: slam, with: {clip: Smash, damage: 100}}]}
    ticks: 105
    scenario:
      events:
        - {tick: 0, set: {position: {gob: [0, 0, 0], player: [5, 0, 0]}, velocity: {player: [1.5, 0, 0]}}}
        - {tick: 1, every: 1, do: position(player).x += 1.5 * dt}
    expect:
      count: [{action_end: Strike, exactly: 4}]
      at_end: health(player) == 600
