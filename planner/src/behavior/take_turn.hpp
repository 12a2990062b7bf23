// One agent's part of a tick, in the order that docs/agents.md gives.
//
// The work is done by four parts, each a set of functions over a Turn:
//
//   goals            chooses among goals, and ticks their trees
//   trees            ticks and aborts nodes; `options` is its `utility` node
//   plan_execution   is the `plan` node: it carries a plan out, step by step
//   replan           decides when that plan has to be checked, repaired or bettered
#pragma once

#include "behavior/turn.hpp"

namespace dandori::detail {

// False if a glance was enough, and has left its actions to be ticked.
bool take_turn(Turn& turn);
// Aborts all that runs. Without `cleans_up` it needs no memory.
void halt_agent(Turn& turn, bool cleans_up);

}  // namespace dandori::detail
