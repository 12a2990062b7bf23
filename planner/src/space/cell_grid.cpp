#include "space/cell_grid.hpp"

#include <cstring>

namespace dandori::detail {

bool CellGrid::reserve(const Allocator& allocator, std::size_t cells) {
  return barriers_.reserve(allocator, cells) && links_.reserve(allocator, cells) &&
         obstructed_.reserve(allocator, cells);
}

void CellGrid::release(const Allocator& allocator) {
  for (Buffer<std::uint8_t>* bytes : {&barriers_, &links_, &obstructed_}) bytes->release(allocator);
}

bool CellGrid::has_cells_of(const GridOptions& options) const {
  const GridOptions& own = shape_.options;
  return own.width == options.width && own.height == options.height && own.cell_size == options.cell_size &&
         own.up == options.up && own.origin.x == options.origin.x &&
         shape_.across(own.origin) == shape_.across(options.origin);
}

bool CellGrid::reshape(const GridOptions& options) {
  const bool is_same = has_cells_of(options);
  shape_.options = options;
  if (is_same) return false;
  for (Buffer<std::uint8_t>* bytes : {&barriers_, &links_, &obstructed_}) bytes->resize(index_of(0, height()));
  std::ranges::fill(barriers_, kWall);
  std::ranges::fill(links_, std::uint8_t{0});
  std::ranges::fill(obstructed_, std::uint8_t{1});
  return true;
}

void CellGrid::link_row(int row) {
  const auto joins = [&](int column, int at_row, std::uint8_t cut) {
    return is_walkable(column, at_row) && (barriers_[index_of(column, at_row)] & cut) == 0 &&
           (cut == kCutRight ? is_walkable(column + 1, at_row) : is_walkable(column, at_row + 1));
  };
  // No corner is cut: a diagonal needs all four sides of its square.
  const auto is_square = [&](int column, int top) {
    return joins(column, top, kCutRight) && joins(column, top + 1, kCutRight) && joins(column, top, kCutDown) &&
           joins(column + 1, top, kCutDown);
  };
  bool left = false;
  bool left_down = false;
  bool left_up = false;
  for (int column = 0; column < width(); ++column) {
    const bool right = joins(column, row, kCutRight);
    const bool down = joins(column, row, kCutDown);
    const bool up = joins(column, row - 1, kCutDown);
    const bool right_down = is_square(column, row);
    const bool right_up = is_square(column, row - 1);
    unsigned links = 0;
    for (const bool link : {left_up, right_up, left_down, right_down, up, down, left, right})
      links = links << 1 | (link ? 1U : 0U);
    const std::uint32_t cell = index_of(column, row);
    links_[cell] = static_cast<std::uint8_t>(links);
    const bool is_clear = !is_wall(cell) && (left || column == 0) && (right || column + 1 == width()) &&
                          (up || row == 0) && (down || row + 1 == height());
    obstructed_[cell] = is_clear ? 0 : 1;
    left = right;
    left_down = right_down;
    left_up = right_up;
  }
}

bool CellGrid::is_open(Grid::Cell least, Grid::Cell most) const {
  const std::size_t columns = static_cast<std::size_t>(most.column - least.column) + 1;
  for (int row = least.row; row <= most.row; ++row) {
    if (std::memchr(&obstructed_[index_of(least.column, row)], 1, columns) != nullptr) return false;
  }
  return true;
}

std::uint32_t CellGrid::cell_at(Vec3 place) const {
  // Its columns and rows count from 1.
  const GridPlace located = shape_.locate(place);
  if (!(located.column >= 0 && located.column < width() + 2 && located.row >= 0 && located.row < height() + 2))
    return kNowhere;
  const int own_column = static_cast<int>(located.column) - 1;
  const int own_row = static_cast<int>(located.row) - 1;
  if (is_walkable(own_column, own_row)) return index_of(own_column, own_row);
  std::pair<double, std::uint32_t> nearest = {std::numeric_limits<double>::infinity(), kNowhere};
  for (int row = own_row - 1; row <= own_row + 1; ++row) {
    for (int column = own_column - 1; column <= own_column + 1; ++column) {
      if (is_walkable(column, row))
        nearest = std::min(nearest, {located.distance_to({column + 1.5, row + 1.5}), index_of(column, row)});
    }
  }
  return nearest.second;
}

}  // namespace dandori::detail
