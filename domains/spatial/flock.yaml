actions:
  Fly: {velocity: v, ticks: 1}
events:
  - tick: 0
    do:
      times: 12
      spawn: {Bird: bird}
      at: vec3(random(0.0, 8.0), 0, random(0.0, 8.0))
      join: {bird: Starling}
      do: facing(bird) = rotate(vec3(1, 0, 0), random(0.0, 360.0))
