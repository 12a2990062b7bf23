# A long fight beside an ally who wounds the enemy all the time.
dt: 0.1
state: {enemy_health: 100000}
events:
  - {tick: 1, every: 3, note: the ally strikes, do: enemy_health -= 1}
