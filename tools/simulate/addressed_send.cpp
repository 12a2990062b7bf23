#include "tools/simulate/addressed_send.hpp"

#include "tools/project/reached_nodes.hpp"

namespace dandori::tools::simulate {

std::optional<SourcePosition> find_addressed_send(const ScenarioAgents& scenario_agents) {
  std::set<std::pair<std::string_view, const void*>> characters;
  for (const ScenarioAgent& agent : scenario_agents.all()) {
    if (!characters.emplace(agent.character.agent, agent.character.extras.get()).second) continue;
    for (const detail::Origin& origin : project::reached_nodes(*agent.domain, agent.character.loadout())) {
      if (origin.node->op == module::Op::Send && origin.node->find(module::Op::Argument) != nullptr)
        return origin.position();
    }
  }
  return std::nullopt;
}

}  // namespace dandori::tools::simulate
