// Which cells of a large table of timers run, and what is really left of them.
//
// The cells are inline words, as all timers are. Beside them lies a bitmap of those that are not 0, above that one of
// its words that are not 0, and so on up to a single word. `Variable::write` keeps them.
#pragma once

#include <bit>
#include <cstring>

#include "module/limits.hpp"
#include "program/variable.hpp"

namespace dandori::detail {

// Visits the cells that are not 0, in rising order. `visit` may write to its cell.
template <class Visit>
void for_each_running(const Variable& timers, const Word* words, Visit&& visit) {
  DANDORI_ASSERT(timers.is_timer_table());
  constexpr std::size_t kMostLevels = 4;
  static_assert(limits::kTimerCells <= std::uint64_t{1} << 5 * kMostLevels);
  const Word* levels[kMostLevels] = {words + timers.running};
  std::size_t top = 0;
  for (std::uint64_t size = bitmap_words(timers.cells); size > 1; size = bitmap_words(size), ++top)
    levels[top + 1] = levels[top] + size;

  Word unvisited[kMostLevels] = {};
  unvisited[top] = *levels[top];
  std::uint32_t word = 0;  // of the present level
  for (std::size_t level = top; level <= top;) {
    if (unvisited[level] == 0) {
      ++level;
      word /= 32;
      continue;
    }
    const std::uint32_t below = word * 32 + static_cast<std::uint32_t>(std::countr_zero(unvisited[level]));
    unvisited[level] &= unvisited[level] - 1;
    if (level == 0) {
      visit(below);
    } else {
      word = below;
      --level;
      unvisited[level] = levels[level][word];
    }
  }
}

// A Store lists these by rising cell, for the cells that a tick has run down. See behavior/clock.hpp.
class ExactTimer {
 public:
  static constexpr std::uint32_t kWords = 3;

  ExactTimer(Word cell, double left) : cell_(cell) { std::memcpy(left_, &left, sizeof left); }
  Word cell() const { return cell_; }
  double left() const { return std::bit_cast<double>(left_); }

 private:
  Word cell_;
  Word left_[2];  // a Block's words are not aligned for a double
};
static_assert(sizeof(ExactTimer) == ExactTimer::kWords * sizeof(Word));

}  // namespace dandori::detail
