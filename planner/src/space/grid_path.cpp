#include "space/grid_path.hpp"

#include "space/grid_lines.hpp"

namespace dandori::detail {
namespace {

// Of expanding one, or of pulling one straight.
constexpr std::uint64_t kWorkOfPathCell = 3;

// A path may pass a wall by a hair, so rounding can leave a body on it just inside. It must still find its way on.
std::optional<GridPlace> walkable_start(const GridData& grid, GridPlace place) {
  constexpr double kMargin = 1.0 / 32;
  for (const double down : {0.0, -kMargin, kMargin}) {
    for (const double right : {0.0, -kMargin, kMargin}) {
      const GridPlace moved = {place.column + right, place.row + down};
      if (grid.is_walkable(moved)) return moved;
    }
  }
  return std::nullopt;
}

// Leaves out cells of a way wherever a straight line costs no more. The way's ends stand for the two places.
class PathPuller {
 public:
  PathPuller(const GridData& grid, const GridSearch& search, std::span<int> way, GridPlace from, GridPlace to)
      : grid_(grid), search_(search), way_(way), first_(way.front()), last_(way.back()), from_(from), to_(to) {
    DANDORI_ASSERT(way.size() > 2);
    head_ = step_cost(first_, way[1]) - cell_cost(first_, way[1]);
    tail_ = step_cost(way.end()[-2], last_) - cell_cost(way.end()[-2], last_);
  }

  GridPath pull() {
    // The cells that are kept gather at the front, behind those that are still to be looked at.
    std::size_t kept = 1;
    for (std::size_t at = 0; at + 1 < way_.size();) {
      at = farthest_from(at);
      const int cell = way_[at];
      while (kept >= 2 && is_needless(way_[kept - 2], way_[kept - 1], cell)) --kept;
      way_[kept++] = cell;
    }
    GridPath path = {.turns = way_.subspan(1, kept - 2)};
    for (std::size_t i = 1; i < kept; ++i) path.cost += step_cost(way_[i - 1], way_[i]);
    return path;
  }

 private:
  // Costs that differ only by rounding count as equal, and then the straight line wins.
  static constexpr double kAllowance = 1 + 0x1p-14;

  GridPlace place_of(int cell) const { return cell == first_ ? from_ : cell == last_ ? to_ : grid_.center_of(cell); }

  std::optional<double> line_cost(int from, int to) const {
    const std::optional<double> mean = mean_cost_along(grid_, place_of(from), place_of(to));
    if (!mean) return std::nullopt;
    return *mean * place_of(from).distance_to(place_of(to));
  }

  // Of a line that is known to be free.
  double step_cost(int from, int to) const {
    const std::optional<double> cost = line_cost(from, to);
    DANDORI_ASSERT(cost.has_value());
    return cost.value_or(0);
  }

  // Along the way, from centre to centre.
  double cell_cost(int from, int to) const {
    return static_cast<double>(search_.cost_left(from) - search_.cost_left(to)) / GridSearch::kStraightStep;
  }

  bool beats(int from, int to, double other_cost) const {
    const std::optional<double> cost = line_cost(from, to);
    return cost && *cost <= other_cost * kAllowance;
  }

  bool is_needless(int before, int turn, int after) const {
    return beats(before, after, step_cost(before, turn) + step_cost(turn, after));
  }

  // By doubling and then halving, so that a long straight takes few lines.
  std::size_t farthest_from(std::size_t at) const {
    const auto is_shortcut = [&](std::size_t to) {
      return beats(way_[at], way_[to],
                   cell_cost(way_[at], way_[to]) + (at == 0 ? head_ : 0) + (way_[to] == last_ ? tail_ : 0));
    };
    std::size_t good = at + 1;
    std::size_t bad = way_.size();
    while (good + 1 < bad) {
      const std::size_t tried = bad == way_.size() ? std::min(2 * good - at, bad - 1) : (good + bad) / 2;
      (is_shortcut(tried) ? good : bad) = tried;
    }
    return good;
  }

  const GridData& grid_;
  const GridSearch& search_;
  std::span<int> way_;
  int first_;
  int last_;
  GridPlace from_;
  GridPlace to_;
  double head_;  // what starting at the place costs more than starting at its cell's centre
  double tail_;
};

}  // namespace

bool has_grid_path(const GridData& grid, GridSearch& search, GridPlace from, GridPlace to) {
  const std::optional<GridPlace> start = walkable_start(grid, from);
  return start && grid.is_walkable(to) && search.connects(grid, grid.cell_of(*start), grid.cell_of(to));
}

std::optional<GridPath> find_grid_path(const GridData& grid, GridSearch& search, GridPlace from, GridPlace to) {
  const std::optional<GridPlace> start = walkable_start(grid, from);
  if (!start || !grid.is_walkable(to)) return std::nullopt;
  const std::optional<double> mean = mean_cost_along(grid, *start, to);
  const GridPath straight = {.cost = mean.value_or(0) * start->distance_to(to), .is_plain = mean == 1.0};
  if (straight.is_plain) return straight;
  if (!search.connects(grid, grid.cell_of(*start), grid.cell_of(to))) return std::nullopt;

  const std::span<int> way = search.find(grid, grid.cell_of(*start), grid.cell_of(to));
  DANDORI_ASSERT(way.size() > 2 || mean.has_value());
  if (way.size() <= 2) return straight;
  const GridPath pulled = PathPuller(grid, search, way, *start, to).pull();
  GridPath best = mean && straight.cost <= pulled.cost ? straight : pulled;
  best.work = kWorkOfPathCell * (search.expansions() + way.size());
  return best;
}

}  // namespace dandori::detail
