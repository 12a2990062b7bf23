# A character as data: no source names it, and linking it needs no compiler.
#
#   dandori compile combat.htn --separate -o combat.htnb
#   dandori compile melee.htn --separate -o melee.htnb
#   dandori plan combat.htnb melee.htnb --loadout goblin.yaml --task act
skills:
  - {skill: Fighter}
  - {skill: Melee, as: club, with: {clip: Smash, damage: 25, recovery: 4}}
  - {skill: Melee, as: claws, with: {clip: Swing}}

weights:
  club.finisher: 3  # where either blow would end the fight, it likes to use the club
