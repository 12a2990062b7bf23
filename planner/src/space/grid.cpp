#include "dandori/grid.hpp"

#include <atomic>

#include "dandori/vectors.hpp"
#include "space/grid_ground.hpp"
#include "space/grid_lines.hpp"
#include "space/grid_path.hpp"
#include "support/text.hpp"

namespace dandori {
namespace detail {
namespace {

constexpr int kGridSide = 1 << 15;
constexpr int kGridCells = 1 << 24;
constexpr float kMostTerrainCost = 1e6F;
// In cells from the world's origin. Up to here a float is good to 1/64 of a cell.
constexpr double kGridReach = 1 << 18;

bool fill_grid(GridData& grid) {
  const GridOptions& options = grid.options;
  const int cells = grid.index_of(0, options.height + 2);
  if (!grid.flags.reserve(options.allocator, cells) || !grid.costs.reserve(options.allocator, cells)) return false;
  grid.flags.resize(cells);
  grid.costs.resize(cells);
  std::fill(grid.costs.begin(), grid.costs.end(), 1.0F);
  std::fill(grid.flags.begin(), grid.flags.end(), GridData::kBlocksWalking);
  for (int row = 1; row <= options.height; ++row)
    std::fill_n(&grid.flags[grid.index_of(1, row)], options.width, std::uint8_t{0});
  grid.walkable_cells = options.width * options.height;
  static std::atomic<std::uint32_t> grids_made;
  grid.id = grids_made.fetch_add(1, std::memory_order_relaxed) + 1;
  return true;
}

std::optional<int> host_cell_index(const GridData& grid, Grid::Cell cell) {
  if (cell.column < 0 || cell.column >= grid.options.width || cell.row < 0 || cell.row >= grid.options.height)
    return std::nullopt;
  return grid.index_of(cell.column + 1, cell.row + 1);
}

// Looks in growing squares about the Grid's nearest cell. Of equals, the first by row and column wins.
int nearest_walkable_cell(const GridData& grid, GridPlace place) {
  const int width = grid.options.width;
  const int height = grid.options.height;
  const GridPlace inside = grid.within_border(place);
  const auto middle_column = static_cast<int>(inside.column);
  const auto middle_row = static_cast<int>(inside.row);
  // The square of the distance, less that to `inside`, which would swamp it for a place that is far off.
  std::pair<double, int> best = {std::numeric_limits<double>::infinity(), 0};
  const auto consider = [&](int column, int row) {
    const int cell = grid.index_of(column, row);
    if (!grid.is_walkable(cell)) return;
    const double right = column + 0.5 - inside.column;
    const double down = row + 0.5 - inside.row;
    const double excess =
        right * (right + 2 * (inside.column - place.column)) + down * (down + 2 * (inside.row - place.row));
    best = std::min(best, {excess, cell});
  };
  consider(middle_column, middle_row);
  for (int ring = 1; ring < std::max(width, height) && (ring - 0.5) * (ring - 0.5) <= best.first; ++ring) {
    for (const int side : {-ring, ring}) {
      if (const int row = middle_row + side; row >= 1 && row <= height) {
        for (int column = std::max(middle_column - ring, 1); column <= std::min(middle_column + ring, width); ++column)
          consider(column, row);
      }
      if (const int column = middle_column + side; column >= 1 && column <= width) {
        for (int row = std::max(middle_row - ring + 1, 1); row <= std::min(middle_row + ring - 1, height); ++row)
          consider(column, row);
      }
    }
  }
  DANDORI_ASSERT(grid.is_walkable(best.second));
  return best.second;
}

// These five are a Ground's functions. They are called in the host's floating-point mode.

const GridData& grid_of(void* user) { return *static_cast<const GridData*>(user); }

bool grid_walkable(void* user, void*, Vec3 place) {
  const StandardFloatMode mode;
  return grid_of(user).is_walkable(grid_of(user).locate(pinned(place)));
}

Vec3 grid_nearest_walkable(void* user, void*, Vec3 place) {
  const StandardFloatMode mode;
  const GridData& grid = grid_of(user);
  const GridPlace located = grid.locate(pinned(place));
  if (!is_finite(place) || grid.walkable_cells == 0 || grid.is_walkable(located)) return place;
  return pinned(grid.world_place(grid.center_of(nearest_walkable_cell(grid, located)), place));
}

bool grid_clear_line(void* user, void*, Vec3 from, Vec3 to) {
  const StandardFloatMode mode;
  const GridData& grid = grid_of(user);
  return is_finite(from) && is_finite(to) && is_in_sight(grid, grid.locate(pinned(from)), grid.locate(pinned(to)));
}

bool grid_reachable(void* user, void* scratch, Vec3 from, Vec3 to) {
  const StandardFloatMode mode;
  const GridData& grid = grid_of(user);
  return has_grid_path(grid, *static_cast<GridSearch*>(scratch), grid.locate(pinned(from)), grid.locate(pinned(to)));
}

float grid_path_length(void* user, void* scratch, Vec3 from, Vec3 to) {
  const StandardFloatMode mode;
  const GridData& grid = grid_of(user);
  GridSearch& search = *static_cast<GridSearch*>(scratch);
  GridSearch::Length& latest = search.latest;
  from = pinned(from);
  to = pinned(to);
  if (latest.from == from && latest.to == to && latest.grid_id == grid.id && latest.revision == grid.revision)
    return latest.length;
  const GridPlace start = grid.locate(from);
  const GridPlace end = grid.locate(to);
  const std::optional<GridPath> path = find_grid_path(grid, search, start, end);
  latest = {from,          to, grid.id,
            grid.revision, -1, is_finite(from) && is_finite(to) ? 2 * work_of_line(grid, start, end) : 0};
  if (!path) return -1;
  // With the very roundings of the language's `distance`.
  const float direct = distance({from.x, grid.across(from), 0}, {to.x, grid.across(to), 0});
  latest.length =
      path->is_plain ? direct : pinned(std::max(direct, narrow_to_float(path->cost * grid.options.cell_size)));
  latest.work += path->work;
  return latest.length;
}

}  // namespace

const GridData* grid_for_lines(const Ground& ground) {
  return ground.clear_line == grid_clear_line ? &grid_of(ground.user) : nullptr;
}

std::uint64_t work_of_latest_path(const Ground& ground, void* scratch) {
  return ground.path_length == grid_path_length ? static_cast<const GridSearch*>(scratch)->latest.work : 0;
}

// It has looked at a square that reaches that far, and a unit is about four cells.
std::uint64_t work_of_nearest(const Ground& ground, Vec3 place, Vec3 nearest) {
  if (ground.nearest_walkable != grid_nearest_walkable || place == nearest) return 0;
  const GridData& grid = grid_of(ground.user);
  const double cells = grid.within_border(grid.locate(place)).distance_to(grid.locate(nearest));
  return static_cast<std::uint64_t>(std::min(cells * cells, grid.flags.size() / 4.0));
}

Result<void> check_grid_options(const GridOptions& options) {
  if (options.width < 1 || options.height < 1) {
    return error_of(Code::WrongType,
                    {"a grid needs at least one cell each way, not {} by {}", options.width, options.height});
  }
  if (options.width > kGridSide || options.height > kGridSide || options.width * options.height > kGridCells) {
    return error_of(Code::TooLarge, {"a grid of {} by {} is too large: the limits are {} cells a side and {} in all",
                                     options.width, options.height, kGridSide, kGridCells});
  }
  const float cell_size = pinned(options.cell_size);
  if (!is_finite(cell_size) || cell_size <= 0)
    return error_of(Code::WrongType, {"a grid's cell size has to be finite and above 0"});
  if (!is_finite(options.origin)) return error_of(Code::WrongType, {"a grid's origin has to be finite"});
  const auto fits = [&](double origin, int cells) {
    const double extent = std::max(std::abs(origin), std::abs(origin + double{cell_size} * cells));
    return extent <= std::min(kGridReach * cell_size, kLargestFloat);
  };
  if (!fits(options.origin.x, options.width) ||
      !fits(options.up == Up::Y ? options.origin.z : options.origin.y, options.height)) {
    return error_of(Code::TooLarge, {"the grid lies too far out for floats to tell places in its cells apart"});
  }
  return {};
}

}  // namespace detail

using detail::GridData;
using detail::GridSearch;

Grid::Scratch::Scratch(Scratch&& other) noexcept : search_(std::exchange(other.search_, nullptr)) {}

Grid::Scratch& Grid::Scratch::operator=(Scratch&& other) noexcept {
  std::swap(search_, other.search_);
  return *this;
}

Grid::Scratch::~Scratch() { GridSearch::drop(search_); }

Result<Grid> Grid::create(const GridOptions& options) {
  const detail::StandardFloatMode mode;
  if (const auto checked = detail::check_grid_options(options); !checked) return checked.error();
  Grid grid(detail::create<GridData>(options.allocator, options));
  if (grid.data_ == nullptr || !detail::fill_grid(*grid.data_)) return detail::error_of(Code::OutOfMemory);
  return grid;
}

Grid::Grid(Grid&& other) noexcept : data_(std::exchange(other.data_, nullptr)) {}

Grid& Grid::operator=(Grid&& other) noexcept {
  std::swap(data_, other.data_);
  return *this;
}

Grid::~Grid() {
  if (data_ != nullptr) detail::destroy(data_->options.allocator, data_);
}

Ground Grid::ground() const {
  return {.user = data_,
          .walkable = detail::grid_walkable,
          .nearest_walkable = detail::grid_nearest_walkable,
          .clear_line = detail::grid_clear_line,
          .reachable = detail::grid_reachable,
          .path_length = detail::grid_path_length,
          .make_scratch = [](void* user) -> void* { return GridSearch::make(detail::grid_of(user)); },
          .free_scratch = [](void* scratch) { GridSearch::drop(static_cast<GridSearch*>(scratch)); }};
}

const GridOptions& Grid::options() const { return data_->options; }

std::uint64_t Grid::revision() const { return data_->revision; }

Code Grid::set(Cell cell, Terrain terrain) {
  const std::optional<int> index = detail::host_cell_index(*data_, cell);
  if (!index) return Code::NotFound;
  if (!detail::is_finite(terrain.cost) || terrain.cost < 1 || terrain.cost > detail::kMostTerrainCost)
    return Code::WrongType;
  const Terrain before = this->terrain(cell);
  if (terrain == before) return Code::Ok;
  ++data_->revision;
  if (terrain.walkable != before.walkable) {
    ++data_->walls_revision;
    data_->walkable_cells += terrain.walkable ? 1 : -1;
  }
  data_->flags[*index] = static_cast<std::uint8_t>((terrain.walkable ? 0 : GridData::kBlocksWalking) |
                                                   (terrain.blocks_sight ? GridData::kBlocksSight : 0));
  data_->costs[*index] = terrain.cost;
  return Code::Ok;
}

Terrain Grid::terrain(Cell cell) const {
  const std::optional<int> index = detail::host_cell_index(*data_, cell);
  if (!index) return Terrain::water();
  return {.walkable = data_->is_walkable(*index),
          .blocks_sight = (data_->flags[*index] & GridData::kBlocksSight) != 0,
          .cost = data_->costs[*index]};
}

std::optional<Grid::Cell> Grid::cell_at(Vec3 place) const {
  const detail::StandardFloatMode mode;
  const detail::GridPlace located = data_->locate(detail::pinned(place));
  if (!data_->contains(located)) return std::nullopt;
  return Cell{static_cast<int>(located.column) - 1, static_cast<int>(located.row) - 1};
}

Vec3 Grid::center(Cell cell) const {
  const detail::StandardFloatMode mode;
  return detail::pinned(data_->world_place({cell.column + 1.5, cell.row + 1.5}, data_->options.origin));
}

bool Grid::walkable(Vec3 place) const { return detail::grid_walkable(data_, nullptr, place); }

Vec3 Grid::nearest_walkable(Vec3 place) const { return detail::grid_nearest_walkable(data_, nullptr, place); }

bool Grid::clear_line(Vec3 from, Vec3 to) const { return detail::grid_clear_line(data_, nullptr, from, to); }

Result<Grid::Scratch> Grid::make_scratch() const {
  GridSearch* search = GridSearch::make(*data_);
  if (search == nullptr) return detail::error_of(Code::OutOfMemory);
  return Scratch(search);
}

bool Grid::reachable(Scratch& scratch, Vec3 from, Vec3 to) const {
  return detail::grid_reachable(data_, scratch.search_, from, to);
}

float Grid::path_length(Scratch& scratch, Vec3 from, Vec3 to) const {
  return detail::grid_path_length(data_, scratch.search_, from, to);
}

std::size_t Grid::path(Scratch& scratch, Vec3 from, Vec3 to, std::span<Vec3> corners) const {
  const detail::StandardFloatMode mode;
  const std::optional<detail::GridPath> found = detail::find_grid_path(
      *data_, *scratch.search_, data_->locate(detail::pinned(from)), data_->locate(detail::pinned(to)));
  if (!found) return 0;
  const std::size_t count = found->turns.size() + 1;
  for (std::size_t i = 0; i < std::min(count, corners.size()); ++i)
    corners[i] = i + 1 == count ? to : data_->world_place(data_->center_of(found->turns[i]), from);
  return count;
}

}  // namespace dandori
