// The `for` node, and `resume`, which brings sequences and loops back to where they were aborted.
#pragma once

#include "behavior/turn.hpp"

namespace dandori::detail {

Outcome tick_for_each(Turn& turn, const NodeInstance& instance);
// Of a `for` that runs: the value of its variable, and its copy of a list's items, if it has one.
inline Word& loop_variable(const NodeInstance& instance) { return instance.locals[instance.node->terms[0].value]; }
inline bool loops_over_list(const Behavior& node) { return node.terms.size() == 2 && !node.terms[1].is_range(); }
inline std::span<Word> loop_items(const NodeInstance& instance) {
  return {instance.frame + frames::kItems,
          loops_over_list(*instance.node) ? instance.frame[frames::kLastPosition] + 1 : 0};
}

Outcome tick_resume(Turn& turn, const NodeInstance& instance);
// For a `resume` that is about to be aborted.
void leave_bookmark(Turn& turn, const NodeInstance& instance);

}  // namespace dandori::detail
