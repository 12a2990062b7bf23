files: [morning.htn]
task: morning

tests:
  - name: with time to spare it has rice before it dresses
    expect:
      plan: [wake, cook_rice, eat, dress, leave]
      penalty: 0

  - name: without rice it has toast
    state: {rice: 0}
    expect:
      includes: make_toast
      broken: proper_meal

  - name: late, it skips breakfast
    state: {minutes_left: 15}
    expect:
      excludes: eat
      fallback: 1

  - name: too late, it misses the train
    state: {minutes_left: 5}
    expect:
      status: no_plan
