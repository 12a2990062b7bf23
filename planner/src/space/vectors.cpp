// Each operation rounds to a float and saturates, in the order in which the linker writes the function out.
#include "dandori/vectors.hpp"

#include "space/geometry.hpp"
#include "support/maths.hpp"

namespace dandori {
namespace {

// A float with the language's arithmetic. A double has enough bits that rounding its result gives the float's.
struct Saturating {
  float value;

  static Saturating of(double exact) { return {detail::narrow_to_float(exact)}; }
  Saturating operator+(Saturating other) const { return of(double{value} + other.value); }
  Saturating operator-(Saturating other) const { return of(double{value} - other.value); }
  Saturating operator*(Saturating other) const { return of(double{value} * other.value); }
  Saturating operator/(Saturating other) const { return of(other.value == 0 ? 0 : double{value} / other.value); }
  float result() const { return detail::pinned(value); }
};

struct SaturatingVector {
  Saturating x;
  Saturating y;
  Saturating z;

  static SaturatingVector of(Vec3 v) { return {{detail::pinned(v.x)}, {detail::pinned(v.y)}, {detail::pinned(v.z)}}; }
  SaturatingVector operator+(SaturatingVector b) const { return {x + b.x, y + b.y, z + b.z}; }
  SaturatingVector operator-(SaturatingVector b) const { return {x - b.x, y - b.y, z - b.z}; }
  SaturatingVector operator*(Saturating factor) const { return {x * factor, y * factor, z * factor}; }
  SaturatingVector operator/(Saturating divisor) const { return {x / divisor, y / divisor, z / divisor}; }
  Saturating dot(SaturatingVector b) const { return x * b.x + y * b.y + z * b.z; }
  SaturatingVector cross(SaturatingVector b) const { return {y * b.z - z * b.y, z * b.x - x * b.z, x * b.y - y * b.x}; }
  Saturating length() const { return {std::sqrt(dot(*this).value)}; }
  Vec3 result() const { return {x.result(), y.result(), z.result()}; }
};

SaturatingVector operand(Vec3 v) { return SaturatingVector::of(v); }
Saturating operand(float number) { return {detail::pinned(number)}; }

}  // namespace

Vec3 operator+(Vec3 a, Vec3 b) {
  const detail::StandardFloatMode mode;
  return (operand(a) + operand(b)).result();
}

Vec3 operator-(Vec3 a, Vec3 b) {
  const detail::StandardFloatMode mode;
  return (operand(a) - operand(b)).result();
}

Vec3 operator-(Vec3 v) { return Vec3{} - v; }

Vec3 operator*(Vec3 v, float factor) {
  const detail::StandardFloatMode mode;
  return (operand(v) * operand(factor)).result();
}

Vec3 operator/(Vec3 v, float divisor) {
  const detail::StandardFloatMode mode;
  return (operand(v) / operand(divisor)).result();
}

float length(Vec3 v) {
  const detail::StandardFloatMode mode;
  return operand(v).length().result();
}

float distance(Vec3 a, Vec3 b) {
  const detail::StandardFloatMode mode;
  return (operand(a) - operand(b)).length().result();
}

float dot(Vec3 a, Vec3 b) {
  const detail::StandardFloatMode mode;
  return operand(a).dot(operand(b)).result();
}

Vec3 cross(Vec3 a, Vec3 b) {
  const detail::StandardFloatMode mode;
  return operand(a).cross(operand(b)).result();
}

Vec3 normalize(Vec3 v) { return v / length(v); }

Vec3 lerp(Vec3 a, Vec3 b, float fraction) { return a + (b - a) * fraction; }

float angle(Vec3 a, Vec3 b) {
  const detail::StandardFloatMode mode;
  return Saturating::of(detail::atan2_degrees(length(cross(a, b)), dot(a, b))).result();
}

Vec3 rotate(Vec3 v, float degrees, Up up) {
  const detail::StandardFloatMode mode;
  const double turn = detail::is_finite(degrees) ? detail::pinned(degrees) : 0;
  const Saturating sine = Saturating::of(detail::sin_degrees(turn));
  const Saturating cosine = Saturating::of(detail::cos_degrees(turn));
  const auto [x, y, z] = operand(v);
  if (up == Up::Y) return SaturatingVector{x * cosine + z * sine, y, z * cosine - x * sine}.result();
  return SaturatingVector{x * cosine - y * sine, y * cosine + x * sine, z}.result();
}

}  // namespace dandori
