// For the runtime's own questions to a Ground that is a Grid's: a shorter way to ask, and what an answer has cost.
//
// Work is in the units of a search, and is the same whatever was asked before.
#pragma once

#include "space/grid_data.hpp"

namespace dandori::detail {

// Null if the Ground's function of that kind is not a Grid's.
const GridData* grid_for_lines(const Ground& ground);

// These two give 0 for any other Ground. The first is for just after a `path_length`.
std::uint64_t work_of_latest_path(const Ground& ground, void* scratch);
std::uint64_t work_of_nearest(const Ground& ground, Vec3 place, Vec3 nearest);

}  // namespace dandori::detail
