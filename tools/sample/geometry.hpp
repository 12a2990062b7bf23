// The arithmetic of poses. It is in doubles, since a chain of bones multiplies a float's error and the results are
// rounded to millimetres.
#pragma once

#include <array>
#include <cmath>
#include <numbers>

namespace dandori::tools::sample {

struct Vector {
  double x = 0;
  double y = 0;
  double z = 0;

  bool operator==(const Vector&) const = default;
  Vector operator+(Vector other) const { return {x + other.x, y + other.y, z + other.z}; }
  Vector operator-(Vector other) const { return {x - other.x, y - other.y, z - other.z}; }
  Vector operator*(double factor) const { return {x * factor, y * factor, z * factor}; }

  double length() const { return std::sqrt(x * x + y * y + z * z); }
  double ground_length() const { return std::sqrt(x * x + z * z); }
  // Degrees to the left of +z.
  double bearing() const { return std::atan2(x, z) * 180 / std::numbers::pi; }
  // Zero stays zero.
  Vector unit() const { return length() > 0 ? *this * (1 / length()) : *this; }
};

// Four numbers of a channel: a quaternion's x, y, z and w, or a vector and a zero.
using Quad = std::array<double, 4>;

inline double dot(const Quad& a, const Quad& b) { return a[0] * b[0] + a[1] * b[1] + a[2] * b[2] + a[3] * b[3]; }

// A linear map, as the images of the three axes.
struct Basis {
  Vector x = {1, 0, 0};
  Vector y = {0, 1, 0};
  Vector z = {0, 0, 1};

  // The quaternion need not have unit length.
  static Basis of_rotation(const Quad& q) {
    const double s = dot(q, q) > 0 ? 2 / dot(q, q) : 0;
    const auto [i, j, k, w] = q;
    return {{1 - s * (j * j + k * k), s * (i * j + k * w), s * (i * k - j * w)},
            {s * (i * j - k * w), 1 - s * (i * i + k * k), s * (j * k + i * w)},
            {s * (i * k + j * w), s * (j * k - i * w), 1 - s * (i * i + j * j)}};
  }

  bool operator==(const Basis&) const = default;
  Vector operator*(Vector v) const { return x * v.x + y * v.y + z * v.z; }
  Basis operator*(const Basis& other) const { return {*this * other.x, *this * other.y, *this * other.z}; }
  Basis scaled(Vector scale) const { return {x * scale.x, y * scale.y, z * scale.z}; }
  Basis unscaled() const { return {x.unit(), y.unit(), z.unit()}; }
  Basis transposed() const { return {{x.x, y.x, z.x}, {x.y, y.y, z.y}, {x.z, y.z, z.z}}; }
  double determinant() const {
    return x.x * (y.y * z.z - y.z * z.y) - y.x * (x.y * z.z - x.z * z.y) + z.x * (x.y * y.z - x.z * y.y);
  }
};

struct Transform {
  Basis basis;
  Vector place;

  Transform operator*(const Transform& child) const { return {basis * child.basis, place + basis * child.place}; }
};

// To a whole number of `1 / parts`, and never to minus zero.
inline double rounded(double number, double parts = 1000) { return std::round(number * parts) / parts + 0.0; }
inline Vector rounded(Vector v, double parts = 1000) {
  return {rounded(v.x, parts), rounded(v.y, parts), rounded(v.z, parts)};
}

}  // namespace dandori::tools::sample
