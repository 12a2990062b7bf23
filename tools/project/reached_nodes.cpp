#include "tools/project/reached_nodes.hpp"

#include <map>

#include "library/domain_data.hpp"
#include "support/access.hpp"

namespace dandori::tools::project {

std::vector<detail::Origin> reached_nodes(const Domain& domain, const Loadout& loadout, std::string_view entry) {
  using module::Op;
  std::vector<detail::Origin> reached;
  std::multimap<std::string_view, detail::Origin> unreached;
  for (const detail::Declaration& declaration : detail::Access::data(domain)->schema->declarations) {
    const detail::Origin origin{declaration.node, declaration.source->unit};
    const Op op = declaration.node->op;
    if (op == Op::Goal || op == Op::Handler) {
      if (entry.empty()) reached.push_back(origin);
    } else if (op != Op::Loadout && op != Op::Needs && !declaration.node->text.empty()) {
      unreached.emplace(declaration.node->text, origin);
    }
  }
  // "sight.Noticed" leads to `sight`.
  const auto reach = [&](std::string_view name) {
    while (const auto found = unreached.extract(name.substr(0, name.find('.')))) reached.push_back(found.mapped());
  };
  reach(entry);
  reach(loadout.agent);
  for (const SkillUse& use : loadout.skills) reach(use.skill);
  for (std::size_t at = 0; at < reached.size(); ++at) {
    const detail::Origin origin = reached[at];
    reach(origin.node->text);
    for (const module::Node& child : origin.node->children) reached.push_back({&child, origin.unit});
  }
  return reached;
}

}  // namespace dandori::tools::project
