// Baking a navigation mesh with Recast, for a body of radius 0.4 and height 2.
#pragma once

#include <DetourNavMesh.h>

#include <memory>
#include <vector>

#include "dandori/value.hpp"

namespace dandori::space_testing {

// A rectangle whose height goes from `least.y` to `most.y` along x: a floor or a ramp.
struct Slab {
  Vec3 least;
  Vec3 most;
  unsigned char area = 1;
};

// Each polygon gets the flag 1 << area. Null if a step fails.
std::unique_ptr<dtNavMesh> bake_mesh(const std::vector<Slab>& slabs);

}  // namespace dandori::space_testing
