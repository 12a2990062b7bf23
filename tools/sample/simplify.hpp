// Thinning a root's path out to the few keys that a table holds. The game goes in a straight line from key to key.
#pragma once

#include <span>
#include <vector>

#include "tools/sample/api.hpp"

namespace dandori::tools::sample {

// The path starts at the origin at time 0, and that key is left out. The result has the end and the key at `hit_time`,
// or is empty if the root stays in place.
std::vector<PathKey> simplified(std::span<const PathKey> path, double hit_time);

}  // namespace dandori::tools::sample
