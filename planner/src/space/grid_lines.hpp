// Straight lines over a Grid, for seeing and for walking. Each gives the same answer both ways.
#pragma once

#include "space/grid_data.hpp"

namespace dandori::detail {

// The ends are finite, and may be outside the Grid.
bool is_in_sight(const GridData& grid, GridPlace from, GridPlace to);

// The mean cost of the terrain under a line between two walkable places. None if it crosses a cell that is not
// walkable, or touches the corner of one.
std::optional<double> mean_cost_along(const GridData& grid, GridPlace from, GridPlace to);

}  // namespace dandori::detail
