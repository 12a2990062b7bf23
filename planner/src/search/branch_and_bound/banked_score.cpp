#include "search/branch_and_bound/banked_score.hpp"

namespace dandori::detail {

// A goal's penalty is in exact proportion to its amount if the amount stays above 0, if neither the variable nor the
// penalty can saturate, and if nothing is rounded.
std::optional<std::int64_t> banked_penalty(const Continuation& continuation, const DomainCode& code,
                                           const PreferenceTracker& preferences, Machine& machine) {
  constexpr std::int64_t kMostExactPoints = 1 << 20;
  const std::int64_t most_change = continuation.most_change;
  if (most_change == kUnboundedSteps) return std::nullopt;
  machine.spend(static_cast<std::int64_t>(code.banked_goals.size() / 4));
  std::int64_t sure = 0;
  for (const std::uint32_t index : code.banked_goals) {
    const PreferenceTracker::Range& range = preferences.range_of(index);
    if (range.first == range.end || !preferences.is_open(range.first, machine)) continue;
    const PreferenceTracker::Instance& goal = preferences.instances()[range.first];
    const std::int64_t plus = as_int(machine.value(goal.code->plus));
    const std::int64_t minus = as_int(machine.value(goal.code->minus));
    const bool is_exact = goal.points < kMostExactPoints && static_cast<double>(goal.points) == goal.weight * 1000 &&
                          std::max(std::abs(plus), std::abs(minus)) < kUnboundedSteps;
    if (!is_exact || plus - minus < most_change) return std::nullopt;
    sure = add_points(sure, goal.points * (plus - minus - most_change));
  }
  return sure;
}

}  // namespace dandori::detail
