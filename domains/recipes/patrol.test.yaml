files: [patrol.htn, trial.htn]
agent: Guard
ticks: 3000
seeds: [1, 5]
scenario:
  actions:
    Walk:
      seconds: 4
      # `previous` counts the stops that it has reached.
      on_start: if s != shed and s != Patrol.route[previous % 4] { mistakes += 1 }
      on_success: if s != shed { previous += 1 }
    LookRound: {seconds: 2}

tests:
  - name: left alone, it walks its route in order, and pauses two seconds on average
    expect:
      count: [{action_end: Walk, result: success, at_least: 47, at_most: 52}]
      at_end: mistakes == 0

  - name: whenever it is called away, it neither skips a stop nor starts over
    scenario:
      events:
        - {tick: 0, every: 1, if: "random(1, 250) == 1", send: Noise(shed)}
        - {tick: 15, every: 173, set: {stunned: 0.7}}
    expect:
      count:
        - {action_end: LookRound, result: success, at_least: 3}
        - {action_end: Walk(tower), result: success, at_least: 5}
      at_end: mistakes == 0

  - name: a second noise redirects it
    ticks: 200
    scenario:
      events: [{tick: 10, send: Noise(gate)}, {tick: 30, send: Noise(shed)}]
    expect:
      events:
        - {action_start: Walk(shed), tick: 30}
        - {goal_start: Patrol.walk, tick: 90}
      count: [{action_start: LookRound, exactly: 1}]

  - name: it looks into a noise that came while it was stunned, unless that is long ago
    ticks: 600
    scenario:
      events:
        - {tick: 10, set: {stunned: 5}, send: Noise(shed)}
        - {tick: 200, set: {stunned: 15}, send: Noise(shed)}
    expect:
      events: [{action_start: Walk(shed), tick: 60}]
      count: [{action_start: Walk(shed), exactly: 1}]
