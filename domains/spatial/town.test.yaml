files: [town.htn]
scenario: town.yaml
seeds: [1, 2]
ticks: 200

tests:
  - name: they appear by the map's weights, 80 to 14, and strolling keeps it so
    expect:
      always:
        - "count(v: Villager, true) == 100"
        - "count(v: Villager, position(v).x < 4) >= 72"
        - "count(v: Villager, position(v).x >= 4) >= 5"
        - "forall(v: Villager, position(v).x < 11)"

  - name: each one strolls, and the market does not gather in one spot
    expect:
      count: [{action_end: Walk, result: success, agent: folk, each_agent: true, at_least: 2}]
      at_end: "forall(v: Villager, count(w in near(Villager, position(v), 0.5), true) <= 15)"
