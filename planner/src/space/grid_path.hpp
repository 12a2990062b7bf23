// Paths between places on a Grid: the cheapest way from cell to cell, pulled straight.
#pragma once

#include "space/grid_search.hpp"

namespace dandori::detail {

struct GridPath {
  std::span<const int> turns;  // the cells at whose centres it turns, until the next search
  double cost = 0;             // its length in cells, with each stretch times its terrain's cost
  bool is_plain = false;       // one straight line over cells of cost 1
  std::uint64_t work = 0;      // of its search, if it took one
};

bool has_grid_path(const GridData& grid, GridSearch& search, GridPlace from, GridPlace to);
std::optional<GridPath> find_grid_path(const GridData& grid, GridSearch& search, GridPlace from, GridPlace to);

}  // namespace dandori::detail
