skills:
  - {skill: Trap, as: snare, with: {price: 0, bait: Spear}}
weights:
  snare.unused: 0
