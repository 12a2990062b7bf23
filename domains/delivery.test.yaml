files: [delivery.htn]
state_files: [delivery.yaml]

tests:
  - name: the van takes the shortest way
    task: go(lighthouse)
    expect:
      plan: [drive(market), drive(harbour), drive(lighthouse)]
      cost: 7

  - name: it fetches the flour before the letter
    task: deliver_all
    expect:
      includes: [deliver(flour), deliver(letter)]
      cost: 12

  - name: an urgent letter goes first, though the way is longer
    task: deliver_all
    state: {urgent: {letter: true}}
    expect:
      kept: waits_its_turn(flour)
      cost: 17

  - name: no road leads to an island
    objects: {Place: [island]}
    task: go(island)
    expect:
      status: no_plan
