#include "space/grid_lines.hpp"

#include <tuple>

namespace dandori::detail {
namespace {

// A line's ends are rounded to this many parts of a cell. From there on all is whole numbers, so that a line through a
// corner is known to be one, from whichever end it is followed.
constexpr int kCellParts = 4096;

// A line's progress along one axis.
struct Crossings {
  Crossings(double from, double to, int cell_step) {
    const int start = in_parts(from);
    const int end = in_parts(to);
    first_cell = static_cast<int>(from);
    left = std::abs(static_cast<int>(to) - first_cell);
    step = end < start ? -cell_step : cell_step;
    extent = std::abs(end - start);
    const int within = start - first_cell * kCellParts;
    next = end < start ? within : kCellParts - within;
  }

  // Rounding never takes it to another cell.
  static int in_parts(double coordinate) {
    const int cell = static_cast<int>(coordinate);
    const int halves = static_cast<int>((coordinate - cell) * (2 * kCellParts));
    return cell * kCellParts + std::min((halves + 1) >> 1, kCellParts - 1);
  }

  // How much of the line comes before the next border.
  double fraction() const { return static_cast<double>(next) / static_cast<double>(extent); }
  int cross() {
    --left;
    next += kCellParts;
    return step;
  }

  int first_cell;
  int left;  // borders still to cross
  int step;  // from a cell's index to the next's
  std::int64_t extent;
  std::int64_t next;  // from the start to the next border
};

// Goes through a line's cells after the first (Amanatides and Woo), for as long as the callbacks return true.
// `pass_corner` gets the two cells that a line only touches as it goes through their common corner.
template <class Enter, class PassCorner>
bool follow_line(const GridData& grid, GridPlace from, GridPlace to, Enter enter, PassCorner pass_corner) {
  Crossings columns(from.column, to.column, 1);
  Crossings rows(from.row, to.row, grid.stride());
  int cell = grid.index_of(columns.first_cell, rows.first_cell);
  // Below 0 if a column's border comes next, and above 0 if a row's does.
  std::int64_t order = columns.next * rows.extent - rows.next * columns.extent;
  const std::int64_t column_span = kCellParts * rows.extent;
  const std::int64_t row_span = kCellParts * columns.extent;
  for (bool has_both = columns.left != 0 && rows.left != 0; has_both;) {
    if (order > 0) {
      if (!enter(cell + rows.step, rows)) return false;
      cell += rows.cross();
      order -= row_span;
      has_both = rows.left != 0;
    } else if (order < 0) {
      if (!enter(cell + columns.step, columns)) return false;
      cell += columns.cross();
      order += column_span;
      has_both = columns.left != 0;
    } else {
      if (!pass_corner(cell + columns.step, cell + rows.step) || !enter(cell + columns.step + rows.step, columns))
        return false;
      cell += columns.cross() + rows.cross();
      order = column_span - row_span;
      has_both = columns.left != 0 && rows.left != 0;
    }
  }
  for (Crossings rest = columns.left != 0 ? columns : rows; rest.left != 0; cell += rest.cross()) {
    if (!enter(cell + rest.step, rest)) return false;
  }
  return true;
}

// Cuts a line off in the middle of the Grid's border (Liang and Barsky). False if none of it is left.
bool clip_to_border(const GridData& grid, GridPlace& from, GridPlace& to) {
  // Measuring from the nearer end keeps the precision, and makes the result the same both ways.
  const auto rank = [](GridPlace p) { return std::tuple(std::abs(p.column) + std::abs(p.row), p.column, p.row); };
  if (rank(to) < rank(from)) std::swap(from, to);
  const GridPlace start = from;
  const GridPlace whole = {to.column - from.column, to.row - from.row};
  const GridPlace most = {grid.options.width + 1.5, grid.options.height + 1.5};
  double first = 0;
  double last = 1;
  const auto clip = [&](double at, double change, double high) {
    if (change == 0) return at >= 0.5 && at <= high;
    first = std::max(first, ((change > 0 ? 0.5 : high) - at) / change);
    last = std::min(last, ((change > 0 ? high : 0.5) - at) / change);
    return first <= last;
  };
  if (!clip(start.column, whole.column, most.column) || !clip(start.row, whole.row, most.row)) return false;
  const auto place_at = [&](double fraction) {
    return GridPlace{std::clamp(start.column + whole.column * fraction, 0.5, most.column),
                     std::clamp(start.row + whole.row * fraction, 0.5, most.row)};
  };
  if (!grid.contains(from)) from = place_at(first);
  if (!grid.contains(to)) to = place_at(last);
  return true;
}

}  // namespace

bool is_in_sight(const GridData& grid, GridPlace from, GridPlace to) {
  if (!(grid.contains(from) && grid.contains(to)) && !clip_to_border(grid, from, to)) return true;
  const auto cell_of = [&](GridPlace p) { return grid.index_of(static_cast<int>(p.column), static_cast<int>(p.row)); };
  const auto is_clear = [&](int cell) {
    return (grid.flags[static_cast<unsigned>(cell)] & GridData::kBlocksSight) == 0;
  };
  if (!is_clear(cell_of(from))) return cell_of(from) == cell_of(to);
  return follow_line(
      grid, from, to, [&](int cell, const Crossings&) { return is_clear(cell); },
      [&](int one, int other) { return is_clear(one) || is_clear(other); });
}

std::optional<double> mean_cost_along(const GridData& grid, GridPlace from, GridPlace to) {
  DANDORI_ASSERT(grid.is_walkable(from) && grid.is_walkable(to));
  double cost = grid.costs[grid.cell_of(from)];
  double mean = cost;
  const auto enter = [&](int cell, const Crossings& crossings) {
    if (grid.costs[cell] != cost) {
      // As if the new cost held to the end, until the next change.
      mean += (grid.costs[cell] - cost) * (1 - crossings.fraction());
      cost = grid.costs[cell];
    }
    return grid.is_walkable(cell);
  };
  const auto pass_corner = [&](int one, int other) { return grid.is_walkable(one) && grid.is_walkable(other); };
  if (!follow_line(grid, from, to, enter, pass_corner)) return std::nullopt;
  return std::max(mean, 1.0);
}

}  // namespace dandori::detail
