// A ground of square cells with walls and terrain costs: for 2D games, scenarios and tests.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

#include "dandori/ground.hpp"
#include "dandori/result.hpp"

namespace dandori {

namespace detail {
struct GridData;
class GridSearch;
}  // namespace detail

// What a cell is made of.
struct Terrain {
  bool walkable = true;
  bool blocks_sight = false;
  float cost = 1;  // from 1 to a million: a step here counts as that many

  static constexpr Terrain floor(float cost = 1) { return {true, false, cost}; }
  static constexpr Terrain wall() { return {false, true, 1}; }
  static constexpr Terrain water() { return {false, false, 1}; }
  static constexpr Terrain bush(float cost = 1) { return {true, true, cost}; }
  constexpr bool operator==(const Terrain&) const = default;
};

struct GridOptions {
  int width = 0;   // cells along x. Each side has 1 to 32,768, and the whole up to 16,777,216.
  int height = 0;  // cells along z, or along y if z is up
  float cell_size = 1;
  Vec3 origin = {};  // the least corner of the first cell
  Up up = Up::Y;
  Allocator allocator = {};
};

// All its cells start as floor. Outside it nothing is walkable, and nothing blocks sight. Heights play no part.
// Threads may ask it together while none changes it, so change it between ticks.
class Grid {
 public:
  struct Cell {
    int column = 0;
    int row = 0;
    constexpr bool operator==(const Cell&) const = default;
  };

  // The memory for finding paths, of which each thread needs its own. It grows if it meets a larger Grid.
  class Scratch {
   public:
    Scratch(Scratch&& other) noexcept;
    Scratch& operator=(Scratch&& other) noexcept;
    ~Scratch();

   private:
    friend class Grid;
    explicit Scratch(detail::GridSearch* search) : search_(search) {}
    detail::GridSearch* search_;
  };

  static Result<Grid> create(const GridOptions& options);
  Grid(Grid&& other) noexcept;
  Grid& operator=(Grid&& other) noexcept;
  ~Grid();

  // For World::set_ground. It follows the Grid's changes, and lasts as long as the Grid, wherever that is moved.
  Ground ground() const;

  const GridOptions& options() const;
  int width() const { return options().width; }
  int height() const { return options().height; }
  // Goes up whenever a cell changes.
  std::uint64_t revision() const;

  // NotFound for a cell outside the Grid, and WrongType for a cost that is out of range.
  Code set(Cell cell, Terrain terrain);
  // Water outside the Grid.
  Terrain terrain(Cell cell) const;
  // A place on a border is in the cell with the greater number.
  std::optional<Cell> cell_at(Vec3 place) const;
  // At the origin's height.
  Vec3 center(Cell cell) const;

  bool walkable(Vec3 place) const;
  // The place itself if it is walkable or nothing is, and else the nearest walkable cell's centre, at the same height.
  Vec3 nearest_walkable(Vec3 place) const;
  // The same both ways. The cells of both ends count, unless they are one cell. A line may touch a corner, but does not
  // slip between two cells that meet at one.
  bool clear_line(Vec3 from, Vec3 to) const;

  Result<Scratch> make_scratch() const;
  bool reachable(Scratch& scratch, Vec3 from, Vec3 to) const;
  // The length in the plane of what `path` gives, with each stretch times its terrain's cost. -1 if there is no path.
  float path_length(Scratch& scratch, Vec3 from, Vec3 to) const;
  // The places to walk to in turn: not `from`, and last of all `to`. Returns how many there are, which is 0 if there is
  // no path, and writes as many of them as fit.
  std::size_t path(Scratch& scratch, Vec3 from, Vec3 to, std::span<Vec3> corners) const;

 private:
  friend struct detail::Access;
  explicit Grid(detail::GridData* data) : data_(data) {}
  detail::GridData* data_;
};

}  // namespace dandori
