files: [thief.htn]
scenario: market.yaml

tests:
  - name: it robs the richest stall, and makes for the nearest cache
    ticks: 1
    expect:
      events:
        - plan: [sneak(jeweller), steal(jeweller), sneak(barrel), hide(barrel)]

  - name: noticed, it runs, and then hides the loot out of sight before it steals again
    ticks: 40
    expect:
      events:
        - {action_start: Run, tick: 6}
        - {action_end: Bury(well), result: success}
        - {action_start: Grab(baker)}
        - {goal_start: loiter}
      never:
        - {action_start: Bury(barrel)}
      at_end: [hidden(well) == 55, loot == 0]

  - name: it lets go when somebody looks
    ticks: 6
    scenario:
      events: [{tick: 4, answers: {watched: {jeweller: true}}}]
    expect:
      events:
        - {action_end: Grab(jeweller), result: aborted, tick: 4}
        - {action_start: Sneak(baker)}
      at_end: [takings(jeweller) == 50]
