// What the tests of geometry share.
#pragma once

#include <gtest/gtest.h>

#include <cmath>
#include <limits>
#include <ostream>
#include <random>

#include "dandori/vectors.hpp"

namespace dandori {

inline void PrintTo(const Vec3& v, std::ostream* out) { *out << '(' << v.x << ", " << v.y << ", " << v.z << ')'; }

namespace space_testing {

constexpr float kHuge = std::numeric_limits<float>::max();
constexpr float kTiny = std::numeric_limits<float>::denorm_min();
constexpr float kInfinite = std::numeric_limits<float>::infinity();
constexpr float kNoNumber = std::numeric_limits<float>::quiet_NaN();

inline bool is_all_finite(Vec3 v) { return std::isfinite(v.x) && std::isfinite(v.y) && std::isfinite(v.z); }

inline testing::AssertionResult is_close(Vec3 actual, Vec3 wanted, float within = 1e-4F) {
  if (is_all_finite(actual) && distance(actual, wanted) <= within) return testing::AssertionSuccess();
  return testing::AssertionFailure() << testing::PrintToString(actual) << " is not " << testing::PrintToString(wanted);
}

// The standard's distributions differ from library to library.
class Dice {
 public:
  explicit Dice(std::uint32_t seed) : engine_(seed) {}

  int below(int count) { return static_cast<int>(engine_() % static_cast<std::uint32_t>(count)); }
  float between(float low, float high) { return low + (high - low) * static_cast<float>(below(1 << 24)) * 0x1p-24F; }
  Vec3 vector(float size) { return {between(-size, size), between(-size, size), between(-size, size)}; }
  // Any finite float, and often one at the ends of the range.
  float awkward() {
    constexpr float kSizes[] = {0, kTiny, 1e-30F, 1e-3F, 1, 7, 360, 1e9F, 1e30F, kHuge};
    const float size = below(3) == 0 ? std::ldexp(between(0.5F, 0.99F), below(270) - 142) : kSizes[below(10)];
    return below(4) == 0 ? 0 - size : size;
  }
  Vec3 awkward_vector() { return {awkward(), awkward(), awkward()}; }

 private:
  std::mt19937 engine_;
};

}  // namespace space_testing
}  // namespace dandori
