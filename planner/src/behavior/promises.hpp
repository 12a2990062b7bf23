// A promise is one cell that a step's `expect` says the game will write to. It is a note from the step's start until
// the game has answered, and meanwhile checks of the plan assume that it will be kept.
#pragma once

#include "behavior/turn.hpp"

namespace dandori::detail {

// For the step that starts, since the game may do its part at any time from then on.
void make_promises(Turn& turn, const PlanExecution& execution);
// Any new value counts as the game's answer.
bool is_owed(Turn& turn, Note promise);
// Writes what is owed to that plan, or only to the step at that record.
void assume_promises(Turn& turn, const PlanExecution& execution, ScratchState& memory, std::uint32_t only_of);
// True if the step at that record is still owed something.
bool is_owed_to(Turn& turn, const PlanExecution& execution, std::uint32_t record);

// At the start of a turn, and before a promise is dropped. Changes that were just what a plan expected are its own
// doing, and any others are changes to it. That is only decided now, so that it does not matter whether they were heard
// of one by one, as a save has it.
void hear_answers(Turn& turn);
// Drops the promises that the game has answered.
void take_answers(Turn& turn, const PlanExecution& execution);
// Drops those of the step at the cursor, which has not succeeded.
void withdraw_promises(Turn& turn, const PlanExecution& execution);
// Drops them all, but for one of the latest step's, which stays for `unmet_promise`. Returns that step's record.
std::uint32_t give_up_on_promises(Turn& turn, const PlanExecution& execution);
PromiseView unmet_promise(Turn& turn, const PlanExecution& execution);
// A step whose action has succeeded has kept its promises about bodies, wherever exactly they stand. But one that has
// not moved them at all can miss as any other does, or it would be planned again at once, and for ever.
bool has_moved_bodies(Turn& turn, const PlanExecution& execution);
void count_bodies_as_moved(Turn& turn, const PlanExecution& execution);

}  // namespace dandori::detail
