// Telling a Crowd's agents what has changed in their World.
#pragma once

#include "agent/crowd_data.hpp"

namespace dandori::detail {

// False if the agent is sure to refer to none of the objects that were removed since it last looked.
bool holds_removed(const AgentState& agent, const WorldData& world);

}  // namespace dandori::detail
