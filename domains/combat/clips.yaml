# What an exporter would sample from each rig's animation clips. The numbers here are made up.
# A rig lacks every skill that needs a clip which its list leaves out.
state:
  clips:
    goblin: [Swing, Smash, Block, Roll, Cast, Breathe]
    elf: [Swing, Loose, Roll, Cast, Breathe]
    ogre: [Swing, Smash, Jab, Cross, Uppercut, Block, Roar, Breathe]

  clip_length:  # seconds
    goblin: {Swing: 0.8, Smash: 1.4, Block: 0.5, Roll: 0.7, Cast: 1.5, Breathe: 2}
    elf: {Swing: 0.7, Loose: 1.1, Roll: 0.6, Cast: 1.2, Breathe: 2}
    ogre: {Swing: 1.2, Smash: 2, Jab: 0.5, Cross: 0.6, Uppercut: 1.1, Block: 0.8, Roar: 1.8, Breathe: 3}

  clip_hit_time:  # seconds until it hits, or starts to protect
    goblin: {Swing: 0.35, Smash: 0.9, Block: 0.15, Roll: 0.1, Cast: 1}
    elf: {Swing: 0.3, Loose: 0.8, Roll: 0.1, Cast: 0.8}
    ogre: {Swing: 0.6, Smash: 1.3, Jab: 0.25, Cross: 0.3, Uppercut: 0.5, Block: 0.3}

  clip_reach:  # metres
    goblin: {Swing: 1.25, Smash: 1.25}
    elf: {Swing: 1.75}
    ogre: {Swing: 2.5, Smash: 2.5, Jab: 2, Cross: 2, Uppercut: 2}

  clip_travel:  # metres
    goblin: {Swing: 0.25, Smash: 1, Roll: 2}
    elf: {Roll: 3}
    ogre: {Smash: 1.5, Jab: 0.5}

  run_speed: {goblin: 4, elf: 5, ogre: 2.5}  # metres a second
