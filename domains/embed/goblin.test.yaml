files: [goblin.htn]
agent: Goblin
ticks: 5

tests:
  - name: it roars at an enemy who is awake
    expect:
      events: [{action_start: Walk(10)}, {action_start: Play(roar)}, {action_start: Play(swing)}]

  - name: it lets a sleeping enemy lie
    state: {enemy_asleep: true}
    expect:
      events: [{action_start: Play(scratch)}]
      never: [{action_start: Play(roar)}]
