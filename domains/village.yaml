# A day for two of villager.htn's villagers, at one second a tick.
dt: 1

objects:
  Bench: [porch, log]

state:
  at: home
  comfort: {log: 0.8}

agents:
  ann: {state: {hunger: 0.3}}
  bo: {state: {fatigue: 0.4}}

actions:
  WalkTo: {ticks: 4, on_start: at = none, on_success: at = p}
  RunTo: {ticks: 2, on_start: at = none, on_success: at = p}
  LookAt: {result: running}
  Cower: {result: running}
  Sit: {ticks: 6, on_success: fatigue = 0}
  Eat: {ticks: 5, on_success: hunger = 0}
  Sleep: {result: running, on_end: fatigue = 0}
  Dig: {ticks: 3, on_success: [fatigue += 0.1, hunger += 0.1]}
  Sow: {ticks: 2, on_success: hunger += 0.05}

answers:
  sees: true  # every stranger, for as long as it is in the village

events:
  - {tick: 2, spawn: {Stranger: pedlar}}
  - {tick: 12, remove: pedlar}
  - {tick: 60, spawn: {Stranger: wolf}, set: {dangerous: {wolf: true}}}
  - {tick: 70, remove: wolf}
  - {tick: 100, set: {night: true}}
