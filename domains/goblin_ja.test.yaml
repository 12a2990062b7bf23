files: [goblin_ja.htn]
task: 戦う

tests:
  - name: 吠えてからこんぼうで叩く
    expect:
      plan: [近づく, 吠える, こんぼうで叩く]

  - name: 忍びは吠えない
    agent: 忍び
    expect:
      plan: [近づく, ひっかく]
      kept: 静かに
