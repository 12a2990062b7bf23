files: [party.htn, orders.htn]
state_files: [clips.yaml]
objects: {Actor: [gob, nob, snik]}
state: {enlisted: [gob, nob, snik]}

tests:
  - name: a grunt that is told to hold keeps its distance
    agent: Grunt
    loadout: &obedient {skills: [Obey]}
    task: act
    state: {self: gob, orders: {gob: Hold}, distance: 4}
    expect:
      plan: [Obey.stalk(player)]

  - name: a grunt waits while another has the turn
    agent: Grunt
    loadout: *obedient
    task: act
    state: {self: gob, attack_turn.holders: {player: 1}, distance: 1}
    expect:
      plan: [Obey.give_way(player), Obey.stalk(player)]

  - name: cornered, it fights out of turn
    agent: Grunt
    loadout: *obedient
    task: act
    state: {self: gob, attack_turn.holders: {player: 1}, distance: 1, cornered: true}
    expect:
      plan: [club.hit(player)]
      broken: Obey.patient

  - name: a turn is shorter if its blow has to recover
    loadout: {skills: [Obey, {skill: Melee, with: {clip: Swing, recovery: 5}}]}
    task: act
    state: {self: gob, distance: 1}
    expect:
      plan: [Melee.hit(player)]
      kept: Obey.patient

  - name: an easy kill outweighs the order to hold
    agent: Grunt
    loadout: *obedient
    task: act
    state: {self: gob, orders: {gob: Hold}, distance: 4, health: {player: 5}}
    expect:
      includes: club.hit
      broken: Obey.patient

  - name: a blow outweighs the order to flank
    agent: Grunt
    loadout: *obedient
    task: act
    state: {self: gob, orders: {gob: Flank}, incoming: 0.5}
    expect:
      plan: [Guard.block]

  - name: the party wins, each in its own way
    scenario: [game.yaml, fight.yaml]
    ticks: 300
    expect:
      events:
        - {agent: gob, action_start: GoBehind}
        - {agent: gob, action_start: HoldGuard}
        - {agent: healer, action_start: "Restore(Cast, nob, 30)"}
        - {agent: archer, action_start: MoveAway}
        - {agent: archer, action_start: Evade}
        - {agent: boss, action_start: "Strike(Jab, _, _)"}
      never:
        - {agent: snik, action_start: Strike, tick: [0, 19]}
        - {agent: snik, action_start: _, tick: [101, 300]}
      at_end: health(player) == 0

  - name: with no captain, they strike one at a time and equally often
    ticks: 1200
    state: &endless {max_health: {player: 100000}, health: {player: 100000}}
    scenario:
      - game.yaml
      - &squad
        agents:
          gob: &grunt {agent: Grunt, loadout: *obedient}
          nob: *grunt
          snik: *grunt
        actions:
          GoBehind: {seconds: 1}
    expect:
      at_once: [{action: Strike, exactly: 1}]
      count: [{action_end: Strike, each_agent: true, at_least: 36, at_most: 42}]

  - name: with one, each flanks in turn and reports back
    ticks: 1200
    state: *endless
    scenario:
      - game.yaml
      - *squad
      - &captain
        agents: {captain: Captain}
        events: [{when: orders(self) != Flank, agent: [gob, nob, snik], note: the player turns, set: {behind: false}}]
    expect:
      at_once: [{action: Strike, exactly: 2}]
      count:
        - {action_end: GoBehind, agent: [gob, nob, snik], result: success, each_agent: true, at_least: 9}
        - {received: Flanked, agent: captain, at_least: 27}
      never: [{action_end: GoBehind, result: aborted}]

  - name: a flanker that does not report is relieved
    ticks: 130
    state: *endless
    scenario: [game.yaml, *squad, *captain, {actions: {GoBehind: {result: running}}}]
    expect:
      events:
        - {agent: gob, received: Ordered(Flank), tick: 1}
        - {agent: nob, received: Ordered(Flank), tick: [61, 62]}
        - {agent: snik, received: Ordered(Flank), tick: [121, 123]}

  - name: the wounded are kept back until all are, and the last one does not flank
    ticks: 900
    state: *endless
    scenario:
      - game.yaml
      - *squad
      - *captain
      - events:
          - {tick: 100, do: [health(gob) = 20, health(nob) = 20]}
          - {tick: 600, do: health(snik) = 20}
    expect:
      never:
        - {agent: [gob, nob], action_start: Strike, tick: [120, 600]}
        - {action_start: GoBehind, tick: [120, 900]}
      count: [{action_end: Strike, agent: [gob, nob, snik], tick: [600, 900], each_agent: true, at_least: 8}]

  - name: one who gave up its turn to block does not strike before its next
    ticks: 600
    state: *endless
    scenario: [game.yaml, *squad, {events: [{tick: 25, every: 40, agent: gob, set: {incoming: 0.5}}]}]
    expect:
      at_once: [{action: Strike, exactly: 1}]
      count: [{agent: gob, action_start: HoldGuard, at_least: 10}]

  - name: the turn passes on when its holder falls
    ticks: 40
    state: *endless
    scenario: [game.yaml, *squad, {events: [{tick: 5, do: health(gob) = 0}]}]
    expect:
      events:
        - {agent: gob, release: attack_turn, tick: 5}
        - {agent: nob, hold: attack_turn, tick: [5, 6]}

  - name: one who comes late is given its order again
    ticks: 60
    state: *endless
    scenario:
      - game.yaml
      - agents: {captain: Captain}
        events: [{tick: 30, join: {snik: *grunt}}]
    expect:
      events: [{agent: snik, received: Ordered(Attack), tick: [30, 36]}]

  - name: slow signals are finished while the fight goes on
    ticks: 1200
    state: *endless
    scenario:
      - game.yaml
      - *squad
      - *captain
      - actions: {Signal: {seconds: 0.6}}
        events: [{tick: 0, every: 23, do: "health(gob) = random(40, 80)"}]
    expect:
      count: [{received: Ordered(Flank), agent: [gob, nob, snik], each_agent: true, at_least: 3}]
      never: [{action_end: Signal, result: aborted}]
