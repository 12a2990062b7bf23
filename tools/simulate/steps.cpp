#include "tools/simulate/steps.hpp"

#include <fmt/core.h>

#include "text/names.hpp"
#include "tools/common/memory.hpp"
#include "tools/common/messages.hpp"
#include "tools/data/lists.hpp"

namespace dandori::tools::simulate {
namespace {

const data::Node& checked_statement(const data::Node& node) {
  if (!node.is_scalar()) node.fail_expected("a statement, as in hp -= 10");
  return node;
}

ScenarioStep read_map(const data::Node& map, FormulaReader& formulas, const FormulaScope& scope) {
  ScenarioStep step;
  if (const data::Node* times = map.find("times")) step.times = formulas.expression(*times, kIntType, "times", scope);
  if (const data::Node* spawn = map.find("spawn")) {
    for (const data::Entry& list : spawn->entries(""))
      std::ranges::copy(data::one_or_list(list.value), std::back_inserter(step.spawned));
  }
  if (const data::Node* join = map.find("join")) {
    for (const data::Entry& entry : join->entries(""))
      step.joined.push_back(&formulas.scenario_agents().numbered_at(entry.key));
  }
  if (const data::Node* list = map.find("do")) {
    std::vector<data::Node> statements = data::one_or_list(*list);
    for (const data::Node& statement : statements) checked_statement(statement);
    if (!statements.empty()) step.statements = formulas.statements(std::move(statements), scope);
  }
  step.removed = read_removals(map.find("remove"), formulas, scope);
  return step;
}

Removal read_removal(const data::Node& node, FormulaReader& formulas, const FormulaScope& scope) {
  const ScenarioAgents& scenario_agents = formulas.scenario_agents();
  const std::string& text = node.scalar("the name of an agent or a spawned object");
  if (find_named(scope.parameters, text) == nullptr && compiler::is_name(text)) {
    if (scenario_agents.find(text) != nullptr || scenario_agents.spawnable().contains(text)) return {node};
    if (unless_out_of_memory(scenario_agents.library().object(text)))
      node.fail("a declared object cannot be removed; spawn it in an event instead");
    if (text == "self") {
      if (!scope.has_agent) node.fail("this event needs the key 'agent', to say who 'self' is");
      return {node, true};
    }
    if (!formulas.knows(text)) {
      std::vector<std::string_view> names = names_of(scenario_agents.all());
      for (const auto& [spawned, object] : scenario_agents.spawnable()) names.emplace_back(spawned);
      node.fail(fmt::format("there is no agent or spawned object {}{}", quoted(text), suggestion(text, names)));
    }
  }
  return {node, false, formulas.object(node, "remove", scope)};
}

}  // namespace

ScenarioSteps read_steps(const data::Node* node, FormulaReader& formulas, const FormulaScope& scope) {
  ScenarioSteps steps;
  if (node == nullptr) return steps;
  std::vector<data::Node> row;
  const auto end_row = [&] {
    if (!row.empty()) steps.push_back({.statements = formulas.statements(std::exchange(row, {}), scope)});
  };
  for (const data::Node& item : data::one_or_list(*node)) {
    if (item.shape() == data::Node::Shape::Map) {
      end_row();
      steps.push_back(read_map(item, formulas, scope));
    } else {
      row.push_back(checked_statement(item));
    }
  }
  end_row();
  return steps;
}

std::vector<Removal> read_removals(const data::Node* node, FormulaReader& formulas, const FormulaScope& scope) {
  std::vector<Removal> removals;
  if (node == nullptr) return removals;
  for (const data::Node& item : data::one_or_list(*node)) removals.push_back(read_removal(item, formulas, scope));
  return removals;
}

}  // namespace dandori::tools::simulate
