# After game.yaml, for characters that have the skill Perceive: the actions that move a body. Blows and rolls play their
# sampled clips.
actions:
  MoveTo: {moves_to: a, within: within, speed: run_speed(rig)}
  GoTo: {moves_to: p, speed: run_speed(rig)}
  MoveAway:
    moves_to: nearest_walkable(position(a) + normalize(position(self) - position(a)) * until)
    speed: run_speed(rig)
  Circle:
    velocity: rotate(normalize(position(a) - position(self)), 90) * run_speed(rig) / 2
    faces: a
    seconds: seconds
  Evade:
    plays: clip
    aims_at: position(self) + normalize(position(self) - position(target)) * travel(clip)
  Strike:
    plays: clip
    aims_at: a
    on_hit: |  # with a little to spare, since Perceive's `distance` may be that far out
      if distance(position(a), position(self)) <= clip_reach(rig, clip) + 0.25 {
        health(a) = max(health(a) - damage, 0)
      }
