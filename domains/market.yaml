# A morning at the market for thief.htn, at one second a tick.
dt: 1
objects:
  Stall: [baker, jeweller]
  Cache: [well, barrel]
state:
  takings: {baker: 5, jeweller: 50}
  distance: {jeweller: {barrel: 2}}
actions:
  Sneak: {ticks: 3}
  Grab: {ticks: 2}
  Bury: {ticks: 2}
  Run: {result: running}
  Loiter: {result: running}
events:
  - {tick: 6, note: the jeweller shouts, set: {noticed: 3}, answers: {watched: {jeweller: true, barrel: true}}}
