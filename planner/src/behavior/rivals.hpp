// Whether a *rival*, a plan that was found after a change, takes over from the one that runs.
//
// It has to beat the rest of the running plan, and also that plan begun afresh: a whole plan nearly always does more
// than the rest of one. After a close win, a Contest note holds off further close ones, but for those with a new
// reason.
#pragma once

#include "behavior/recheck.hpp"

namespace dandori::detail {

// If it does take over, the Contest has been brought up to date,
// and its cursor may have moved past the steps that it shares with what is done.
bool takes_over(Turn& turn, const PlanExecution& execution, PlanCursor& rival);
void end_contest(Turn& turn, const PlanExecution& execution);

// Acting if that plan begins with the step that runs, and otherwise Between.
StepState state_in(const Turn& turn, const PlanExecution& execution, const PlanCursor& plan);

}  // namespace dandori::detail
