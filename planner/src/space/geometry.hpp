// Vectors of doubles, for working with the host's floats: no product of a few floats overflows a double.
#pragma once

#include <algorithm>
#include <cmath>
#include <limits>

#include "dandori/value.hpp"
#include "support/float_bits.hpp"
#include "support/float_mode.hpp"

namespace dandori::detail {

constexpr double kLargestFloat = std::numeric_limits<float>::max();

// The nearest float that the language has: finite, and never -0. What is no number gives 0.
inline float narrow_to_float(double value) {
  if (std::abs(value) <= kLargestFloat) [[likely]]
    return static_cast<float>(value) + 0.0F;
  return static_cast<float>(value > 0 ? kLargestFloat : value < 0 ? -kLargestFloat : 0);
}

struct Vec3d {
  double x = 0;
  double y = 0;
  double z = 0;

  static Vec3d of(Vec3 v) { return {v.x, v.y, v.z}; }
  Vec3 narrowed() const { return {narrow_to_float(x), narrow_to_float(y), narrow_to_float(z)}; }

  Vec3d operator+(Vec3d other) const { return {x + other.x, y + other.y, z + other.z}; }
  Vec3d operator-(Vec3d other) const { return {x - other.x, y - other.y, z - other.z}; }
  Vec3d operator*(double factor) const { return {x * factor, y * factor, z * factor}; }
  double dot(Vec3d other) const { return x * other.x + y * other.y + z * other.z; }
  double length() const { return std::sqrt(dot(*this)); }
  // Zero stays zero.
  Vec3d with_length(double wanted) const {
    const double size = length();
    return size > 0 ? *this * (wanted / size) : Vec3d{};
  }
};

// For the arguments and the result of an entry point, so that all its arithmetic is within its StandardFloatMode.
inline float pinned(float value) { return StandardFloatMode::after_switch(value); }
inline Vec3 pinned(Vec3 v) { return {pinned(v.x), pinned(v.y), pinned(v.z)}; }

}  // namespace dandori::detail
