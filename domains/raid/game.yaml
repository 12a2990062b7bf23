# The game's part: what each action does to bodies and to health. Every clip is played as it was sampled.
actions:
  MoveTo:
    moves_to: a
    within: if within >= melee or is_open_way(here, position(a)) then within else 0
    speed: run_speed(rig)
  MoveAway: {moves_to: nearest_walkable(position(a) + normalize(here - position(a)) * until), speed: run_speed(rig)}
  GoTo: {moves_to: p, speed: run_speed(rig)}
  Face: {faces: a, seconds: seconds}
  Circle:
    velocity: rotate(normalize(position(a) - here), 90) * run_speed(rig) / 2
    faces: a
    seconds: seconds
  Play: {plays: clip}
  Evade:
    plays: clip
    aims_at: here + escape * travel(clip)
  HoldGuard:
    seconds: seconds
    on_start: guarding(self) = true
    on_end: guarding(self) = false

  Strike:
    plays: clip
    aims_at: a
    on_start: |  # its target sees half of them coming
      if random(0, 1) == 0 {
        a.incoming = hit_time(clip)
        a.unblockable = clip == Smash
        a.clearance = reach(clip) - gap(a)
        a.blow_from = here
      }
    on_hit: |  # one who is too close for the hand is hit by the arm
      for b in near(Actor, here, reach(clip)) {
        let is_hit = distance(position(b), hit_place) <= clip_hit_radius(rig, clip) + 0.2
            or b == a and gap(b) <= distance(here, hit_place)
        if is_hit and is_foe(b) and clear_line(here, position(b)) and (clip == Smash or not guarding(b)) {
          health(b) = max(health(b) - damage, 0)
          send(Hit(self, damage), to = b)
        }
      }
  Pounce:
    plays: clip
    aims_at: p
    on_hit: |
      for b in near(Actor, hit_place, clip_hit_radius(rig, clip)) {
        if is_foe(b) { health(b) = max(health(b) - damage, 0); send(Hit(self, damage), to = b) }
      }
  Shoot:
    plays: clip
    aims_at: a
    on_hit: |
      if clear_line(here, position(a)) and not guarding(a) {
        health(a) = max(health(a) - damage, 0)
        send(Hit(self, damage), to = a)
      }
  Restore:
    plays: clip
    aims_at: a
    on_hit: if alive(a) { health(a) = min(health(a) + amount, max_health(a)) }
  Summon:
    plays: clip
    on_hit:
      - times: count
        spawn: {Actor: add}
        at: nearest_walkable(here + rotate(vec3(2, 0, 0), random(0.0, 360.0)))
        join: {add: Add}
        do: [team(add) = team(self), max_health(add) = 40, health(add) = 40]
