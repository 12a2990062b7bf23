# Written by `dandori sample`. To change a number, change the model or its clip file and sample it again.
objects:
  Rig: [goblin, elf, ogre]
state:
  clips:
    goblin: [Swing, Smash, Block, Roll, Cast, Breathe]
    elf: [Swing, Loose, Roll, Cast, Breathe]
    ogre: [Swing, Smash, Jab, Cross, Uppercut, Block, Roar, Breathe]
  run_speed:
    goblin: 4
    elf: 5
    ogre: 2.5
  clip_length:
    goblin: {Swing: 0.8, Smash: 1.4, Block: 0.5, Roll: 0.7, Cast: 1.5, Breathe: 2, _: 1}
    elf: {Swing: 0.7, Loose: 1.1, Roll: 0.6, Cast: 1.2, Breathe: 2, _: 1}
    ogre: {Swing: 1.2, Smash: 2, Jab: 0.5, Cross: 0.6, Uppercut: 1.1, Block: 0.8, Roar: 1.8, Breathe: 3, _: 1}
  clip_hit_time:
    goblin: {Swing: 0.35, Smash: 0.9, Block: 0.15, Roll: 0.1, Cast: 1, Breathe: 0, _: 0.25}
    elf: {Swing: 0.3, Loose: 0.8, Roll: 0.1, Cast: 0.8, Breathe: 0, _: 0.25}
    ogre: {Swing: 0.6, Smash: 1.3, Jab: 0.25, Cross: 0.3, Uppercut: 0.5, Block: 0.3, Roar: 0, Breathe: 0, _: 0.25}
  clip_reach:
    goblin: {Swing: 1.25, Smash: 1.25, Block: 0, Roll: 0, Cast: 0, Breathe: 0, _: 1.5}
    elf: {Swing: 1.75, Loose: 0, Roll: 0, Cast: 0, Breathe: 0, _: 1.5}
    ogre: {Swing: 2.5, Smash: 2.5, Jab: 2, Cross: 2, Uppercut: 2, Block: 0, Roar: 0, Breathe: 0, _: 1.5}
  clip_hit_offset:
    goblin: {Swing: [0, 0.72, 0.85], Smash: [0, 0.72, 0.85], _: [0, 0, 0]}
    elf: {Swing: [0, 1.08, 1.35], _: [0, 0, 0]}
    ogre: {Swing: [0, 1.44, 1.9], Smash: [0, 1.44, 1.9], Jab: [0, 1.44, 1.4], Cross: [0, 1.44, 1.4], Uppercut: [0, 1.44, 1.4], _: [0, 0, 0]}
  clip_hit_radius:
    goblin: {Swing: 0.4, Smash: 0.4, _: 0}
    elf: {Swing: 0.4, _: 0}
    ogre: {Swing: 0.6, Smash: 0.6, Jab: 0.6, Cross: 0.6, Uppercut: 0.6, _: 0}
  clip_travel:
    goblin: {Swing: 0.25, Smash: 1, Roll: 2, _: 0}
    elf: {Roll: 3, _: 0}
    ogre: {Smash: 1.5, Jab: 0.5, _: 0}
  clip_follow_through:
    goblin: {Roll: 1.714, _: 0}
    elf: {Roll: 2.5, _: 0}
    ogre: {_: 0}
  clip_min_stretch:
    goblin: {_: 1}
    elf: {_: 1}
    ogre: {_: 1}
  clip_max_stretch:
    goblin: {_: 1}
    elf: {_: 1}
    ogre: {_: 1}
  clip_max_turn:
    goblin: {_: 180}
    elf: {_: 180}
    ogre: {_: 180}
  clip_slide:
    goblin: {_: 0}
    elf: {_: 0}
    ogre: {_: 0}
  clip_max_speed:
    goblin: {_: 1.5}
    elf: {_: 1.5}
    ogre: {_: 1.5}
  clip_key_time:
    goblin:
      Swing: {K1: 0.35, K2: 0.8, _: 0}
      Smash: {K1: 0.9, K2: 1.4, _: 0}
      Roll: {K1: 0.1, K2: 0.7, _: 0}
      _: 0
    elf:
      Roll: {K1: 0.1, K2: 0.6, _: 0}
      _: 0
    ogre:
      Smash: {K1: 1.3, K2: 2, _: 0}
      Jab: {K1: 0.25, K2: 0.5, _: 0}
      _: 0
  clip_key_place:
    goblin:
      Swing: {K1: [0, 0, 0.25], K2: [0, 0, 0.25], _: [0, 0, 0]}
      Smash: {K1: [0, 0, 1], K2: [0, 0, 1], _: [0, 0, 0]}
      Roll: {K1: [0, 0, 0.286], K2: [0, 0, 2], _: [0, 0, 0]}
      _: [0, 0, 0]
    elf:
      Roll: {K1: [0, 0, 0.5], K2: [0, 0, 3], _: [0, 0, 0]}
      _: [0, 0, 0]
    ogre:
      Smash: {K1: [0, 0, 1.5], K2: [0, 0, 1.5], _: [0, 0, 0]}
      Jab: {K1: [0, 0, 0.5], K2: [0, 0, 0.5], _: [0, 0, 0]}
      _: [0, 0, 0]
  clip_key_turn:
    goblin: {_: 0}
    elf: {_: 0}
    ogre: {_: 0}
