// Straight lines over a Grid, for seeing and for walking. Each gives the same answer both ways.
#pragma once

#include "space/grid_data.hpp"

namespace dandori::detail {

// The ends are finite, and may be outside the Grid.
bool is_in_sight(const GridData& grid, GridPlace from, GridPlace to);

// Of following a line, in the units of a search.
inline std::uint64_t work_of_line(const GridData& grid, GridPlace from, GridPlace to) {
  constexpr double kCellsInUnit = 8;
  const double cells = std::abs(to.column - from.column) + std::abs(to.row - from.row);
  return static_cast<std::uint32_t>(std::min<double>(cells, grid.options.width + grid.options.height) / kCellsInUnit);
}

// The mean cost of the terrain under a line between two walkable places. None if it crosses a cell that is not
// walkable, or touches the corner of one.
std::optional<double> mean_cost_along(const GridData& grid, GridPlace from, GridPlace to);

}  // namespace dandori::detail
