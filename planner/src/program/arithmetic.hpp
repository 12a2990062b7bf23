// Words, and the language's operations on them.
//
// Constant folding, the search and the plain evaluator all get their results from here, so that they cannot disagree.
// No operation fails: a result that is out of range saturates, and a division by zero gives 0. Costs and penalties are
// whole thousandths, called points, so that their sums do not depend on the order of adding.
#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>

#include "support/assert.hpp"
#include "support/float_bits.hpp"
#include "support/float_mode.hpp"

namespace dandori::detail {

// Any value while planning: 0 or 1, the bits of an int or a float, a string's symbol, an enum member's position or an
// object's id (0 is none). A float is never infinite, NaN or -0, so equal values have equal words.
using Word = std::uint32_t;

enum class Arith : std::uint8_t {
  Equal,
  LessInt,
  LessEqualInt,
  LessFloat,
  LessEqualFloat,
  AddInt,
  SubtractInt,
  MultiplyInt,
  MinInt,
  MaxInt,
  AddFloat,
  SubtractFloat,
  MultiplyFloat,
  DivideFloat,
  MinFloat,
  MaxFloat,
  DivideInt,
  RemainderInt,
  AbsInt,
  RemainderFloat,
  AbsFloat,
  ToFloat,
  Sqrt,
  Floor,
  Round,
  Ramp,
  Smoothstep,
  Length,  // of the vector (a, b, c): the same as sqrt(a * a + b * b + c * c)
  Sin,     // angles are in degrees
  Cos,
  Atan2,
  Exp,
  Log,
  Pow,
};

constexpr bool is_comparison(Arith operation) { return operation <= Arith::LessEqualFloat; }
// The basic operations have two operands, and take a few instructions.
constexpr Arith kLastBasic = Arith::MaxFloat;
constexpr bool is_basic(Arith operation) { return operation <= kLastBasic; }

// Evaluation never fails. These are the cases in which it goes on with a stand-in value.
enum class Fault : std::uint8_t {
  None,
  Saturated,
  DivisionByZero,
  NegativeRoot,
  Undefined,  // a logarithm or a power
  ReadAtNone,
  WriteAtNone,
  ListFull,
  RangeTooLong,
  NegativeCost,
  NegativeWeight,
  NegativeTime,
};

constexpr std::int32_t as_int(Word word) { return static_cast<std::int32_t>(word); }
constexpr float as_float(Word word) { return std::bit_cast<float>(word); }
constexpr Word float_word(float value) { return value == 0 ? 0 : std::bit_cast<Word>(value); }

// The same by its bits, for code that runs in the host's floating-point mode.
constexpr Word finite_word(float value) { return is_zero(value) ? 0 : std::bit_cast<Word>(value); }

constexpr Word saturate_int(std::int64_t value) {
  using Limits = std::numeric_limits<std::int32_t>;
  return static_cast<Word>(std::clamp<std::int64_t>(value, Limits::min(), Limits::max()));
}

constexpr Word add_ints(Word a, Word b) {
#ifdef __GNUC__
  if (std::int32_t sum = 0; !__builtin_add_overflow(as_int(a), as_int(b), &sum)) [[likely]]
    return static_cast<Word>(sum);
  return Word{std::numeric_limits<std::int32_t>::max()} + (b >> 31);
#else
  return saturate_int(std::int64_t{as_int(a)} + as_int(b));
#endif
}

// How many 1/`rate` seconds a time is, or 0 if it is further from a whole number of them than two roundings explain.
constexpr std::int32_t whole_beats(float seconds, double rate) {
  const double beats = seconds * rate;
  DANDORI_ASSERT(beats > 0 && beats < 0x1p30);
  const auto whole = static_cast<std::int32_t>(beats + 0.5);  // NOLINT(bugprone-incorrect-roundings): it is positive
  return std::max(beats - whole, whole - beats) <= beats * 0x1p-23 ? whole : 0;
}

// Up to here, each number of beats has a float of its own.
constexpr double kMostBeats = 0x1p23;

// The rest of `run_down`: for long timers, unusual rates and times that are not round.
float run_down_slowly(float timer, float seconds);

// What a timer shows after that many seconds. A float only comes near 0.2 or 1/60, so subtracting floats would leave
// a crumb after five steps of 0.2. Round times are therefore counted in whole beats, and the result is the float
// nearest to the true difference, from which the next step recovers its beats.
constexpr Word run_down(Word timer, float seconds) {
  constexpr double kRate = 6000;  // a multiple of 1,000 and of 240
  const float left = as_float(timer);
  if (left <= seconds) return 0;
  if (seconds <= 0) return float_word(left - seconds);
  if (left * kRate < kMostBeats) {
    const std::int32_t had = whole_beats(left, kRate);
    const std::int32_t taken = whole_beats(seconds, kRate);
    if (had != 0 && taken != 0) return float_word(static_cast<float>((had - taken) * (1 / kRate)));
  }
  return float_word(run_down_slowly(left, seconds));
}

constexpr Word int_to_float(Word word) { return std::bit_cast<Word>(static_cast<float>(as_int(word))); }

constexpr Word zero_for(Fault reason, Fault& fault) {
  fault = reason;
  return 0;
}

constexpr Word int_result(std::int64_t value, Fault& fault) {
  if (value == static_cast<std::int32_t>(value)) return static_cast<Word>(value);
  fault = Fault::Saturated;
  return saturate_int(value);
}

// A double has enough bits that rounding its + - * / and square root to a float gives the float operation's result.
inline Word float_result(double value, Fault& fault) {
  constexpr float kLargest = std::numeric_limits<float>::max();
  if (std::abs(value) <= kLargest) return float_word(static_cast<float>(value));
  fault = Fault::Saturated;
  return float_word(value < 0 ? -kLargest : kLargest);
}

// Always inlined, since a caller that knows the operation is left with its one case.
[[gnu::always_inline]] inline Word compute_basic(Arith operation, Word a, Word b, Fault& fault) {
  const std::int64_t i = as_int(a);
  const std::int64_t j = as_int(b);
  const float x = as_float(a);
  const float y = as_float(b);
  switch (operation) {
    case Arith::Equal: return a == b ? 1 : 0;
    case Arith::LessInt: return i < j ? 1 : 0;
    case Arith::LessEqualInt: return i <= j ? 1 : 0;
    case Arith::LessFloat: return x < y ? 1 : 0;
    case Arith::LessEqualFloat: return x <= y ? 1 : 0;
    case Arith::AddInt: return int_result(i + j, fault);
    case Arith::SubtractInt: return int_result(i - j, fault);
    case Arith::MultiplyInt: return int_result(i * j, fault);
    case Arith::MinInt: return i < j ? a : b;
    case Arith::MaxInt: return i < j ? b : a;
    case Arith::AddFloat: return float_result(double{x} + y, fault);
    case Arith::SubtractFloat: return float_result(double{x} - y, fault);
    case Arith::MultiplyFloat: return float_result(double{x} * y, fault);
    case Arith::DivideFloat:
      return b == 0 ? zero_for(Fault::DivisionByZero, fault) : float_result(double{x} / y, fault);
    case Arith::MinFloat: return x < y ? a : b;
    case Arith::MaxFloat: return x < y ? b : a;
    default: unreachable();
  }
}

Word length_of(Word x, Word y, Word z, Fault& fault);

// Unused operands are ignored. `fault` is only written when there is one.
Word compute(Arith operation, Word a, Word b, Word c, Fault& fault);

constexpr std::int64_t kMostPoints = std::numeric_limits<std::int64_t>::max();

// A cost or a penalty in thousandths, rounded half up. A negative one counts as 0.
constexpr std::int64_t to_points(double amount) {
  const double scaled = amount * 1000 + 0.5;
  return scaled < 1 ? 0 : scaled >= 0x1p63 ? kMostPoints : static_cast<std::int64_t>(scaled);
}

// Whether a cost or a penalty is above 0 and would count as nothing all the same.
constexpr bool rounds_to_nothing(double amount) { return amount > 0 && to_points(amount) == 0; }

constexpr std::int64_t add_points(std::int64_t a, std::int64_t b) {
  DANDORI_ASSERT(a >= 0 && b >= 0);
  const auto sum = static_cast<std::int64_t>(static_cast<std::uint64_t>(a) + static_cast<std::uint64_t>(b));
  return sum < 0 ? kMostPoints : sum;
}

}  // namespace dandori::detail
