files: [arena.htn]
objects: {Actor: [gob]}
agent: Grunt
loadout: {skills: [Sentry]}
state: {self: gob}
ticks: 120
scenario:
  actions:
    Wander: {ticks: 20}
    Shout: {ticks: 8}
    Search: {result: running}
    MoveTo: {result: running}

tests:
  - name: a sentry that sees nobody patrols
    expect:
      events: [{action_start: Wander}, {action_start: Wander}]
      always: alarm == 0

  - name: it raises the alarm, hunts when it loses sight, and gives up in the end
    scenario:
      events:
        - {tick: 5, answers: {sees: {player: true}}}
        - {tick: 20, answers: {sees: false}}
    expect:
      events:
        - {action_start: Shout, tick: 5}
        - {action_start: MoveTo, tick: [13, 14]}
        - {action_start: Search, tick: 20}
        - {goal_start: Sentry.patrol, tick: [90, 100]}

  - name: a dead sentry neither walks nor shouts
    scenario:
      events:
        - {tick: 5, do: health(gob) = 0}
        - {tick: 10, answers: {sees: {player: true}}}
    expect:
      events: [{action_end: Wander, result: aborted, tick: 5}]
      never: [{action_start: _, tick: [5, 120]}]
