files: [flock.htn]
scenario: flock.yaml
seeds: [1, 2]
ticks: 200

tests:
  - name: they come to fly one way
    expect: {at_end: "length(sum(b: Bird, velocity(b))) > 0.9 * 12 * speed"}

  - name: they stay together
    expect: {at_end: "forall(a: Bird, forall(b: Bird, distance(position(a), position(b)) < 6))"}

  - name: they keep a distance
    expect: {at_end: "forall(a: Bird, count(b in near(Bird, position(a), 0.4), true) == 1)"}
