files: [party.htn]
state_files: [clips.yaml, skirmish.yaml]
task: act
scenario: game.yaml

tests:
  - name: the grunt closes in and hits
    agent: Grunt
    expect:
      plan: [approach(player, 1.5), club.hit(player)]

  - name: the archer backs off before it shoots
    agent: Archer
    state: {distance: 2}
    expect:
      plan: [bow.back_off(player), bow.shoot(player)]

  - name: the healer heals the worst hurt
    agent: Healer
    state: {health: {friend: 50, chief: 100}}
    expect:
      plan: [Heal.heal(chief)]

  - name: a goblin from a loadout uses its club
    loadout: goblin.yaml
    expect:
      includes: club.hit(player)

  - name: the grunt breaks off its run to block, and then goes on
    agent: Grunt
    ticks: 40
    scenario:
      events: [{tick: 5, set: {incoming: 0.6}}]
    expect:
      events:
        - {action_end: MoveTo, result: aborted, tick: 5}
        - {plan: [Guard.block], reason: better, tick: 5}
        - {action_end: HoldGuard, tick: 11}
        - {action_end: Strike, result: success}

  - name: the grunt follows a target that fled during its blow
    agent: Grunt
    state: {distance: 1}
    ticks: 10
    scenario:
      events: [{tick: 3, set: {distance: 9}}]
    expect:
      events:
        - {action_end: Strike, tick: 8}
        - {action_start: MoveTo, tick: 8}

  - name: the archer turns to flight when it is badly hurt
    agent: Archer
    ticks: 50
    scenario:
      events: [{tick: 5, do: health(me) = 10}]
    expect:
      events:
        - {action_end: Shoot, result: success}
        - action_start: MoveAway(player, 12)
        - {action_start: Shoot}
      at_end: distance == 12

  - name: the boss lands a whole combo once it is enraged
    agent: Boss
    state: {self: chief, distance: 2, health: {chief: 150}}
    ticks: 24
    expect:
      events:
        - action_end: Strike(Jab, player, 12)
        - action_end: Strike(Cross, player, 12)
        - action_end: Strike(Uppercut, player, 24)
      at_end: health(player) == 52

  - name: the boss finishes its combo when a harder single blow has recovered
    agent: Boss
    state: {self: chief, distance: 2, health: {chief: 150, player: 1000}, Enraged.slam.hit.cooldown: 0.8}
    ticks: 40
    scenario:
      events: [{tick: 1, every: 2, do: health(player) -= 1}]
    expect:
      events:
        - {action_start: "Strike(Uppercut, player, 24)", tick: 11}
        - {action_start: "Strike(Smash, player, 35)", tick: 22}

  - name: a grunt whose blows all miss swings again without a pause
    agent: Grunt
    state: {distance: 1}
    ticks: 200
    scenario:
      actions: {Strike: {seconds: 0.8}}
    expect:
      events: [{action_start: Strike, tick: 192}]
      never: [{action_start: Circle}]
