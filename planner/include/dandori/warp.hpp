// Warping: bending a clip's root motion so that it ends where it has to, as when a leap has to land on its target.
//
// These are pure functions that give the same bits everywhere, and a finite result. docs/animation.md has the rules.
//
//   WarpState state = {.pose = {position, facing}};
//   // Every frame, with the targets as they are now:
//   state = warp(path, windows, state, dt);  // then show the clip at state.time, with its root at state.pose
#pragma once

#include <span>

#include "dandori/ground.hpp"
#include "dandori/value.hpp"

namespace dandori {

// Where a clip has its root at one time. It is in the clip's own space, which is glTF's: z is ahead, y is up and x is
// to the left. A path's keys are in the order of their times. It starts at the origin, goes in straight lines from key
// to key, and stays at the last.
struct RootKey {
  float time = 0;
  Vec3 place = {};
  float turn = 0;  // degrees to the left; 720 is two whole turns
};

// Where a character stands in the World. Only the level part of `facing` counts.
struct RootPose {
  Vec3 position = {};
  Vec3 facing = {1, 0, 0};
};

// How far one window may depart from the clip. The defaults suit metres. A negative number counts as 0.
struct WarpLimits {
  // Times the distance that the clip covers along the ground in the window. 1 is always allowed.
  float min_stretch = 0.5F;
  float max_stretch = 2;
  float max_turn = 180;  // degrees either way, for the direction of travel and for the facing
  float slide = 0.25F;   // a further distance along the ground, which also moves a clip that stays in place
  float climb = 1;       // up or down

  // Times the clip's own speed. Past these the play rate changes instead, up to `max_rate`. 0 is no limit.
  float min_speed = 0;
  float max_speed = 1.5F;
  float max_rate = 2;

  // How fast the root may be pulled after a target that moves, in units and in degrees a second.
  float follow_speed = 12;
  float follow_turn_rate = 720;
};

// A part of the clip's time, at the end of which the root should be at the target. A zero `facing` leaves the turn to
// the clip.
struct WarpWindow {
  float start = 0;
  float end = 0;
  RootPose target = {};
  WarpLimits limits = {};
};

// One playing of a clip. It is plain data, so a save or a rollback can copy it.
struct WarpState {
  double time = 0;  // in the clip
  RootPose pose = {};

  // What `warp` remembers of the window that it is in. Leave them as they are.
  RootPose anchor = {};   // the pose at its start
  double warped_for = 0;  // the clip's time since then
  float turn = 0;         // the turn that it is adding
};

// The state that many seconds later. Windows are in the order of their times. One that has begun already, when it is
// first given or the one before it ends, closes as much of its gap as it can without a jump in the time that is left.
WarpState warp(std::span<const RootKey> path, std::span<const WarpWindow> windows, const WarpState& state,
               float seconds, Up up = Up::Y);

struct WarpPreview {
  RootPose end;       // the target, or as near to it as the limits allow
  float seconds = 0;  // that the window takes at its play rate
};

// How a window will go from that pose at its start, if its target stays where it is.
WarpPreview preview_warp(std::span<const RootKey> path, const WarpWindow& window, const RootPose& start, Up up = Up::Y);

}  // namespace dandori
