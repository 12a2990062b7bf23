// The ground: what a World asks about walls and paths. The game answers, or one of the two that come with Dandori.
#pragma once

#include "dandori/value.hpp"

namespace dandori {

// Which axis points up. The other two are the plane that grids, rings and layers lie in.
enum class Up : std::uint8_t { Y, Z };

// A function that is null answers as open, level ground would, but for `reachable`, which then goes by `path_length`.
// Crowds and Planners on several threads may ask at once, each with a scratch of its own.
struct Ground {
  void* user = nullptr;
  bool (*walkable)(void* user, void* scratch, Vec3 place) = nullptr;
  // The place itself if there is none.
  Vec3 (*nearest_walkable)(void* user, void* scratch, Vec3 place) = nullptr;
  // Whether one can see from the one to the other.
  bool (*clear_line)(void* user, void* scratch, Vec3 from, Vec3 to) = nullptr;
  bool (*reachable)(void* user, void* scratch, Vec3 from, Vec3 to) = nullptr;
  // Negative if there is no path. It should be no less than the distance in the plane.
  float (*path_length)(void* user, void* scratch, Vec3 from, Vec3 to) = nullptr;

  // Optional. A Crowd or a Planner makes one when it first asks, and null means that there is no memory. It frees that
  // when it next asks after a `set_ground`, or is destroyed, which may be after `user` is gone.
  void* (*make_scratch)(void* user) = nullptr;
  void (*free_scratch)(void* scratch) = nullptr;
};

}  // namespace dandori
