objects: {Actor: [ash, bo]}
agents:
  ash: {agent: Bandit, state: {self: ash}}
  bo: {agent: Bandit, state: {self: bo}}
