files: [party.htn, orders.htn]
state_files: [clips.yaml]
objects: {Actor: [gob, nob, snik]}
state: {self: gob, enlisted: [gob, nob, snik]}

tests:
  - name: the captain sends one in and one round the back
    agent: Captain
    task: Command.deploy
    expect:
      plan: [Command.new_round, Command.give(gob, Attack), Command.give(nob, Flank), Command.give(snik, Hold)]

  - name: the captain keeps the wounded back
    agent: Captain
    task: Command.deploy
    state: {health: {gob: 20}}
    expect:
      includes: Command.give(gob, Hold)

  - name: a grunt that is told to hold keeps its distance
    agent: Grunt
    loadout: &obedient {skills: [Obey]}
    task: act
    state: {orders: {gob: Hold}, distance: 4}
    expect:
      plan: [Obey.stalk(player)]

  - name: an easy kill outweighs the order to hold
    agent: Grunt
    loadout: *obedient
    task: act
    state: {orders: {gob: Hold}, distance: 4, health: {player: 5}}
    expect:
      includes: club.hit
      broken: Obey.patient

  - name: a blow outweighs the order to flank
    agent: Grunt
    loadout: *obedient
    task: act
    state: {orders: {gob: Flank}, incoming: 0.5}
    expect:
      plan: [Guard.block]

  - name: the party wins, each in its own way
    scenario: [game.yaml, fight.yaml]
    ticks: 300
    expect:
      events:
        - {agent: nob, action_start: GoBehind}
        - {agent: gob, action_start: HoldGuard}
        - {agent: healer, action_start: "Restore(Cast, nob, 30)"}
        - {agent: archer, action_start: MoveAway}
        - {agent: archer, action_start: Evade}
        - {agent: boss, action_start: "Strike(Jab, _, _)"}
      never:
        - {agent: snik, action_start: Strike, tick: [0, 39]}
        - {agent: snik, action_start: _, tick: [101, 300]}
      at_end: health(player) == 0

  - name: each grunt gets a turn
    ticks: 110
    state: {max_health: {player: 1000}, health: {player: 1000}}
    scenario:
      - game.yaml
      - agents:
          captain: Captain
          gob: {agent: Grunt, loadout: *obedient, state: {self: gob}}
          nob: {agent: Grunt, loadout: *obedient, state: {self: nob}}
          snik: {agent: Grunt, loadout: *obedient, state: {self: snik}}
    expect:
      events:
        - action_start: Signal(gob, Attack)
        - action_start: Signal(nob, Attack)
        - action_start: Signal(snik, Attack)

  - name: the captain finishes a round of slow signals while the fight goes on
    agent: Captain
    ticks: 1200
    scenario:
      actions: {Signal: {seconds: 0.6}}
      events:
        - {tick: 0, every: 4, do: health(gob) -= 1}
        - {tick: 2, every: 4, do: health(gob) += 1}
    expect:
      events:
        - action_end: Signal(gob, Attack)
        - action_end: Signal(nob, Attack)
        - action_end: Signal(snik, Attack)
      never:
        - {plan: _, reason: better}
        - {action_end: Signal, result: aborted}
