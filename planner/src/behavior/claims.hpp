// A claim is a step whose `pre` reads a shared variable that it writes in the same tick, by its `effect` or by the
// `set`s with which its action begins.
//
// Agents act on the shared values of the tick's start, so all could take the last token at once. A claim's writes
// therefore wait for the end of the tick, where the claims have their `pre` tested again, one after the other.
#pragma once

#include "behavior/turn.hpp"

namespace dandori::detail {

// For a step that may turn out to be a claim. False if it has to wait for the next tick.
bool start_claiming_step(Turn& turn, PlanExecution& execution);
// For such a step that has succeeded in the visit in which it began. False if it is no claim after all.
bool enter_claim(Turn& turn, const PlanExecution& execution);
// Carries it out if its `pre` still holds, and otherwise has the plan repaired.
void settle_claim(Turn& turn, const Claim& claim);

}  // namespace dandori::detail
