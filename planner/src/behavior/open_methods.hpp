// What a running plan keeps of the methods that have started: those with a `while`, a `hold` or a `cleanup` have their
// locals in a Method note until they end.
#pragma once

#include "behavior/turn.hpp"

namespace dandori::detail {

// Of the method at that record, or null.
Note method_note(const PlanExecution& execution, std::uint32_t record);
// For the method at that record, which has just started.
void keep_method(Turn& turn, const PlanExecution& execution, std::uint32_t record);
// A copy with room for its loops, or null if it has no note.
Word* locals_of_method(Turn& turn, const PlanExecution& execution, std::uint32_t record);
// Forgets those that the plan has come past, which have succeeded.
void forget_finished_methods(Turn& turn, const PlanExecution& execution);
// Gives up those from that record on, with their `cleanup`s, the innermost first.
void give_up_methods(Turn& turn, const PlanExecution& execution, std::uint32_t first_record);
// Before a search that keeps that many methods, so that it sees what their `cleanup`s leave.
void clean_up_before_repair(Turn& turn, const PlanExecution& execution);
// For a plan that takes over. A method goes on if that plan keeps it, or if it leads to the running step in both.
void pass_methods_to(Turn& turn, const PlanExecution& execution, const PlanCursor& plan, bool keeps_step);
// Gives up the outermost one whose `while` is false, and has its task planned again.
void watch_methods(Turn& turn, const PlanExecution& execution);

}  // namespace dandori::detail
