// An agent's Pace in a save, with the times at which it is to be looked at.
#pragma once

#include "behavior/agent_state.hpp"
#include "save/codec.hpp"

namespace dandori::detail {

void write_pace(Writer& out, const AgentState& agent);
// For an agent whose wake conditions have been worked out. It is then as awake as it was, which counts under a budget.
void read_pace(Reader& in, AgentState& agent);

// Brings what no game can have come to within bounds, so that no sum with it overflows.
void bound_pace(Pace& pace, const Clock& clock, std::uint64_t tick);

}  // namespace dandori::detail
