agents: {ash: Bandit, bo: Bandit, cy: Bandit}
