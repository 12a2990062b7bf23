// The spatial index of one type's bodies: a sort-tile packing, as of an R-tree with one level.
//
// The bodies are sorted along one axis and cut into strips that have equally many. Each strip is sorted along a second
// axis. A search takes one run out of each strip that its sphere touches:
//
//   | .  |. |.:|  .     |      Strips are narrow where bodies are dense. All goes by rank and nothing by length, so
//   |  . (:.|:.) .    . |      there is no size of a cell to choose, and an outlier only widens the last strip.
//   |.   |. |: |     .  |
//
// Both orders are kept from one update to the next. Bodies move little in a frame, so sorting again takes linear time.
#pragma once

#include <cmath>

#include "state/bodies.hpp"
#include "support/buffer.hpp"

namespace dandori::detail {

class BodyStrips {
 public:
  // From this radius on a distance may saturate, which no search here allows for.
  static constexpr float kLargestRadius = 1e18F;

  // For the present members of that type. False if there is no memory.
  bool reserve(const Allocator& allocator, const Type& type, std::size_t count);
  void update(const Bodies& bodies, const Type& type);
  // For when it will next be shown another type or World.
  void clear();
  void release(const Allocator& allocator);

  // Calls `visit(body, position, distance)` for each within that radius, in no fixed order.
  template <class Visit>
  void for_each_within(Vec3 place, float radius, Visit&& visit) const {
    DANDORI_ASSERT(radius >= 0 && radius < kLargestRadius);
    // Enough for all rounding of a distance, and for squares that underflow.
    const float reach = radius * 1.0001F + 1e-18F;
    const float parts[] = {place.x, place.y, place.z};
    const float left = parts[axes_[0]] - reach;
    const float right = parts[axes_[0]] + reach;
    const float bottom = parts[axes_[1]] - reach;
    const float top = parts[axes_[1]] + reach;
    for (const Strip* strip = std::ranges::lower_bound(strips_, left, {}, &Strip::right);
         strip != strips_.end() && strip->left <= right; ++strip) {
      const Entry* const end = entries_.begin() + strip->end;
      const Entry* entry = std::ranges::lower_bound(entries_.begin() + strip->begin, end, bottom, {}, &Entry::along);
      for (; entry != end && entry->along <= top; ++entry) {
        // The language's `distance`, operation by operation.
        const float x = entry->position.x - place.x;
        const float y = entry->position.y - place.y;
        const float z = entry->position.z - place.z;
        const float square = x * x + y * y + z * z;
        if (square > reach * reach) continue;
        if (const float distance = std::sqrt(square); distance <= radius) visit(entry->body, entry->position, distance);
      }
    }
  }

 private:
  struct Key {
    float value;
    Word body;
  };
  struct Entry {
    Vec3 position;
    float along;
    Word body;
  };
  struct Strip {
    float left;
    float right;
    std::uint32_t begin;
    std::uint32_t end;
  };

  void take_members(std::span<const Word> members, Word first);
  void choose_axes(const BodyVectors& positions);
  static void sort_again(std::span<Key> keys, const BodyVectors& positions, std::size_t axis);

  std::array<std::uint8_t, 3> axes_ = {0, 2, 1};  // across the strips, along them, and the one that is left
  Buffer<Word> members_;                          // as they were at the last update
  Buffer<Key> sorted_[2];                         // by those two axes
  Buffer<std::uint32_t> strip_of_;                // by id, from the type's first
  Buffer<Strip> strips_;
  Buffer<Entry> entries_;
};

}  // namespace dandori::detail
