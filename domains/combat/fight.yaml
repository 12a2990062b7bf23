# The party against the player, with a captain who directs the three grunts.
#
#   dandori run party.htn orders.htn --state clips.yaml --scenario game.yaml --scenario fight.yaml --ticks 300
objects:
  Actor: [gob, nob, snik, archer, healer, boss]

state:
  team: {gob: 1, nob: 1, snik: 1, archer: 1, healer: 1, boss: 1}
  max_health: {player: 700, boss: 300}
  health: {player: 700, boss: 300}
  enlisted: {gob: true, nob: true, snik: true}

agents:
  captain: Captain
  gob: {agent: Grunt, loadout: {skills: [Obey]}, state: {distance: 6}}
  nob: {agent: Grunt, loadout: {skills: [Obey]}, state: {distance: 8}}
  snik: {agent: Grunt, loadout: {skills: [Obey]}, state: {distance: 9}}
  archer: {agent: Archer, state: {distance: 12}}
  healer: {agent: Healer, state: {distance: 14}}
  boss: {agent: Boss, state: {distance: 12}}

actions:
  GoBehind:
    seconds: (distance + within) / run_speed(rig)

events:
  - {tick: 20, agent: gob, note: the player swings at gob, set: {incoming: 0.6}}
  - {tick: 34, agent: nob, note: the player turns round and wounds nob, set: {behind: false}, do: health(nob) -= 60}
  - {tick: 50, agent: archer, note: the player rushes the archer, set: {distance: 2}}
  - {tick: 75, agent: archer, note: the player throws a knife, set: {incoming: 0.9, unblockable: true}}
  - {tick: 90, agent: boss, note: a fireball hits the boss, do: health(boss) -= 170}
  - {tick: 100, agent: snik, note: the player kills snik, set: {health: {snik: 0}}, remove: snik}

until: health(player) == 0
