// Finding the cheapest way from cell to cell of a Grid, by A*.
//
// A step goes to one of eight neighbours, and to a diagonal one only if both cells beside it are walkable. It costs its
// length times the mean of its two cells' costs. Each thread has a GridSearch of its own, so the Grid is only read.
#pragma once

#include <span>

#include "space/grid_data.hpp"

namespace dandori::detail {

class GridSearch {
 public:
  // What a step to the side costs on plain floor. Whole numbers keep ways of equal cost equal.
  static constexpr std::int64_t kStraightStep = 65536;
  static constexpr std::int64_t kDiagonalStep = 92682;

  // Null if there is no memory.
  static GridSearch* make(const GridData& grid);
  static void drop(GridSearch* search);

  explicit GridSearch(const Allocator& allocator) : allocator_(allocator) {}
  GridSearch(const GridSearch&) = delete;
  GridSearch& operator=(const GridSearch&) = delete;
  ~GridSearch();

  // Whether there is a way between two walkable cells. It takes no search, but the first call after a wall has changed
  // goes over the whole Grid once.
  bool connects(const GridData& grid, int from, int to);
  // The cells of a cheapest way between two that are connected, with both ends. The caller may write over them.
  std::span<int> find(const GridData& grid, int from, int to);
  // From a cell of that way to its end.
  std::int64_t cost_left(int cell) const { return nodes_[cell].cost; }

  // Of the latest `find`.
  std::uint32_t expansions() const { return expansions_; }

  // A query often asks for one length twice in a row, in a `where` and in a `score`.
  struct Length {
    Vec3 from;
    Vec3 to;
    std::uint32_t grid_id = 0;
    std::uint64_t revision = 0;
    float length = 0;
    std::uint64_t work = 0;
  } latest;

 private:
  // A node from an earlier search counts as not yet seen, so nothing needs clearing.
  struct Node {
    std::int64_t cost = 0;
    std::uint32_t search = 0;
    std::uint32_t slot = 0;  // in `open_`, while it is there
  };
  struct Open {
    std::int64_t estimate;
    std::uint32_t remaining;  // of the estimate, to prefer the cell that is nearer to the end
    int cell;

    bool before(const Open& other) const {
      return estimate != other.estimate ? estimate < other.estimate : remaining < other.remaining;
    }
  };

  bool fit(const GridData& grid);
  void label_regions(const GridData& grid);
  void expand(const GridData& grid, int cell, int end_column, int end_row);
  void sift_up(std::uint32_t slot, const Open& entry);
  int take_best();

  Allocator allocator_;
  Buffer<int> regions_;  // of each walkable cell: the first cell that it is connected to
  Buffer<Node> nodes_;
  Buffer<int> parents_;
  Buffer<Open> open_;  // a binary heap
  Buffer<int> way_;
  std::uint32_t search_ = 0;
  std::uint32_t expansions_ = 0;
  std::uint32_t grid_id_ = 0;
  std::optional<std::uint64_t> labelled_at_;  // the Grid's `walls_revision`
};

}  // namespace dandori::detail
