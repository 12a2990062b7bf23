dt: 1
actions:
  Eat: {seconds: 5}
  Dig: {seconds: 12}
