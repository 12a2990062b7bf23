#include "program/arithmetic.hpp"

#include <cmath>

#include "support/maths.hpp"

namespace dandori::detail {
namespace {

Word whole_result(double value, Fault& fault) {
  return int_result(static_cast<std::int64_t>(std::clamp(value, -0x1p40, 0x1p40)), fault);
}

double ramp(double x, double from, double to) {
  if (from == to) return x >= to ? 1 : 0;
  return std::clamp((x - from) / (to - from), 0.0, 1.0);
}

// Not inlined, so that a usual length needs no stack frame.
[[gnu::noinline]] float saturated_squares(Word x, Word y, Word z, Fault& fault) {
  const auto square = [&](Word part) { return compute(Arith::MultiplyFloat, part, part, 0, fault); };
  const auto sum = [&](Word a, Word b) { return compute(Arith::AddFloat, a, b, 0, fault); };
  return as_float(sum(sum(square(x), square(y)), square(z)));
}

Word power(double base, double exponent, Fault& fault) {
  if (exponent == 0) return float_word(1);
  if (base == 0) return exponent > 0 ? 0 : zero_for(Fault::DivisionByZero, fault);
  if (base < 0 && exponent != std::floor(exponent)) return zero_for(Fault::Undefined, fault);
  const double size = exponential(exponent * logarithm(std::abs(base)));
  return float_result(base < 0 && std::fmod(exponent, 2) != 0 ? -size : size, fault);
}

}  // namespace

Word length_of(Word x, Word y, Word z, Fault& fault) {
  const float plain = as_float(x) * as_float(x) + as_float(y) * as_float(y) + as_float(z) * as_float(z);
  return float_word(std::sqrt(is_finite(plain) ? plain : saturated_squares(x, y, z, fault)));
}

float run_down_slowly(float timer, float seconds) {
  DANDORI_ASSERT(seconds > 0 && timer > seconds);
  // The coarsest come first, since a long timer's float lies on a fine rate's beat by chance. The step's own rate is
  // for any other frame rate.
  const double own_rate = std::max(std::round(1.0 / seconds), 1.0);
  for (const double rate : {1.0, 10.0, 60.0, 100.0, 300.0, 1000.0, 3000.0, 240.0, own_rate, 10000.0}) {
    if (timer * rate >= kMostBeats) continue;
    const std::int32_t taken = whole_beats(seconds, rate);
    if (taken == 0) continue;
    const std::int32_t had = whole_beats(timer, rate);
    if (static_cast<float>(had / rate) == timer) return static_cast<float>((had - taken) / rate);
  }
  // Rounding up keeps many short steps from ending a long timer early. The last crumb is not worth another step.
  const double left = double{timer} - seconds;
  if (left <= std::min(seconds / 128.0, 1e-4)) return 0;
  const auto nearest = static_cast<float>(left);
  return nearest < left ? as_float(float_word(nearest) + 1) : nearest;
}

namespace {

// Not inlined, so that the basic operations need no stack frame.
[[gnu::noinline]] Word compute_other(Arith operation, Word a, Word b, Word c, Fault& fault) {
  const std::int64_t i = as_int(a);
  const std::int64_t j = as_int(b);
  const auto x = [a]() -> double { return as_float(a); };
  const auto y = [b]() -> double { return as_float(b); };
  switch (operation) {
    case Arith::DivideInt: return j == 0 ? zero_for(Fault::DivisionByZero, fault) : int_result(i / j, fault);
    case Arith::RemainderInt: return j == 0 ? zero_for(Fault::DivisionByZero, fault) : int_result(i % j, fault);
    case Arith::AbsInt: return int_result(i < 0 ? -i : i, fault);
    case Arith::RemainderFloat:
      return b == 0 ? zero_for(Fault::DivisionByZero, fault) : float_result(std::fmod(x(), y()), fault);
    case Arith::AbsFloat: return float_result(std::abs(x()), fault);
    case Arith::ToFloat: return int_to_float(a);
    case Arith::Sqrt: return x() < 0 ? zero_for(Fault::NegativeRoot, fault) : float_result(std::sqrt(x()), fault);
    case Arith::Floor: return whole_result(std::floor(x()), fault);
    case Arith::Round: return whole_result(std::round(x()), fault);
    case Arith::Ramp: return float_result(ramp(x(), y(), as_float(c)), fault);
    case Arith::Smoothstep: {
      const double t = ramp(x(), y(), as_float(c));
      return float_result(t * t * (3 - 2 * t), fault);
    }
    case Arith::Length: return length_of(a, b, c, fault);
    case Arith::Sin: return float_result(sin_degrees(x()), fault);
    case Arith::Cos: return float_result(cos_degrees(x()), fault);
    case Arith::Atan2: return float_result(atan2_degrees(x(), y()), fault);
    case Arith::Exp: return float_result(exponential(x()), fault);
    case Arith::Log: return x() <= 0 ? zero_for(Fault::Undefined, fault) : float_result(logarithm(x()), fault);
    case Arith::Pow: return power(x(), y(), fault);
    default: return 0;
  }
}

}  // namespace

Word compute(Arith operation, Word a, Word b, Word c, Fault& fault) {
  return is_basic(operation) ? compute_basic(operation, a, b, fault) : compute_other(operation, a, b, c, fault);
}

}  // namespace dandori::detail
