# What the clips' real times and distances decide.
files: [party.htn]
state_files: [clips.yaml, skirmish.yaml]
task: act

tests:
  - name: a blow hurts at its clip's hit, and not at its end
    agent: Grunt
    state: {distance: 1}
    scenario: game.yaml
    ticks: 7
    expect:
      always: health(player) == (if time < 0.45 then 100 else 90)

  - name: it comes nearer to a target that will have moved off by the hit
    agent: Grunt
    state: {distance: 1.4, receding: 2}
    expect:
      plan: [approach(player, 0.8), club.hit(player)]

  - name: but starts no sooner on one that is coming nearer, and may stop
    agent: Grunt
    state: {distance: 2, receding: -4}
    expect:
      plan: [approach(player, 1.5), club.hit(player)]

  - name: warping adds to the reach, and a step after the hit does not
    agent: Grunt
    state:
      clip_travel: {goblin: {Swing: 1.25}}
      clip_follow_through: {goblin: {Swing: 0.75}}
      clip_max_stretch: {goblin: {Swing: 2}}
      clip_slide: {goblin: {Swing: 0.25}}
    expect:
      plan: [approach(player, 2.5), club.hit(player)]

  - name: a blow that is stretched so far that it plays slower gives the target longer
    agent: Grunt
    state: {receding: 1, clip_max_stretch: {goblin: {Swing: 3}}}
    expect:
      plan: [approach(player, 1.3), club.hit(player)]

  - name: it rolls if that gets it clear in time
    agent: Archer
    state: {incoming: 0.3, clearance: 1.4}
    expect:
      plan: [Dodge.roll]

  - name: it fights on if the blow would land before it is clear
    agent: Archer
    state: {incoming: 0.3, clearance: 1.6}
    expect:
      excludes: Dodge.roll

  - name: or if the whole roll is too short
    agent: Archer
    state: {incoming: 2, clearance: 3.1}
    expect:
      excludes: Dodge.roll

  - name: a roll that starts with a hop on the spot is too late
    agent: Archer
    state:
      incoming: 0.3
      clearance: 1
      clip_key_time: &times {elf: {Roll: {K1: 0.25, K2: 0.6}}}
      clip_key_place: &places {elf: {Roll: {K1: [0, 2, 0], K2: [0, 0, 3]}}}
    expect:
      excludes: Dodge.roll

  - name: unless the blow is slower
    agent: Archer
    state: {incoming: 0.4, clearance: 1, clip_key_time: *times, clip_key_place: *places}
    expect:
      plan: [Dodge.roll]

  - name: a roll that has a distance but no path goes at one speed
    agent: Archer
    state: {rig: mannequin, clip_travel: {mannequin: {Roll: 4}}, incoming: 0.5, clearance: 1.9}
    expect:
      plan: [Dodge.roll]
