// The `plan` node: carrying a plan out, step by step. replan.hpp gives it its plans.
#pragma once

#include "behavior/turn.hpp"

namespace dandori::detail {

Outcome tick_plan(Turn& turn, const NodeInstance& instance);
// False if the task is known to have no plan.
bool begin_plan(Turn& turn, const PlanExecution& execution);
void end_plan(Turn& turn, const PlanExecution& execution);

// Whether its action begins with an `uninterrupted`, after any checks.
bool next_step_is_uninterrupted(const Turn& turn, const PlanExecution& execution);
// Starts the method at the cursor.
void enter_method(Turn& turn, const PlanExecution& execution, const PlanCursor& plan);
// Its locals have been worked out.
void begin_step(Turn& turn, const PlanExecution& execution);
// Running unless the step has ended. `was_ticked` if its actions have had their `tick` in this visit.
Outcome tick_step(Turn& turn, PlanExecution& execution, bool was_ticked);
// It has succeeded.
void finish_step(Turn& turn, const PlanExecution& execution);

// Aborts the step that runs, with its `cleanup`.
void give_up_step(Turn& turn, const PlanExecution& execution);
// The same, once its `uninterrupted` actions have ended. It starts no more.
void stop_step(Turn& turn, const PlanExecution& execution, bool is_uninterrupted);
// Aborts the step that runs, if there is one, and has the plan repaired.
void abort_step(Turn& turn, const PlanExecution& execution, Reason reason);
void clean_up(Turn& turn, std::uint32_t alternative, Word* locals);

}  // namespace dandori::detail
