// A Grid's cells, and places measured in them.
//
// The cells lie row by row within a border of water, one cell wide, so that looking at a neighbour needs no check.
// Columns and rows here count that border: the host's first cell is at (1, 1).
#pragma once

#include <optional>

#include "dandori/grid.hpp"
#include "space/geometry.hpp"
#include "support/buffer.hpp"

namespace dandori::detail {

// A place in the plane, in cells.
struct GridPlace {
  double column = 0;
  double row = 0;

  double distance_to(GridPlace other) const { return Vec3d{other.column - column, other.row - row, 0}.length(); }
};

// Where a grid's cells lie.
struct GridShape {
  // Of the plane's two axes, the one that is not x.
  float across(Vec3 place) const { return options.up == Up::Y ? place.z : place.y; }
  GridPlace locate(Vec3 place) const {
    return {(double{place.x} - options.origin.x) / options.cell_size + 1,
            (double{across(place)} - across(options.origin)) / options.cell_size + 1};
  }
  // With the height of `level`.
  Vec3 world_place(GridPlace place, Vec3 level) const {
    level.x = narrow_to_float(options.origin.x + (place.column - 1) * options.cell_size);
    (options.up == Up::Y ? level.z : level.y) =
        narrow_to_float(across(options.origin) + (place.row - 1) * options.cell_size);
    return level;
  }

  bool contains(GridPlace place) const {
    return place.column >= 1 && place.column < options.width + 1 && place.row >= 1 && place.row < options.height + 1;
  }
  // The nearest place that is no further out than the centres of the outermost cells.
  GridPlace within_border(GridPlace place) const {
    return {std::clamp(place.column, 1.5, options.width + 0.5), std::clamp(place.row, 1.5, options.height + 0.5)};
  }
  // Of the cell with that number, counted row by row without the border. At the origin's height.
  Vec3 center(int cell) const {
    const int row = cell / options.width;
    return world_place({cell - row * options.width + 1.5, row + 1.5}, options.origin);
  }

  GridOptions options;
};

Result<void> check_grid_options(const GridOptions& options);

struct GridData : GridShape {
  static constexpr std::uint8_t kBlocksWalking = 1;
  static constexpr std::uint8_t kBlocksSight = 2;

  explicit GridData(const GridOptions& given) : GridShape{given} {}
  GridData(const GridData&) = delete;
  GridData& operator=(const GridData&) = delete;
  ~GridData() {
    flags.release(options.allocator);
    costs.release(options.allocator);
  }

  int stride() const { return options.width + 2; }
  int index_of(int column, int row) const { return row * stride() + column; }
  bool is_walkable(int cell) const { return (flags[cell] & kBlocksWalking) == 0; }

  int cell_of(GridPlace place) const {
    DANDORI_ASSERT(contains(place));
    return index_of(static_cast<int>(place.column), static_cast<int>(place.row));
  }
  bool is_walkable(GridPlace place) const { return contains(place) && is_walkable(cell_of(place)); }
  GridPlace center_of(int cell) const {
    const int row = cell / stride();
    return {cell - row * stride() + 0.5, row + 0.5};
  }

  Buffer<std::uint8_t> flags;
  Buffer<float> costs;
  int walkable_cells = 0;
  std::uint32_t id = 0;  // so that a scratch can tell it from an earlier Grid at the same address
  std::uint64_t revision = 0;
  std::uint64_t walls_revision = 0;  // goes up only with a change to what is walkable
};

}  // namespace dandori::detail
