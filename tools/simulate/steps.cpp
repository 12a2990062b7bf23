#include "tools/simulate/steps.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "library/domain_data.hpp"
#include "text/names.hpp"
#include "text/numbers.hpp"
#include "tools/common/memory.hpp"
#include "tools/common/messages.hpp"
#include "tools/data/lists.hpp"

namespace dandori::tools::simulate {
namespace {

const data::Node& checked_statement(const data::Node& node) {
  if (!node.is_scalar()) node.fail_expected("a statement, as in hp -= 10");
  return node;
}

Place read_place(const data::Node& node, std::string_view key, FormulaReader& formulas, const FormulaScope& scope) {
  const ScenarioAgents& scenario_agents = formulas.scenario_agents();
  const detail::Schema& schema = *scenario_agents.project().expect(detail::current_schema(scenario_agents.library()));
  const auto layer = std::ranges::find_if(schema.declarations, [&](const detail::Declaration& declaration) {
    return declaration.node->op == module::Op::Layer && declaration.node->text == node.text();
  });
  if (layer == schema.declarations.end() || find_named(scope.parameters, node.text()) != nullptr)
    return {node, formulas.place(node, key, scope)};
  const module::Node* objects = layer->node->find(module::Op::NamedType);
  if (objects != nullptr && !schema.type_infos[*schema.type_ids.find(objects->text)].placed)
    node.fail(fmt::format("this layer has no places, since the type {} is not `placed`", quoted(objects->text)));
  return {node, std::nullopt, layer->node->text};
}

// `[3, 0, 2]` is one place, and not three.
std::vector<data::Node> one_or_more_places(const data::Node& node) {
  std::vector<data::Node> items = data::nonempty_list(node);
  const bool is_vector = items[0].is_scalar() && compiler::nearest_real<double>(items[0].text()) &&
                         items[0].text().find_first_of("0123456789") != std::string::npos;
  return is_vector ? std::vector{node} : items;
}

ScenarioStep read_map(const data::Node& map, FormulaReader& formulas, const FormulaScope& scope) {
  ScenarioStep step;
  if (const data::Node* times = map.find("times")) step.times = formulas.expression(*times, kIntType, "times", scope);
  if (const data::Node* spawn = map.find("spawn")) {
    for (const data::Entry& list : spawn->entries(""))
      std::ranges::copy(data::one_or_list(list.value), std::back_inserter(step.spawned));
  }
  step.at = read_spawn_place(map, formulas, scope);
  step.terrain = read_terrain(map.find("terrain"), formulas, scope);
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

std::optional<Place> read_spawn_place(const data::Node& map, FormulaReader& formulas, const FormulaScope& scope) {
  const data::Node* at = map.find("at");
  if (at == nullptr) return std::nullopt;
  const data::Node* spawn = map.find("spawn");
  if (spawn == nullptr) at->fail("'at' goes with 'spawn'");
  const ScenarioAgents& scenario_agents = formulas.scenario_agents();
  const std::span<const TypeInfo> types = scenario_agents.project().expect(scenario_agents.library().types());
  const auto is_placed = [&](const data::Entry& list) { return find_named(types, list.key.text())->placed; };
  if (std::ranges::none_of(spawn->entries(""), is_placed))
    at->fail("only an object of a `placed` type can be spawned at a place");
  return read_place(*at, "at", formulas, scope);
}

std::vector<TerrainChange> read_terrain(const data::Node* node, FormulaReader& formulas, const FormulaScope& scope) {
  std::vector<TerrainChange> changes;
  if (node == nullptr) return changes;
  const std::span<const data::Entry> entries = node->entries("terrains with their places, as in {open: [3, 0, 2]}");
  data::check_no_split_call(*node);
  node->allow_keys({"open", "wall", "water", "bush"});
  for (const auto& [key, places] : entries) {
    const std::string& kind = key.text();
    const auto [terrain, name] = kind == "open"    ? std::pair(Terrain::floor(), "open")
                                 : kind == "wall"  ? std::pair(Terrain::wall(), "a wall")
                                 : kind == "water" ? std::pair(Terrain::water(), "water")
                                                   : std::pair(Terrain::bush(), "a bush");
    for (const data::Node& place : one_or_more_places(places))
      changes.push_back({read_place(place, kind, formulas, scope), terrain, name});
  }
  return changes;
}

std::vector<Removal> read_removals(const data::Node* node, FormulaReader& formulas, const FormulaScope& scope) {
  std::vector<Removal> removals;
  if (node == nullptr) return removals;
  for (const data::Node& item : data::one_or_list(*node)) removals.push_back(read_removal(item, formulas, scope));
  return removals;
}

}  // namespace dandori::tools::simulate
