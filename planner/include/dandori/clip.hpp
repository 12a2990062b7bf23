// Playing a clip that `dandori sample` has measured: its root motion, warped so that its hit lands on a target.
//
// The planner and the game then go by the same tables, so a blow reaches just as far as the plan said.
#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <span>

#include "dandori/state.hpp"
#include "dandori/warp.hpp"

namespace dandori {

struct SampledClip {
  static constexpr std::size_t kMostKeys = 16;

  std::span<const RootKey> path() const { return {keys.data(), key_count < kMostKeys ? key_count : kMostKeys}; }

  float length = 0;
  float hit_time = 0;
  Vec3 hit_offset = {};  // from the root at that time, in the clip's space
  float hit_radius = 0;
  WarpLimits limits = {};
  std::array<RootKey, kMostKeys> keys = {};
  std::size_t key_count = 0;
};

// From the World's tables `clip_length` and the rest. Only that one has to be declared. NotFound if the rig lacks the
// clip, or the clip has a `clip_travel` but no path. WrongType if a table does not fit, or the keys are out of order.
Result<SampledClip> read_clip(const World& world, Value rig, Value clip);

// The window that puts the hit on the target, or as near to it as the clip's limits allow. It turns the whole clip, and
// never slides it backwards. A clip that travels and has no hit, such as a roll, ends there instead, and one that does
// neither turns to face it. For a target that is not finite, the window is empty.
WarpWindow aim_clip(const SampledClip& clip, const RootPose& start, Vec3 target, Up up = Up::Y);

struct ClipFrame {
  WarpState state;
  std::optional<Vec3> hit;  // its middle, in the one frame in which it comes, which is the last at the latest
  bool has_ended = false;
};

// One frame of `warp` with that window. With no target, it is the clip as it was made.
ClipFrame play_clip(const SampledClip& clip, std::optional<Vec3> target, const WarpState& state, float seconds,
                    Up up = Up::Y);

}  // namespace dandori
