# Written by `dandori sample`. To change a number, change the model or its clip file and sample it again.
objects:
  Rig: [troll, knight, ranger, imp]
state:
  clips:
    troll: [Swing, Smash, Roar, Cast, Breathe, Leap]
    knight: [Swing, Block, Roll, Roar, Breathe]
    ranger: [Swing, Loose, Cast, Roll, Breathe]
    imp: [Swing, Breathe]
  run_speed:
    troll: 3
    knight: 4.5
    ranger: 4.5
    imp: 5
  clip_length:
    troll: {Swing: 1.3, Smash: 2.2, Roar: 1.8, Cast: 2, Breathe: 2, Leap: 2.4, _: 1}
    knight: {Swing: 0.9, Block: 0.6, Roll: 0.8, Roar: 1, Breathe: 2, _: 1}
    ranger: {Swing: 0.8, Loose: 1.3, Cast: 1.4, Roll: 0.8, Breathe: 2, _: 1}
    imp: {Swing: 0.8, Breathe: 2, _: 1}
  clip_hit_time:
    troll: {Swing: 0.7, Smash: 1.4, Roar: 0, Cast: 1.4, Breathe: 0, Leap: 1.5, _: 0.25}
    knight: {Swing: 0.4, Block: 0.15, Roll: 0.1, Roar: 0, Breathe: 0, _: 0.25}
    ranger: {Swing: 0.35, Loose: 0.9, Cast: 1, Roll: 0.1, Breathe: 0, _: 0.25}
    imp: {Swing: 0.4, Breathe: 0, _: 0.25}
  clip_reach:
    troll: {Swing: 2.6, Smash: 3.2, Roar: 0, Cast: 0, Breathe: 0, Leap: 3, _: 1.5}
    knight: {Swing: 1.7, Block: 0, Roll: 0, Roar: 0, Breathe: 0, _: 1.5}
    ranger: {Swing: 1.4, Loose: 0, Cast: 0, Roll: 0, Breathe: 0, _: 1.5}
    imp: {Swing: 1.1, Breathe: 0, _: 1.5}
  clip_hit_offset:
    troll: {Swing: [0, 1.8, 2], Smash: [0, 1.8, 1.4], Leap: [0, 1.8, 1.5], _: [0, 0, 0]}
    knight: {Swing: [0, 1.08, 1.3], _: [0, 0, 0]}
    ranger: {Swing: [0, 1.08, 1], _: [0, 0, 0]}
    imp: {Swing: [0, 0.6, 0.7], _: [0, 0, 0]}
  clip_hit_radius:
    troll: {Swing: 0.6, Smash: 1.8, Leap: 1.5, _: 0}
    knight: {Swing: 0.4, _: 0}
    ranger: {Swing: 0.4, _: 0}
    imp: {Swing: 0.4, _: 0}
  clip_travel:
    troll: {Swing: 0.5, Smash: 0.6, Leap: 6, _: 0}
    knight: {Swing: 0.3, Roll: 3, _: 0}
    ranger: {Roll: 3, _: 0}
    imp: {Swing: 0.3, _: 0}
  clip_follow_through:
    troll: {_: 0}
    knight: {Roll: 2.625, _: 0}
    ranger: {Roll: 2.625, _: 0}
    imp: {_: 0}
  clip_min_stretch:
    troll: {Swing: 0, Smash: 0, Leap: 0.4, _: 1}
    knight: {Swing: 0, _: 1}
    ranger: {Swing: 0, _: 1}
    imp: {Swing: 0, _: 1}
  clip_max_stretch:
    troll: {Swing: 2, Smash: 2, Leap: 2, _: 1}
    knight: {Swing: 2, _: 1}
    ranger: {Swing: 2, _: 1}
    imp: {Swing: 2, _: 1}
  clip_max_turn:
    troll: {_: 180}
    knight: {_: 180}
    ranger: {_: 180}
    imp: {_: 180}
  clip_slide:
    troll: {Swing: 0.3, Smash: 0.3, _: 0}
    knight: {Swing: 0.3, _: 0}
    ranger: {Swing: 0.3, _: 0}
    imp: {Swing: 0.3, _: 0}
  clip_max_speed:
    troll: {Swing: 2, Smash: 2, _: 1.5}
    knight: {Swing: 2, _: 1.5}
    ranger: {Swing: 2, _: 1.5}
    imp: {Swing: 2, _: 1.5}
  clip_key_time:
    troll:
      Swing: {K1: 0.7, K2: 1.3, _: 0}
      Smash: {K1: 1.4, K2: 2.2, _: 0}
      Leap: {K1: 0.7, K2: 0.8, K3: 0.9, K4: 1, K5: 1.1, K6: 1.2, K7: 1.3, K8: 1.4, K9: 1.5, K10: 2.4, _: 0}
      _: 0
    knight:
      Swing: {K1: 0.4, K2: 0.9, _: 0}
      Roll: {K1: 0.1, K2: 0.8, _: 0}
      _: 0
    ranger:
      Roll: {K1: 0.1, K2: 0.8, _: 0}
      _: 0
    imp:
      Swing: {K1: 0.4, K2: 0.8, _: 0}
      _: 0
  clip_key_place:
    troll:
      Swing: {K1: [0, 0, 0.5], K2: [0, 0, 0.5], _: [0, 0, 0]}
      Smash: {K1: [0, 0, 0.6], K2: [0, 0, 0.6], _: [0, 0, 0]}
      Leap: {K2: [0, 0.875, 0.75], K3: [0, 1.5, 1.5], K4: [0, 1.875, 2.25], K5: [0, 2, 3], K6: [0, 1.875, 3.75], K7: [0, 1.5, 4.5], K8: [0, 0.875, 5.25], K9: [0, 0, 6], K10: [0, 0, 6], _: [0, 0, 0]}
      _: [0, 0, 0]
    knight:
      Swing: {K1: [0, 0, 0.3], K2: [0, 0, 0.3], _: [0, 0, 0]}
      Roll: {K1: [0, 0, 0.375], K2: [0, 0, 3], _: [0, 0, 0]}
      _: [0, 0, 0]
    ranger:
      Roll: {K1: [0, 0, 0.375], K2: [0, 0, 3], _: [0, 0, 0]}
      _: [0, 0, 0]
    imp:
      Swing: {K1: [0, 0, 0.3], K2: [0, 0, 0.3], _: [0, 0, 0]}
      _: [0, 0, 0]
  clip_key_turn:
    troll: {_: 0}
    knight: {_: 0}
    ranger: {_: 0}
    imp: {_: 0}
