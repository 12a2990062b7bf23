# dandori test domains/goblin.test.yaml
files: [goblin.htn]
task: fight

tests:
  - name: it roars and swings its club
    expect:
      plan: [approach, roar, swing]

  - name: without a club it scratches
    state: {has_club: false}
    expect:
      plan: [approach, scratch]

  - name: a sneak keeps quiet
    agent: Sneak
    expect:
      excludes: roar
      kept: quiet

  - name: it cannot swing in silence
    require: ["armed: sometime(did(swing))", "silent: never(did(roar))"]
    expect:
      status: no_plan
