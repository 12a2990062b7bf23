// A CellGrid is the layout of the layers that are read by place: square cells, row by row, each linked to those of its
// eight neighbours that one can step to.
//
// It keeps its own copy of the walls, so that they stand still while an update is under way.
#pragma once

#include <array>

#include "space/grid_data.hpp"

namespace dandori::detail {

// Its owner passes the allocator in, and must call `release`.
class CellGrid {
 public:
  // A cell's barriers, from which the links follow. A cut parts it from the next cell in its row, or in its column.
  static constexpr std::uint8_t kWall = 1;
  static constexpr std::uint8_t kCutRight = 2;
  static constexpr std::uint8_t kCutDown = 4;
  static constexpr std::uint8_t kAllBarriers = 7;
  static constexpr std::uint32_t kNowhere = ~std::uint32_t{0};
  // A cell's links have a bit for each direction. So many are straight, and they come first.
  static constexpr std::size_t kSides = 4;

  // False if there is no memory.
  bool reserve(const Allocator& allocator, std::size_t cells);
  void release(const Allocator& allocator);
  // Within what is reserved. Returns true if its cells lie elsewhere now, and they are then all walls.
  bool reshape(const GridOptions& options);
  bool has_cells_of(const GridOptions& options) const;
  // Takes each cell's from `barriers_at(column, row)`. Only rows beside a change are linked again.
  template <class BarriersAt>
  void set_barriers(BarriersAt barriers_at) {
    const int columns = width();
    int relink_until = -2;
    for (int row = 0; row <= height(); ++row) {
      if (row < height()) {
        std::uint8_t* kept = &barriers_[index_of(0, row)];
        std::uint8_t changes = 0;
        for (int column = 0; column < columns; ++column) {
          const std::uint8_t barriers = barriers_at(column, row);
          changes |= static_cast<std::uint8_t>(std::exchange(kept[column], barriers) ^ barriers);
        }
        if (changes != 0) relink_until = row + 1;
      }
      if (row > 0 && row - 1 <= relink_until) link_row(row - 1);
    }
  }

  const GridShape& shape() const { return shape_; }
  int width() const { return shape_.options.width; }
  int height() const { return shape_.options.height; }
  std::uint32_t size() const { return barriers_.size(); }
  std::uint32_t index_of(int column, int row) const { return static_cast<std::uint32_t>(row * width() + column); }
  std::span<const std::uint8_t> barriers() const { return barriers_.span(); }
  bool is_wall(std::uint32_t cell) const { return (barriers_[cell] & kWall) != 0; }
  const std::uint8_t* links() const { return links_.begin(); }
  // What a step in each direction adds to a cell's index, which wraps round.
  std::array<std::uint32_t, 8> steps() const {
    const auto down = static_cast<std::uint32_t>(width());
    return {1, 0U - 1, down, 0U - down, down + 1, down - 1, 1 - down, 0U - down - 1};
  }
  // True if nothing stands between the cells of that rectangle. It may be false for a barrier on its edge.
  bool is_open(Grid::Cell least, Grid::Cell most) const;

  // A place in a wall or outside counts as the nearest walkable cell that touches its own, since a body that leans on a
  // wall may well stand there. kNowhere if there is none.
  std::uint32_t cell_at(Vec3 place) const;
  // At the origin's height.
  Vec3 center_of(std::uint32_t cell) const { return shape_.center(static_cast<int>(cell)); }

 private:
  friend class StateCopier;

  bool is_walkable(int column, int row) const {
    return column >= 0 && column < width() && row >= 0 && row < height() && !is_wall(index_of(column, row));
  }
  void link_row(int row);

  GridShape shape_;
  Buffer<std::uint8_t> barriers_;
  Buffer<std::uint8_t> links_;
  Buffer<std::uint8_t> obstructed_;  // 1 unless it is linked to each cell beside it that the grid has
};

}  // namespace dandori::detail
