// A GroundSurvey is what any Ground looks like from above, cell by cell: where one can stand, and step.
#pragma once

#include "space/cell_grid.hpp"
#include "support/shared.hpp"

namespace dandori::detail {

struct GroundSurvey : Counted {
  explicit GroundSurvey(const Allocator& from) : Counted(from) {}
  GroundSurvey(const GroundSurvey&) = delete;
  GroundSurvey& operator=(const GroundSurvey&) = delete;
  ~GroundSurvey() {
    barriers.release(allocator);
    spots.release(allocator);
  }

  GridShape shape;
  Buffer<std::uint8_t> barriers;  // as in a CellGrid
  Buffer<Vec3> spots;             // a walkable place in each cell that is no wall
};

// The options have been checked. Empty if there is no memory.
Shared<GroundSurvey> survey_ground(const Ground& ground, const GridOptions& options, const Allocator& allocator,
                                   Caught& caught);

}  // namespace dandori::detail
