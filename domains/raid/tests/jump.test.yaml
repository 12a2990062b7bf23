# Every 5 s, a player is put 4 to 14 m from the boss and runs straight, in any direction. The boss has a second in which
# to leap, if it thinks that it can land the blow.
files: [../../combat/jump.htn, tally.htn]
state_files: [../clips.yaml]
objects: {Actor: [boss]}
state: {rig: troll, target: none, position: {boss: [0, 0, 0], player: [9, 0, 0]}}
ticks: 10000
scenario:
  agents: {player: Runner}
  actions:
    Run: {velocity: heading * run_speed(knight)}
    Pounce:
      plays: clip
      aims_at: p
      on_hit: [trials += 1, "if distance(position(player), hit_place) > clip_hit_radius(rig, clip) { faults += 1 }"]
  events:
    - tick: 0
      every: 50
      do:
        - position(player) = position(boss) + rotate(vec3(random(4.0, 14.0), 0, 0), random(0.0, 360.0))
        - heading = rotate(vec3(1, 0, 0), random(0.0, 360.0))
    - {tick: 2, every: 50, agent: boss, set: {target: player}}
    - {tick: 12, every: 50, agent: boss, set: {target: none}}

tests:
  - name: the jump lands at least nine times in ten
    scenario:
      agents: {boss: {loadout: {skills: [Fighter, {skill: Jump, with: {recovery: 4}}]}}}
    expect:
      at_end: trials >= 40 and faults <= 0.1 * trials

  - name: without prediction and warping, at most once in ten
    state: {clip_min_stretch: {troll: {Leap: 1}}, clip_max_stretch: {troll: {Leap: 1}}}
    scenario:
      agents: {boss: {loadout: {skills: [Fighter, {skill: Jump, with: {recovery: 4, lead: 0}}]}}}
    expect:
      at_end: trials >= 40 and faults >= 0.9 * trials
