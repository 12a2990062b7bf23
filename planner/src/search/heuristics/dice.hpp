// The heuristics' chance. Every search rolls the same numbers, on every platform.
#pragma once

#include "support/assert.hpp"
#include "support/hash.hpp"

namespace dandori::detail {

class Dice {
 public:
  // From 0 to count - 1.
  std::uint32_t below(std::size_t count) {
    DANDORI_ASSERT(count != 0);
    return static_cast<std::uint32_t>((scramble(state_ += kGoldenRatio) >> 32) * count >> 32);
  }
  bool one_in(std::size_t count) { return below(count) == 0; }

 private:
  std::uint64_t state_ = 0;
};

}  // namespace dandori::detail
