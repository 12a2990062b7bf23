// Words, and the language's operations on them.
//
// Constant folding, the search and the plain evaluator all get their results from here, so that they cannot disagree.
// No operation fails: a result that is out of range saturates, and a division by zero gives 0. Costs and penalties are
// whole thousandths, called points, so that their sums do not depend on the order of adding.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <limits>

#include "support/assert.hpp"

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
  DivideInt,
  RemainderInt,
  MinInt,
  MaxInt,
  AbsInt,
  AddFloat,
  SubtractFloat,
  MultiplyFloat,
  DivideFloat,
  RemainderFloat,
  MinFloat,
  MaxFloat,
  AbsFloat,
  ToFloat,
  Sqrt,
  Floor,
  Round,
  Ramp,
  Smoothstep,
};

// Evaluation never fails. These are the cases in which it goes on with a stand-in value.
enum class Fault : std::uint8_t {
  None,
  Saturated,
  DivisionByZero,
  NegativeRoot,
  ReadAtNone,
  WriteAtNone,
  NegativeCost,
  NegativeWeight,
  NegativeTime,
};

constexpr std::int32_t as_int(Word word) { return static_cast<std::int32_t>(word); }
constexpr float as_float(Word word) { return std::bit_cast<float>(word); }
constexpr Word float_word(float value) { return value == 0 ? 0 : std::bit_cast<Word>(value); }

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

// What a timer shows after that many seconds.
constexpr Word run_down(Word timer, float seconds) { return float_word(std::max(as_float(timer) - seconds, 0.0F)); }

// Unused operands are ignored. `fault` is only written when there is one.
Word compute(Arith operation, Word a, Word b, Word c, Fault& fault);

constexpr std::int64_t kMostPoints = std::numeric_limits<std::int64_t>::max();

// A cost or a penalty in thousandths, rounded half up. A negative one counts as 0.
constexpr std::int64_t to_points(double amount) {
  const double scaled = amount * 1000 + 0.5;
  return scaled < 1 ? 0 : scaled >= 0x1p63 ? kMostPoints : static_cast<std::int64_t>(scaled);
}

constexpr std::int64_t add_points(std::int64_t a, std::int64_t b) {
  DANDORI_ASSERT(a >= 0 && b >= 0);
  const auto sum = static_cast<std::int64_t>(static_cast<std::uint64_t>(a) + static_cast<std::uint64_t>(b));
  return sum < 0 ? kMostPoints : sum;
}

}  // namespace dandori::detail
