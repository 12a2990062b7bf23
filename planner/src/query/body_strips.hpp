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

#include "state/bodies.hpp"
#include "support/buffer.hpp"

namespace dandori::detail {

// What the language's `distance` takes the root of, operation by operation, unless it overflows.
inline float squared_distance(Vec3 one, Vec3 other) {
  const Vec3 gap = {one.x - other.x, one.y - other.y, one.z - other.z};
  return gap.x * gap.x + gap.y * gap.y + gap.z * gap.z;
}

// The part of a sphere that matters, along each axis from its centre. Bodies outside it may be left out.
struct SphereBounds {
  static SphereBounds whole(float radius) { return {{-radius, -radius, -radius}, {radius, radius, radius}}; }

  bool contain(Vec3 offset) const {
    return offset.x >= low[0] && offset.x <= high[0] && offset.y >= low[1] && offset.y <= high[1] &&
           offset.z >= low[2] && offset.z <= high[2];
  }

  std::array<float, 3> low = {};  // 0 or less
  std::array<float, 3> high = {};
};

class BodyStrips {
 public:
  struct Entry {
    Vec3 position;
    float along;  // its strip
    Word body;
  };

  // From this radius on a distance may saturate, which no search here allows for.
  static constexpr float kLargestRadius = 1e18F;

  // For that many bodies of that type. False if there is no memory.
  bool reserve(const Allocator& allocator, const Type& type, std::size_t count);
  void update(const Bodies& bodies, const Type& type, std::span<const Word> members);
  // For when it will next be shown another type or World.
  void clear();
  void release(const Allocator& allocator);

  // Those within that radius, in no fixed order. They are good until the next call.
  std::span<const Entry* const> find(Vec3 place, float radius, const SphereBounds& bounds);

 private:
  struct Key {
    float value;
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
  Buffer<const Entry*> found_;
};

}  // namespace dandori::detail
