# A scenario that stands in for a game: how long each action of combat.htn takes, and what it does.
actions:
  MoveTo:
    # Only the distance to the target is known, so a friend is always near enough.
    seconds: if a == target then (distance - within) / run_speed(rig) else 0
  MoveAway:
    seconds: (until - distance) / run_speed(rig)
  Circle:
    seconds: seconds
  Play:
    seconds: clip_length(rig, clip)
  Strike: &blow
    seconds: clip_length(rig, clip)
    hit_seconds: clip_hit_time(rig, clip)
    on_hit: health(a) = max(health(a) - damage, 0)
  Shoot: *blow
  Restore:
    seconds: clip_length(rig, clip)
    hit_seconds: clip_hit_time(rig, clip)
    on_hit: health(a) = min(health(a) + amount, max_health(a))
  HoldGuard:
    seconds: seconds
  Evade:
    seconds: clip_length(rig, clip)
