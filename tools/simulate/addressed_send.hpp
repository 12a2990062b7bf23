// Finding a `send` with `to` among what the agents of a run declare.
#pragma once

#include "tools/simulate/scenario_agents.hpp"

namespace dandori::tools::simulate {

// The place of one at the top level, in one of these agents or in a skill that they use.
std::optional<SourcePosition> find_addressed_send(const ScenarioAgents& scenario_agents);

}  // namespace dandori::tools::simulate
