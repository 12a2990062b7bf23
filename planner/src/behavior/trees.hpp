// Ticking and aborting the nodes of a behaviour tree.
#pragma once

#include "behavior/turn.hpp"

namespace dandori::detail {

// Starts it or goes on with it, as far as the Turn's pass allows.
Outcome tick_node(Turn& turn, const NodeInstance& instance);
// The same, but going no further than that pass.
Outcome tick_node(Turn& turn, const NodeInstance& instance, Pass furthest);
void abort_node(Turn& turn, const NodeInstance& instance);

// Starts a node with one child or none, but not that child. False if it fails at once.
bool open_decorator(Turn& turn, const NodeInstance& instance);

// For a tree that may start nothing more. Aborts its actions, but for those that are `uninterrupted` and have no
// removed object as an argument. True if one of those is left, which has to end before the tree is aborted.
bool wind_down(Turn& turn, const NodeInstance& instance, bool is_uninterrupted);
bool has_removed_argument(const Turn& turn, const NodeInstance& action);

}  // namespace dandori::detail
