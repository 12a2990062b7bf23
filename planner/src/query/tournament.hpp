// Finding the highest of many keys again and again, while they change. Of equal keys the first wins.
//
// It is a tree in which each node has the highest of sixteen below it. That is far cheaper to build than a heap, and a
// query often wants only its first few winners.
#pragma once

#include <algorithm>

#include "support/arena.hpp"

namespace dandori::detail {

class Tournament {
 public:
  using Key = std::int32_t;
  static constexpr Key kOut = std::numeric_limits<Key>::min();

  Tournament() = default;
  // The keys are for the caller to fill, who then calls `play`.
  Tournament(Arena& arena, std::size_t count) {
    DANDORI_ASSERT(count != 0);
    for (; height_ == 0 || count > 1; count = (count + kGroup - 1) / kGroup) {
      DANDORI_ASSERT(height_ < std::size(levels_));
      const std::size_t size = (count + kGroup - 1) / kGroup * kGroup;
      Key* keys = arena.uninitialized<Key>(size);
      std::fill(keys + count, keys + size, kOut);
      levels_[height_++] = {keys, count};
    }
  }

  std::span<Key> keys() const { return levels_[0]; }
  // After a change to any of the keys.
  void play() {
    for (std::size_t level = 1; level < height_; ++level) {
      for (std::size_t group = 0; group < levels_[level].size(); ++group)
        levels_[level][group] = highest_in(level - 1, group);
    }
  }
  void set(std::size_t index, Key key) {
    if (std::exchange(levels_[0][index], key) == key) return;
    for (std::size_t level = 1; level < height_; ++level) {
      index /= kGroup;
      levels_[level][index] = highest_in(level - 1, index);
    }
  }
  // Its key is kOut if all are.
  std::size_t winner() const {
    const Key highest = highest_in(height_ - 1, 0);
    std::size_t index = 0;
    for (std::size_t level = height_; level-- > 0;) {
      index *= kGroup;
      while (levels_[level][index] != highest) ++index;
    }
    return index;
  }

 private:
  static constexpr std::size_t kGroup = 16;

  Key highest_in(std::size_t level, std::size_t group) const {
    const Key* keys = levels_[level].data() + group * kGroup;
    Key highest = kOut;
    for (std::size_t i = 0; i < kGroup; ++i) highest = std::max(highest, keys[i]);
    return highest;
  }

  std::span<Key> levels_[6];  // the keys first, each padded to whole groups
  std::size_t height_ = 0;
};

}  // namespace dandori::detail
