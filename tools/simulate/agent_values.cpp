#include "tools/simulate/agent_values.hpp"

#include <algorithm>

#include "library/domain_data.hpp"
#include "support/access.hpp"

namespace dandori::tools::simulate {
namespace {

bool has_same_type(const Meaning& one, const Meaning& other) {
  const compiler::Symbol& a = *one.symbol;
  const compiler::Symbol& b = *other.symbol;
  return a.is_variable() == b.is_variable() && a.is_query() == b.is_query() &&
         (a.op() == module::Op::Sense) == (b.op() == module::Op::Sense) && a.type == b.type && a.is_list == b.is_list &&
         std::ranges::equal(a.parameters, b.parameters, {}, &compiler::Parameter::type, &compiler::Parameter::type) &&
         (one.variable == nullptr || one.variable->type == other.variable->type);
}

int rank_of(const Meaning* meaning) {
  const bool is_float = meaning->symbol->type == compiler::kFloat;
  if (meaning->variable == nullptr) return is_float ? 3 : 4;
  return !is_float ? 2 : meaning->variable->type == detail::kTimerType ? 1 : 0;
}

}  // namespace

const void* domain_key(const ScenarioAgent& agent) { return detail::Access::data(*agent.domain); }

void AgentValues::add(const ScenarioAgent& agent, const compiler::FormulaChecker& checker) {
  const auto [own, is_new] = by_domain_.try_emplace(domain_key(agent));
  if (!is_new) return;
  characters_.push_back(&agent);
  const detail::Program& program = detail::Access::data(*agent.domain)->program;
  for (const auto& [name, symbol] : checker.values_of(agent.character.loadout())) {
    const std::uint32_t* index = symbol->is_variable() ? program.variable_ids.find(name) : nullptr;
    const compiler::Symbol* known = checker.find(name);
    if ((symbol->is_variable() && index == nullptr) || (known != nullptr && known->file == nullptr)) continue;
    const Meaning found{symbol, index == nullptr ? nullptr : &program.variables[*index]};
    auto& [kept_name, meanings] = *all_.try_emplace(name).first;
    auto same = std::ranges::find_if(meanings, [&](const Meaning* each) { return has_same_type(*each, found); });
    if (same == meanings.end()) {
      same = meanings.insert(std::ranges::upper_bound(meanings, rank_of(&found), {}, rank_of),
                             &meanings_.emplace_back(found));
    } else if (found.variable != nullptr && found.variable->cells > (*same)->variable->cells) {
      **same = found;
    }
    own->second.emplace(kept_name, *same);
  }
}

std::span<const Meaning* const> AgentValues::of_any(std::string_view name) const {
  const auto found = all_.find(name);
  if (found == all_.end()) return {};
  return {found->second.data(), found->second.size()};
}

const Meaning* AgentValues::of(const ScenarioAgent& agent, std::string_view name) const {
  const auto& own = by_domain_.at(domain_key(agent));
  const auto found = own.find(name);
  return found == own.end() ? nullptr : found->second;
}

}  // namespace dandori::tools::simulate
