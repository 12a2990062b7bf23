#include "space/grid_search.hpp"

namespace dandori::detail {

GridSearch* GridSearch::make(const GridData& grid) {
  auto* search = create<GridSearch>(grid.options.allocator, grid.options.allocator);
  if (search == nullptr || search->fit(grid)) return search;
  drop(search);
  return nullptr;
}

void GridSearch::drop(GridSearch* search) {
  if (search != nullptr) destroy(search->allocator_, search);
}

GridSearch::~GridSearch() {
  regions_.release(allocator_);
  nodes_.release(allocator_);
  parents_.release(allocator_);
  open_.release(allocator_);
  way_.release(allocator_);
}

// It takes all that the worst search could need, so that none allocates.
bool GridSearch::fit(const GridData& grid) {
  const std::uint32_t cells = grid.flags.size();
  if (!regions_.reserve(allocator_, cells) || !nodes_.reserve(allocator_, cells) ||
      !parents_.reserve(allocator_, cells) || !open_.reserve(allocator_, cells) || !way_.reserve(allocator_, cells)) {
    return false;
  }
  regions_.resize(cells);
  nodes_.resize(cells);
  parents_.resize(cells);
  std::uninitialized_fill(nodes_.begin(), nodes_.end(), Node{});
  grid_id_ = grid.id;
  labelled_at_.reset();
  return true;
}

// Union-find, row by row. No step cuts a corner, so cells that are connected are so through their sides.
void GridSearch::label_regions(const GridData& grid) {
  const auto root_of = [&](int cell) {
    while (regions_[cell] != cell) cell = regions_[cell] = regions_[regions_[cell]];
    return cell;
  };
  const int stride = grid.stride();
  const auto cells = static_cast<int>(regions_.size());
  for (int cell = 0; cell < cells; ++cell) {
    regions_[cell] = cell;
    if (!grid.is_walkable(cell)) continue;
    const bool joins_left = grid.is_walkable(cell - 1);
    if (joins_left) regions_[cell] = regions_[cell - 1];
    if (!grid.is_walkable(cell - stride) || (joins_left && grid.is_walkable(cell - stride - 1))) continue;
    const int own = root_of(cell);
    const int above = root_of(cell - stride);
    regions_[std::max(own, above)] = std::min(own, above);
  }
  // Each cell names an earlier one, which by then names its root.
  for (int& region : regions_) region = regions_[region];
  labelled_at_ = grid.walls_revision;
}

bool GridSearch::connects(const GridData& grid, int from, int to) {
  DANDORI_ASSERT(grid.is_walkable(from) && grid.is_walkable(to));
  if (grid_id_ != grid.id && !fit(grid)) return false;
  if (labelled_at_ != grid.walls_revision) label_regions(grid);
  return regions_[from] == regions_[to];
}

// It searches from the end back, so that the parents lead forwards.
std::span<int> GridSearch::find(const GridData& grid, int from, int to) {
  DANDORI_ASSERT(grid_id_ == grid.id && regions_[from] == regions_[to]);
  if (++search_ == 0) {
    std::fill(nodes_.begin(), nodes_.end(), Node{});
    search_ = 1;
  }
  nodes_[to] = {.cost = 0, .search = search_};
  open_.resize(0);
  const int column = from % grid.stride();
  const int row = from / grid.stride();
  expansions_ = 0;
  for (int cell = to; cell != from; cell = take_best(), ++expansions_) expand(grid, cell, column, row);

  way_.resize(0);
  for (int cell = from;; cell = parents_[cell]) {
    way_.resize(way_.size() + 1);
    way_.end()[-1] = cell;
    if (cell == to) return way_.span();
  }
}

void GridSearch::expand(const GridData& grid, int cell, int end_column, int end_row) {
  const int stride = grid.stride();
  const int columns_off = cell % stride - end_column;
  const int rows_off = cell / stride - end_row;
  const std::int64_t cost_here = nodes_[cell].cost;
  const double terrain_here = grid.costs[cell];
  // Returns whether the neighbour is walkable.
  const auto relax = [&](int right, int down, std::int64_t length) {
    const int next = cell + down * stride + right;
    if (!grid.is_walkable(next)) return false;
    const std::int64_t cost =
        cost_here + static_cast<std::int64_t>((terrain_here + grid.costs[next]) * (static_cast<double>(length) / 2));
    Node& node = nodes_[next];
    // The estimate is consistent, so a cell that has left the heap is never bettered.
    if (node.search == search_ && node.cost <= cost) return true;
    if (node.search != search_) {
      node.search = search_;
      node.slot = open_.size();
      open_.resize(open_.size() + 1);
    }
    node.cost = cost;
    parents_[next] = cell;
    const int wide = std::abs(columns_off + right);
    const int high = std::abs(rows_off + down);
    const std::int64_t remaining =
        kStraightStep * std::max(wide, high) + (kDiagonalStep - kStraightStep) * std::min(wide, high);
    sift_up(node.slot, {cost + remaining, static_cast<std::uint32_t>(remaining), next});
    return true;
  };
  const bool west = relax(-1, 0, kStraightStep);
  const bool east = relax(1, 0, kStraightStep);
  for (const int down : {-1, 1}) {
    if (!relax(0, down, kStraightStep)) continue;
    if (west) relax(-1, down, kDiagonalStep);
    if (east) relax(1, down, kDiagonalStep);
  }
}

// The heap is our own, since the standard library's has no way to lower a key, and orders ties as each maker likes.
void GridSearch::sift_up(std::uint32_t slot, const Open& entry) {
  while (slot != 0 && entry.before(open_[(slot - 1) / 2])) {
    open_[slot] = open_[(slot - 1) / 2];
    nodes_[open_[slot].cell].slot = slot;
    slot = (slot - 1) / 2;
  }
  open_[slot] = entry;
  nodes_[entry.cell].slot = slot;
}

int GridSearch::take_best() {
  const int best = open_[0].cell;
  const Open last = open_.end()[-1];
  const std::uint32_t size = open_.size() - 1;
  std::uint32_t slot = 0;
  for (std::uint32_t child = 1; child < size; slot = child, child = 2 * child + 1) {
    if (child + 1 < size && open_[child + 1].before(open_[child])) ++child;
    open_[slot] = open_[child];
    nodes_[open_[slot].cell].slot = slot;
  }
  sift_up(slot, last);
  open_.resize(size);
  return best;
}

}  // namespace dandori::detail
