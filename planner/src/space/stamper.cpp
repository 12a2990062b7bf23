#include "space/stamper.hpp"

namespace dandori::detail {
namespace {

constexpr std::uint32_t kStraightStep = 70;
constexpr std::uint32_t kDiagonalStep = 99;
constexpr std::uint32_t kUnseenMark = ~std::uint32_t{0};
constexpr std::uint32_t kSettledMark = 0;
// In cells from its middle. The formula is not sliced, so a wider stamp takes the flood.
constexpr int kWidestFormula = 64;
constexpr std::uint32_t kWorkOfFloodedCell = 8;

float influence(float distance, float reach, float strength) {
  return std::max(reach - distance, 0.0F) / reach * strength;
}

// The shortest way takes as many diagonal steps as it can.
void stamp_open_ground(const CellGrid& grid, Grid::Cell middle, Grid::Cell least, Grid::Cell most, float reach,
                       float strength, float* sums) {
  const int columns = most.column - least.column + 1;
  float offsets[2 * kWidestFormula + 1];
  for (int i = 0; i < columns; ++i) offsets[i] = static_cast<float>(std::abs(least.column + i - middle.column));
  for (int row = least.row; row <= most.row; ++row) {
    const auto down = static_cast<float>(std::abs(row - middle.row));
    float* line = sums + grid.index_of(least.column, row);
    for (int i = 0; i < columns; ++i) {
      const float distance =
          kStraightStep * std::max(offsets[i], down) + (kDiagonalStep - kStraightStep) * std::min(offsets[i], down);
      line[i] += influence(distance, reach, strength);
    }
  }
}

// A whole distance is within reach if it is below this. No grid has a way of that length.
std::uint32_t bound_of_reach(float reach) { return static_cast<std::uint32_t>(std::ceil(std::min(reach, 2e9F))); }

}  // namespace

bool Stamper::reserve(const Allocator& allocator, std::size_t cells) {
  return marks_.reserve(allocator, cells) && straight_.cells.reserve(allocator, cells) &&
         diagonal_.cells.reserve(allocator, cells);
}

void Stamper::release(const Allocator& allocator) {
  for (Buffer<std::uint32_t>* words : {&marks_, &straight_.cells, &diagonal_.cells}) words->release(allocator);
}

void Stamper::resize(std::size_t cells) {
  DANDORI_ASSERT(straight_.tail == 0);
  for (Buffer<std::uint32_t>* words : {&marks_, &straight_.cells, &diagonal_.cells}) words->resize(cells);
  std::ranges::fill(marks_, kUnseenMark);
}

void Stamper::drop() {
  for (Queue* queue : {&straight_, &diagonal_}) {
    for (const std::uint32_t cell : queue->cells.span().first(queue->tail)) marks_[cell] = kUnseenMark;
    queue->head = queue->tail = 0;
  }
}

bool Stamper::add(const CellGrid& grid, const Imprint& imprint, float* sums, WorkMeter& work) {
  if (work.is_spent()) return false;
  const float reach =
      std::max(narrow_to_float(double{imprint.radius} * kStraightStep / grid.shape().options.cell_size), 1.0F);
  if (straight_.tail == 0) {
    const auto half = static_cast<int>((bound_of_reach(reach) - 1) / kStraightStep);
    const Grid::Cell middle = {static_cast<int>(imprint.cell) % grid.width(),
                               static_cast<int>(imprint.cell) / grid.width()};
    const Grid::Cell least = {std::max(middle.column - half, 0), std::max(middle.row - half, 0)};
    const Grid::Cell most = {std::min(middle.column + half, grid.width() - 1),
                             std::min(middle.row + half, grid.height() - 1)};
    if (half <= kWidestFormula && grid.is_open(least, most)) {
      stamp_open_ground(grid, middle, least, most, reach, imprint.strength, sums);
      work.done += static_cast<std::uint32_t>((most.column - least.column + 1) * (most.row - least.row + 1));
      return true;
    }
    straight_.cells[straight_.tail++] = imprint.cell;
    marks_[imprint.cell] = 1;
  }
  if (!flood(grid, reach, imprint.strength, sums, work)) return false;
  drop();
  return true;
}

bool Stamper::flood(const CellGrid& grid, float reach, float strength, float* sums, WorkMeter& work) {
  const std::uint32_t bound = bound_of_reach(reach);
  const std::array<std::uint32_t, 8> steps = grid.steps();
  const std::uint8_t* const links = grid.links();
  std::uint32_t* const marks = marks_.begin();
  // Copies, which the compiler knows that no write to a cell changes.
  Queue straight = straight_;
  Queue diagonal = diagonal_;
  const auto next_mark = [&](const Queue& queue) {
    return queue.head == queue.tail ? kUnseenMark : marks[queue.cells[queue.head]];
  };
  bool is_done = false;
  for (;;) {
    const std::uint32_t straight_mark = next_mark(straight);
    const std::uint32_t diagonal_mark = next_mark(diagonal);
    const std::uint32_t mark = std::min(straight_mark, diagonal_mark);
    is_done = mark == kUnseenMark;
    if (is_done || work.is_spent()) break;
    const std::uint32_t cell =
        straight_mark == mark ? straight.cells[straight.head++] : diagonal.cells[diagonal.head++];
    if (mark == kSettledMark) continue;
    marks[cell] = kSettledMark;
    sums[cell] += influence(static_cast<float>(mark - 1), reach, strength);
    work.done += kWorkOfFloodedCell;
    const unsigned linked = links[cell];
    const auto step_on = [&](Queue& queue, std::size_t first_direction, std::uint32_t further) {
      if (further > bound) return;
      for (std::size_t direction = first_direction; direction < first_direction + CellGrid::kSides; ++direction) {
        const std::uint32_t other = cell + steps[direction];
        if ((linked >> direction & 1U) == 0 || marks[other] <= further) continue;
        marks[other] = further;
        queue.cells[queue.tail++] = other;
      }
    };
    step_on(straight, 0, mark + kStraightStep);
    step_on(diagonal, CellGrid::kSides, mark + kDiagonalStep);
  }
  straight_ = straight;
  diagonal_ = diagonal;
  return is_done;
}

}  // namespace dandori::detail
