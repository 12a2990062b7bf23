#include "search/branch_and_bound/write_count_bound.hpp"

#include <functional>
#include <numeric>

namespace dandori::detail {

std::int64_t unreachable_penalty(const Continuation& continuation, const DomainCode& code,
                                 const PreferenceTracker& preferences, Machine& machine, List<std::int64_t>& charges) {
  machine.spend(static_cast<std::int64_t>(code.cellwise_goals.size() / 16));
  std::int64_t sure = 0;
  for (const std::uint32_t goal : code.cellwise_goals) {
    const PreferenceTracker::Range& range = preferences.range_of(goal);
    const std::uint32_t count = range.end - range.first;
    // The instances of a goal are settled all at once.
    if (count <= continuation.most_writes || !preferences.is_open(range.first, machine)) continue;
    machine.spend(1 + count / 3);
    charges.clear();
    for (const PreferenceTracker::Instance& instance : preferences.instances().subspan(range.first, count)) {
      Score charged;
      PreferenceTracker::charge_if_unmet(instance, machine, charged);
      charges.push(charged.penalty);
    }
    std::int64_t* const beyond_reach = charges.begin() + continuation.most_writes;
    std::nth_element(charges.begin(), beyond_reach, charges.end(), std::greater());
    sure = std::accumulate(beyond_reach, charges.end(), sure, add_points);
  }
  return sure;
}

}  // namespace dandori::detail
