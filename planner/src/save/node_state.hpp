// What a save stores of each kind of behaviour node, with the writing and the reading side by side.
//
// A node is stored as its position, which is 0 if it does not run. One that runs has its own state next, and then its
// children. The rest of an action and of a `plan` is the agent's to write.
#pragma once

#include "save/loader.hpp"

namespace dandori::detail {

// The position, and unless that is 0, the node's own state.
void write_node_state(Writer& out, AgentState& agent, const NodeInstance& instance);
// False if a behaviour's arguments or a loop's items no longer fit.
bool read_node_state(Reader& in, Loading& loading, AgentState& agent, const NodeInstance& instance);

}  // namespace dandori::detail
