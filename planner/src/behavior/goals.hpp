// Running goals: starting those that the Ballot has chosen, ticking their trees, and ending them.
#pragma once

#include "behavior/turn.hpp"

namespace dandori::detail {

// Ticks the goals that run. They are chosen first if it `chooses`, and again whenever one ends.
void run_goals(Turn& turn, bool chooses);
void abort_goal(Turn& turn, const GoalSlot& slot);

}  // namespace dandori::detail
