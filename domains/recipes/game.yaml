dt: 1
actions:
  Play: {seconds: 1}
  Hit: {seconds: 1, on_success: enemy_health -= damage}
