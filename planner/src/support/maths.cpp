#include "support/maths.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "support/assert.hpp"

namespace dandori::detail {
namespace {

constexpr double kRadiansInDegree = std::numbers::pi / 180;

// 1 - x²/(n(n+1)) (1 - x²/((n+2)(n+3)) (...)), which is the cosine from n = 1, and the sine over x from n = 2.
double circular_series(double x, int first) {
  double sum = 1;
  for (int n = first + 14; n >= first; n -= 2) sum = 1 - x * x / (n * (n + 1)) * sum;
  return sum;
}

// The sine of that angle and so many right angles more.
double turned_sine(double angle, int right_angles) {
  const double within_turn = std::fmod(angle, 360);
  const double quarters = std::round(within_turn / 90);
  const double rest = (within_turn - quarters * 90) * kRadiansInDegree;
  const int quarter = (static_cast<int>(quarters) + right_angles + 4) % 4;
  const double size = quarter % 2 == 0 ? rest * circular_series(rest, 2) : circular_series(rest, 1);
  return quarter < 2 ? size : -size;
}

// x + s x³/3 + x⁵/5 + s x⁷/7..., which is the arctangent for s = -1 and the hyperbolic one for s = 1. For |x| < 0.2.
double odd_series(double x, double sign) {
  double sum = 0;
  for (int n = 23; n >= 1; n -= 2) sum = 1.0 / n + sign * x * x * sum;
  return x * sum;
}

}  // namespace

double sin_degrees(double angle) { return turned_sine(angle, 0); }

double cos_degrees(double angle) { return turned_sine(angle, 1); }

double atan2_degrees(double y, double x) {
  if (x == 0 && y == 0) return 0;
  double slope = std::min(std::abs(x), std::abs(y)) / std::max(std::abs(x), std::abs(y));
  for (int halvings = 0; halvings < 2; ++halvings) slope /= 1 + std::sqrt(1 + slope * slope);
  double angle = 4 * odd_series(slope, -1) / kRadiansInDegree;
  if (std::abs(y) > std::abs(x)) angle = 90 - angle;
  if (x < 0) angle = 180 - angle;
  return y < 0 ? -angle : angle;
}

double exponential(double power) {
  power = std::clamp(power, -200.0, 200.0);
  const double doublings = std::round(power / std::numbers::ln2);
  const double rest = power - doublings * std::numbers::ln2;
  double sum = 1;
  for (int n = 14; n >= 1; --n) sum = 1 + rest / n * sum;
  return std::ldexp(sum, static_cast<int>(doublings));
}

double logarithm(double number) {
  DANDORI_ASSERT(number > 0);
  int doublings = 0;
  double rest = std::frexp(number, &doublings);
  if (rest < std::numbers::sqrt2 / 2) {
    rest *= 2;
    --doublings;
  }
  return doublings * std::numbers::ln2 + 2 * odd_series((rest - 1) / (rest + 1), 1);
}

}  // namespace dandori::detail
