// Running timers down at the end of a tick. A large table of them costs only as much as its running cells.
#pragma once

#include "behavior/agent_state.hpp"

namespace dandori::detail {

void run_timers_down(AgentState& agent, double seconds);
void run_shared_timers_down(WorldData& world, double seconds);

}  // namespace dandori::detail
