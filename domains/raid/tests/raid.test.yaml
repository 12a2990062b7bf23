# One test for each statement in README.md. Most stop the players and move them by hand. The random places that the
# players start from, and whether they see a blow coming, change with the seed.
files: [../raid.htn, tally.htn]
state_files: [../clips.yaml]
scenario: [../game.yaml, ../hall.yaml]
seeds: [1, 12]

tests:
  - name: The boss turns from the nearest player to one who hurts it more.
    ticks: 60
    scenario:
      events:
        - &still {tick: 0, stop: [player, rogue, hunter]}
        - &alone {tick: 0, stop: [coordinator, tank, archer_a, archer_b, healer]}
        - {tick: 0, do: ["position(player).x = 18", "position(hunter).x = 12"]}
        - {tick: 10, every: 10, agent: boss, send: "Hit(hunter, 20)"}
    expect:
      events: [{agent: boss, action_start: "Strike(_, player, _)"}, {agent: boss, action_start: "MoveTo(hunter, _)"}]
      at_end: boss.target == hunter

  - name: Nobody leaves a living target within 2 s of taking it.
    ticks: 300
    seeds: [1, 8]
    scenario:
      events:
        - &count_turnabouts
          tick: 0
          every: 1
          agent: [boss, tank, archer_a, archer_b, healer, player, rogue, hunter]
          do: |
            if target != noted_actor(self) {
              if alive(noted_actor(self)) {
                trials += 1
                if time - noted_at(self) < 1.95 { faults += 1 }
              }
              noted_actor(self) = target
              noted_at(self) = time
            }
    expect:
      at_end: trials > 0 and faults == 0

  - name: Two players who hurt the boss alike do not make it turn to and fro.
    ticks: 200
    state: {max_health: &tough {player: 9999, rogue: 9999, hunter: 9999}, health: *tough}
    scenario:
      events:
        - *still
        - *alone
        - {tick: 0, set: {position: {player: [19, 0, 6], rogue: [19, 0, 8]}}}
        - {tick: 5, every: 10, agent: boss, send: "Hit(player, random(6, 8))"}
        - {tick: 10, every: 10, agent: boss, send: "Hit(rogue, random(6, 8))"}
        - *count_turnabouts
    expect:
      at_end: boss.engaged and trials <= 1

  - name: The tank goes for a player who comes at the healer, without waiting for a turn, and draws that player off.
    ticks: 120
    scenario:
      events:
        - {tick: 0, stop: [player, hunter, boss, archer_a, archer_b]}
        - {tick: 0, agent: coordinator, set: {Coordinate.hush: 99}}
    expect:
      events:
        - {agent: rogue, action_start: "MoveTo(healer, _)"}
        - {agent: tank, action_start: Play(Roar)}
        - {agent: rogue, action_start: "Strike(_, tank, _)"}
      count: [{agent: tank, action_start: "Strike(_, rogue, _)", at_least: 1}]
      never: [{received: YourTurn}]
      at_end: rogue.target == tank

  - name: The tank stays by the healer while the players are far from it.
    ticks: 100
    scenario:
      events:
        - *still
        - {tick: 0, stop: boss, do: "position(player) = vec3(12.5, 0, 6.5) + vec3(0, 0, random(-4.0, 4.0))"}
    expect:
      always: distance(position(tank), position(healer)) < 4
      at_end: tank.engaged and tank.gap(player) < healer.gap(player)

  - name: The tank leaves a fight that is far from the healer.
    ticks: 60
    scenario:
      events:
        - *still
        - {tick: 0, stop: boss, set: {position: {player: [11, 0, 5], tank: [13, 0, 5]}}}
    expect:
      never: [{agent: tank, action_start: Strike}]
      at_end: tank.gap(healer) < 4

  - name: When the tank falls, an archer covers the healer.
    ticks: 80
    scenario:
      events:
        - {tick: 0, stop: [player, hunter, boss]}
        - {tick: 0, agent: coordinator, set: {Coordinate.hush: 99}}
        - {tick: 10, set: {health: {tank: 0}}}
    expect:
      events: [{agent: archer_a, action_start: "Shoot(_, rogue, _)"}]
      at_end: role(archer_a) == Cover and role(archer_b) == Attack

  - name: An archer starts a shot only with a line of sight, and 4 m or more from the other.
    ticks: 300
    seeds: [1, 8]
    scenario:
      actions:
        Shoot:
          plays: clip
          on_start: |
            if team(self) == team(boss) {
              trials += 1
              let other = if self == archer_a then archer_b else archer_a
              if not clear_line(here, position(a)) or alive(other) and gap(other) < 4 { faults += 1 }
            }
    expect:
      at_end: trials >= 5 and faults == 0

  - name: An archer whose target goes behind a pillar moves, and shoots again.
    ticks: 120
    scenario:
      events:
        - *still
        - {tick: 0, stop: [boss, tank, healer, archer_b], set: {position: {player: [18.5, 0, 6.5]}}}
        - tick: 50
          do: position(player) = vec3(21, 0, 3) + normalize(vec3(21, 0, 3) - position(archer_a)) * random(1.5, 2.5)
    expect:
      events:
        - {agent: archer_a, action_start: Shoot, tick: [0, 49]}
        - {agent: archer_a, action_start: GoTo, tick: [50, 65]}
        - {agent: archer_a, action_start: Shoot}

  - name: Archers who start side by side choose posts apart.
    ticks: 8
    scenario:
      events:
        - *still
        - {tick: 0, set: {position: {archer_a: [26, 0, 5], archer_b: [26, 0, 5]}}, do: position(player).x = 18}
    expect:
      at_end: has_post(archer_a) and has_post(archer_b) and distance(post(archer_a), post(archer_b)) >= 5

  - name: An archer with no place to shoot from holds its fire.
    ticks: 50
    scenario:
      events:
        - *still
        - tick: 0
          set: {position: {player: [18.5, 0, 0.5]}}
          terrain: {wall: [[17, 0, 0], [17, 0, 1], [18, 0, 1], [19, 0, 1], [19, 0, 0]]}
    expect:
      events: [{agent: archer_a, received: YourTurn}]
      never: [{action_start: Shoot}]

  - name: The healer backs away from a player who comes near.
    ticks: 30
    scenario:
      events:
        - *still
        - {tick: 0, stop: [boss, tank], do: "position(player) = position(healer) + rotate(vec3(2, 0, 0), random(0.0, 360.0))"}
    expect:
      at_end: healer.gap(player) > 5

  - name: The healer heals whoever is worst off, and keeps near the boss.
    ticks: 150
    state: {max_health: *tough, health: {<<: *tough, archer_b: 20, tank: 150}}
    scenario:
      events:
        - *still
        - {tick: 0, do: "position(player) = vec3(7.5, 0, random(5.0, 8.0))"}
    expect:
      events:
        - {action_start: "Restore(_, archer_b, _)"}
        - {action_start: "Restore(_, tank, _)"}
      never: [{action_start: "Restore(_, tank, _)", tick: [0, 40]}]
      at_end: boss.gap(player) < 4 and healer.gap(boss) <= 10

  - name: An archer or a healer who cannot get away hits back, with no turn.
    ticks: 60
    scenario:
      events:
        - *still
        - {tick: 0, stop: [coordinator, boss, tank]}
        - {tick: 0, every: 1, do: [position(player) = position(healer), position(rogue) = position(archer_a)]}
    expect:
      count:
        - {agent: healer, action_start: "Strike(_, player, _)", at_least: 1}
        - {agent: archer_a, action_start: "Shoot(_, rogue, _)", at_least: 1}

  - name: Turns to attack come one at a time, and each member gets some.
    ticks: 200
    state: {max_health: *tough, health: *tough}
    scenario:
      events:
        - *still
        - {tick: 0, stop: boss, do: "position(player) = vec3(20.5, 0, 6.5) + vec3(0, 0, random(-1.0, 1.0))"}
    expect:
      count:
        - {received: YourTurn, at_most: 17}
        - {action_start: Strike, agent: tank, at_least: 4, at_most: 6}
        - {action_start: Shoot, agent: [archer_a, archer_b], each_agent: true, at_least: 4, at_most: 6}
      always: count(a in [tank, archer_a, archer_b], a.TakeTurns.turn > 0) <= 1

  - name: No turn is given while the boss is in the air.
    ticks: 60
    state: &second_phase {phase: 2}
    scenario:
      events:
        - *still
        - {tick: 0, stop: boss, do: "position(player) = vec3(random(12.0, 17.0), 0, 4.5)"}
        - {tick: 30, agent: boss, set: {Summoner.has_summoned: true}, resume: boss}
    expect:
      events:
        - {received: YourTurn, tick: [0, 30]}
        - {action_start: Pounce, tick: [30, 31]}
        - {received: YourTurn}
      never: [{received: YourTurn, tick: [33, 45]}]

  - name: The boss leaps from its second phase on, smashes in its third, and never goes back.
    ticks: 300
    state: {max_health: *tough, health: *tough}
    scenario:
      events:
        - *still
        - *alone
        - {tick: 0, set: {position: {player: [18, 0, 5], hunter: [10, 0, 5]}}}
        - {tick: 60, set: {health: {boss: 470}}}
        - {tick: 160, set: {health: {boss: 230}}}
        - {tick: 210, set: {health: {boss: 720}}}
    expect:
      events:
        - {agent: boss, action_start: "Strike(Swing, _, _)"}
        - {agent: boss, action_start: Play(Roar), tick: [60, 75]}
        - {action_start: Pounce}
        - {agent: boss, action_start: Play(Roar), tick: [160, 195]}
        - {action_start: "Strike(Smash, _, _)", tick: [210, 300]}
      never: [{action_start: Pounce, tick: [0, 60]}, {action_start: "Strike(Smash, _, _)", tick: [0, 160]}]
      at_end: phase == 3

  - name: The boss smashes a player who hides behind a guard, in any phase.
    ticks: 40
    state: {guarding: {player: true}}
    scenario:
      events: [*still, *alone, {tick: 0, do: position(player).x = 18}]
    expect:
      at_end: phase == 1 and health(player) < max_health(player)

  - name: The boss summons two adds, once.
    ticks: 200
    state: {max_health: *tough, health: {<<: *tough, boss: 470}}
    scenario:
      events:
        - *still
        - {tick: 0, stop: [tank, archer_a, archer_b, healer], do: position(player).x = 18}
        - {tick: 110, agent: add, do: health(self) = 0}
        - {tick: 120, set: {health: {boss: 720}}}
        - {tick: 130, set: {health: {boss: 200}}}
    expect:
      count: [{action_start: Summon, exactly: 1}]
      events: [{agent: add_1, action_start: Strike}]
      always: time < 5 or time > 11 or count(a in near(Actor, position(boss), 30), max_health(a) == 40) == 2

  - name: The boss says where and when a leap will land, and it lands there and then.
    ticks: 40
    state: *second_phase
    scenario:
      agents: {witness: Witness}
      actions:
        Pounce:
          plays: clip
          aims_at: p
          on_hit: |
            trials += 1
            if distance(hit_place, witness.place) > 0.05 or witness.due <= 0 or witness.due > 1.5 * dt { faults += 1 }
      events:
        - *still
        - *alone
        - &ready {tick: 0, agent: boss, set: {Summoner.has_summoned: true}}
        - {tick: 0, do: "position(player) = position(boss) + vec3(random(-13.0, -4.0), 0, -1.5)"}
    expect:
      at_end: trials == 1 and faults == 0

  - name: A leap hits a player who runs straight on, and misses one who turns back.
    ticks: 150
    state: *second_phase
    scenario:
      agents: {runner: {agent: Runner, state: {self: player}}}
      actions:
        Run: {velocity: heading}
      events:
        - *still
        - *alone
        - *ready
        - tick: 0
          every: 110
          do:
            - position(boss) = vec3(27, 0, 8.5)
            - position(player) = vec3(random(17.0, 19.0), 0, 1)
            - heading = vec3(0, 0, 4)
        - {tick: 60, stop: boss}
        - {tick: 111, resume: boss}
        - {tick: 118, do: heading = -heading}
        - {when: health(player) < 450 and time < 3, do: trials += 1}
    expect:
      count: [{action_start: Pounce, exactly: 2}]
      at_end: trials == 1
      never: [{received: Hit, tick: [111, 135]}]

  - name: A player who rolls away from a leap is not hit.
    ticks: 400
    seeds: [1, 8]
    state: {phase: 3, max_health: *tough, health: *tough, clips: {ranger: [Roll, Breathe]}}
    scenario:
      actions:
        Circle: {seconds: seconds}
        GoTo: {seconds: 1}
        Evade:
          plays: clip
          aims_at: here + escape * travel(clip)
          on_start: noted_at(self) = time
        Pounce:
          plays: clip
          aims_at: p
          on_hit: |
            if time - noted_at(hunter) < 1 {
              trials += 1
              if distance(position(hunter), hit_place) <= clip_hit_radius(rig, clip) { faults += 1 }
            }
      events:
        - {tick: 0, stop: [player, rogue], set: {position: {player: [0, 0, 0], rogue: [0, 0, 0]}}}
        - {tick: 0, every: 65, do: ["position(boss) = vec3(26, 0, 5)", "position(hunter) = vec3(random(15.0, 20.0), 0, 5)"]}
        - *alone
        - *ready
    expect:
      at_end: trials > 0 and faults == 0

  - name: On a rig with no Leap, the boss fights on without it.
    ticks: 100
    state: {phase: 2, clips: {troll: [Swing, Smash, Roar, Cast, Breathe]}}
    scenario:
      events: [*still, *alone, *ready, {tick: 0, do: position(player).x = 12}]
    expect:
      events: [{agent: boss, action_start: MoveTo}, {agent: boss, action_start: Strike}]
      never: [{action_start: Pounce}, {received: Telegraphed}]

  - name: A fight is decided within two minutes, and nobody is ever left without a plan.
    ticks: 1200
    seeds: [1, 8]
    expect:
      never: [{no_plan: _}]
      at_end: time < 120
