// Adding and comparing Scores. A Score is compared by its fallback levels, then its penalty, then its cost.
//
// Every bound in the search relies on one rule: adding a worse Score never gives a better sum, even where parts
// saturate.
#pragma once

#include "dandori/planner.hpp"
#include "program/arithmetic.hpp"

namespace dandori::detail {

// Worse than any plan.
constexpr Score kNever = {std::int64_t{1} << 62, 0, 0};

constexpr bool is_never(const Score& score) { return score.fallback >= kNever.fallback; }

constexpr bool is_saturated(const Score& score) { return score.penalty == kMostPoints || score.cost == kMostPoints; }

constexpr bool better(const Score& a, const Score& b) {
  return a.fallback != b.fallback ? a.fallback < b.fallback
         : a.penalty != b.penalty ? a.penalty < b.penalty
                                  : a.cost < b.cost;
}

constexpr const Score& best_of(const Score& a, const Score& b) { return better(b, a) ? b : a; }
constexpr const Score& worst_of(const Score& a, const Score& b) { return better(a, b) ? b : a; }

// A saturated penalty drops the cost. Otherwise a larger addend could give a better sum, and bounds would be unsound.
constexpr Score operator+(const Score& a, const Score& b) {
  const std::uint64_t penalty = static_cast<std::uint64_t>(a.penalty) + static_cast<std::uint64_t>(b.penalty);
  const std::uint64_t cost = static_cast<std::uint64_t>(a.cost) + static_cast<std::uint64_t>(b.cost);
  if (((penalty + 1) | cost) >> 63 == 0) [[likely]] {
    return {a.fallback + b.fallback, static_cast<std::int64_t>(penalty), static_cast<std::int64_t>(cost)};
  }
  if (penalty >= static_cast<std::uint64_t>(kMostPoints)) return {a.fallback + b.fallback, kMostPoints, 0};
  return {a.fallback + b.fallback, static_cast<std::int64_t>(penalty), kMostPoints};
}

constexpr void add_penalty(Score& score, std::int64_t points) {
  DANDORI_ASSERT(points >= 0);
  const std::uint64_t penalty = static_cast<std::uint64_t>(score.penalty) + static_cast<std::uint64_t>(points);
  score.penalty = static_cast<std::int64_t>(penalty);
  if (penalty >= static_cast<std::uint64_t>(kMostPoints)) [[unlikely]]
    score = {score.fallback, kMostPoints, 0};
}

// What `total` has more than the `part` that it was summed from.
constexpr Score beyond(const Score& total, const Score& part) {
  if (is_never(total)) return kNever;
  return {total.fallback - part.fallback, total.penalty - part.penalty,
          std::max<std::int64_t>(total.cost - part.cost, 0)};
}

// The best Score that is worse than this one.
constexpr Score just_above(const Score& score) {
  DANDORI_ASSERT(!is_never(score));
  return score.cost == kMostPoints ? Score{score.fallback, score.penalty + 1, 0}
                                   : Score{score.fallback, score.penalty, score.cost + 1};
}

}  // namespace dandori::detail
