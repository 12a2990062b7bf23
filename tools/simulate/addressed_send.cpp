#include "tools/simulate/addressed_send.hpp"

#include "library/domain_data.hpp"
#include "support/access.hpp"

namespace dandori::tools::simulate {

std::optional<SourcePosition> find_addressed_send(const ScenarioAgents& scenario_agents) {
  using module::Op;
  std::vector<detail::Origin> open;
  std::map<std::string_view, detail::Origin> owners;  // the skills and agents that nothing has led to yet
  for (const detail::Declaration& declaration :
       detail::Access::data(*scenario_agents.all()[0].domain)->schema->declarations) {
    const detail::Origin origin{declaration.node, declaration.source->unit};
    if (declaration.node->op == Op::Skill || declaration.node->op == Op::Agent) {
      owners.emplace(declaration.node->text, origin);
    } else if (declaration.node->op != Op::Loadout) {
      open.push_back(origin);
    }
  }
  const auto reach = [&](std::string_view name) {
    if (const auto owner = owners.extract(name)) open.push_back(owner.mapped());
  };
  for (const ScenarioAgent& agent : scenario_agents.all()) {
    const Loadout loadout = agent.character.loadout();
    reach(loadout.agent);
    for (const SkillUse& use : loadout.skills) reach(use.skill);
  }
  for (std::size_t at = 0; at < open.size(); ++at) {
    const detail::Origin origin = open[at];
    const module::Node& node = *origin.node;
    if (node.op == Op::Send && node.find(Op::Argument) != nullptr) return origin.position();
    if (node.op == Op::Use) reach(node.children[0].text);
    for (const module::Node& child : node.children) open.push_back({&child, origin.unit});
  }
  return std::nullopt;
}

}  // namespace dandori::tools::simulate
