// The `for` and `find` nodes, and `resume`, which brings sequences and loops back to where they were aborted.
#pragma once

#include "behavior/loop_items.hpp"

namespace dandori::detail {

// A `for` goes on while its block succeeds, and a `find` while it fails.
Outcome tick_loop(Turn& turn, const NodeInstance& instance);

Outcome tick_resume(Turn& turn, const NodeInstance& instance);
// For a `resume` that is about to be aborted.
void leave_bookmark(Turn& turn, const NodeInstance& instance);

}  // namespace dandori::detail
