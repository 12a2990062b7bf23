# After bodies.yaml, for a domain that imports jump.htn.
actions:
  Pounce:
    plays: clip
    aims_at: p
    on_hit: |
      for a in near(Actor, hit_place, max(clip_hit_radius(rig, clip), 0.25)) {
        if team(a) != team(self) { health(a) = max(health(a) - damage, 0) }
      }
