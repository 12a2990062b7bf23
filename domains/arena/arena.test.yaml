files: [arena.htn]
objects: {Actor: [gob, nob]}
state:
  team: {gob: 1, nob: 1}
  position: {gob: [0, 0, 0], nob: [0, 0, 40], player: [-30, 0, 0]}
ticks: 120
scenario:
  agents:
    gob: {agent: Grunt, loadout: {skills: [Sentry]}}
    nob: {agent: Grunt, loadout: {skills: [Sentry]}}
  actions:
    Stroll: {ticks: 20}
    Shout: {ticks: 8}
    GoTo: {result: running}
    MoveTo: {result: running}

tests:
  - name: a sentry that sees nobody patrols
    expect:
      events: [{action_start: Stroll, agent: gob}, {action_start: Stroll, agent: gob}]
      always: alarm == 0

  - name: it raises the alarm, hunts when it loses sight, and gives up in the end
    scenario:
      events:
        - {tick: 5, set: {position: {player: [6, 0, 0]}}}
        - {tick: 20, set: {position: {player: [-30, 0, 0]}}}
    expect:
      events:
        - {action_start: Shout, agent: gob, tick: [5, 6]}
        - {action_start: MoveTo, agent: gob, tick: [13, 15]}
        - {action_start: "GoTo([6, 0, 0])", agent: nob, tick: [14, 16]}
        - {action_start: "GoTo([6, 0, 0])", agent: gob, tick: [20, 22]}
        - {goal_start: Sentry.patrol, agent: gob, tick: [95, 105]}

  - name: after a glimpse it goes to look, and tells nobody
    scenario:
      events:
        - {tick: 5, set: {position: {player: [6, 0, 0]}}}
        - {tick: 9, set: {position: {player: [-30, 0, 0]}}}
    expect:
      events: [{action_end: Shout, result: aborted}, {action_start: GoTo, agent: gob}]
      never: [{action_start: GoTo, agent: nob}]
      always: alarm == 0

  - name: a dead sentry neither walks nor shouts
    scenario:
      events:
        - {tick: 5, do: health(gob) = 0}
        - {tick: 10, set: {position: {player: [6, 0, 0]}}}
    expect:
      events: [{action_end: Stroll, agent: gob, result: aborted, tick: 5}]
      never: [{action_start: _, agent: gob, tick: [5, 120]}]
