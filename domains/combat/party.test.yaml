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
