dt: 1
agents: {ash: Smith, bo: Smith, cy: Smith}
actions:
  Walk: {seconds: 1}
  Work: {seconds: 3}
  Chat: {result: running}
