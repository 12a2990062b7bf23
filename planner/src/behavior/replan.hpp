// When a running plan is checked, repaired or bettered, and taking on the plan that a search has found.
#pragma once

#include "behavior/turn.hpp"

namespace dandori::detail {

// Does what the plan's Standing calls for, as far as this pass allows. False if the PlanExecution fails.
bool think(Turn& turn, PlanExecution& execution);
// Looks for a better plan than one that is Sound.
void improve(Turn& turn, PlanExecution& execution);
// Works out what the changes since its last look mean for its Standing.
void take_changes(Turn& turn, const PlanExecution& execution);
// Has the plan repaired, keeping at most that many of the open methods.
void need_plan(Turn& turn, const PlanExecution& execution, std::uint32_t level, Reason reason);

}  // namespace dandori::detail
