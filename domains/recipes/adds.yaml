agents: {chief: Chief}
actions:
  Summon:
    seconds: 2
    on_success:
      - {times: count, join: {add: Bandit}}
