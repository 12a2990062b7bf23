# After game.yaml, for characters that have the skill Perceive: the actions that move a body.
actions:
  MoveTo: {moves_to: a, within: within, speed: run_speed(rig)}
  GoTo: {moves_to: p, speed: run_speed(rig)}
  MoveAway:
    moves_to: nearest_walkable(position(a) + normalize(position(self) - position(a)) * until)
    speed: run_speed(rig)
