# A moment in a fight, as one character sees it. Give it after clips.yaml.
objects:
  Actor: [me, friend, chief]

state:
  team: {player: 0, me: 1, friend: 1, chief: 1}
  max_health: {chief: 400}
  health: {chief: 400}

  self: me
  target: player
  distance: 8
