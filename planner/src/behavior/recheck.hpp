// Carrying a running plan out on paper, to see whether it still works and what it scores from the present state.
#pragma once

#include "behavior/turn.hpp"

namespace dandori::detail {

struct Verdict {
  bool works = false;
  bool can_go_on = false;  // the next step's preconditions hold
  Score score = kNever;    // of what is still to do
  std::span<const Replay::Instance> preferences;
};

// For the rest of a plan. `step_state` says how far its first step has come. A blocked one is taken to get what it
// holds.
Verdict recheck(Turn& turn, const PlanExecution& execution, const PlanCursor& plan, StepState step_state,
                bool trusts_promises);
// The same, but without a score or preferences. With `refits`, a subtask's whole numbers take their new values too.
Verdict try_out(Turn& turn, const PlanExecution& execution, const PlanCursor& plan, StepState step_state,
                bool trusts_promises, bool refits = false);
inline bool still_works(Turn& turn, const PlanExecution& execution) {
  return try_out(turn, execution, execution.plan(), execution.step_state(), true).works;
}
// A change to anything else cannot decide whether the rest of the running plan works.
DependencyMask relied_on(const PlanExecution& execution);
// For a copy of the running plan's Log, as if it began now and every step were possible. Its subtasks' numbers are
// worked out anew.
Verdict begin_afresh(Turn& turn, const PlanExecution& execution, std::span<Word> log);

// What is left of the step that runs, but for its `expect`.
void finish_on_paper(const Turn& turn, const PlanExecution& execution, Evaluator& paper);
// False unless a method's subtasks still get the arguments that were planned. A float takes its new value instead,
// since one that depends on a timer is never the same twice.
bool bind_subtasks(Evaluator& evaluator, std::span<Word> log, std::uint32_t record, Word* locals, bool refits = false);

}  // namespace dandori::detail
