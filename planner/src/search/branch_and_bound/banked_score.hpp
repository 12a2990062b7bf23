// An accumulator that is score, and not state.
//
// Say that only `maximize(damage, 5000)` reads `damage`, and that the rest of the plan can add 300 at most. At a damage
// of 1000, a penalty of 3700 is then sure, and whatever comes on top of that does not depend on the damage at all. So
// the memo counts the 3700 as spent, and takes all such visits for the same one.
#pragma once

#include "search/continuations.hpp"

namespace dandori::detail {

// The penalty that is sure to come from the accumulators, if all else is independent of their values.
std::optional<std::int64_t> banked_penalty(const Continuation& continuation, const DomainCode& code,
                                           const PreferenceTracker& preferences, Machine& machine);

}  // namespace dandori::detail
