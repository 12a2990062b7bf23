#include "tools/simulate/move_rule.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "tools/common/messages.hpp"
#include "tools/data/scalars.hpp"

namespace dandori::tools::simulate {
namespace {

FlockRule read_flock(const data::Node& node, const ScenarioAgents& scenario_agents) {
  node.entries("how it flocks, as in {radius: 3}");
  node.allow_keys({"radius", "with", "field_of_view", "separation_radius", "cohesion", "alignment", "separation"});
  if (node.find("radius") == nullptr) node.fail("this needs the key 'radius', within which others are its neighbours");
  FlockRule rule;
  FlockOptions& options = rule.options;
  for (const auto& [key, number] :
       {std::pair("radius", &rule.radius), std::pair("field_of_view", &options.field_of_view),
        std::pair("separation_radius", &options.separation_radius), std::pair("cohesion", &options.cohesion),
        std::pair("alignment", &options.alignment), std::pair("separation", &options.separation)}) {
    const data::Node* value = node.find(key);
    if (value == nullptr) continue;
    *number = data::read_float(*value);
    if (*number < 0) value->fail("this cannot be negative");
  }
  const data::Node* with = node.find("with");
  if (with == nullptr) return rule;
  const TypeInfo* type =
      find_named(scenario_agents.project().expect(scenario_agents.library().types()), with->scalar("a placed type"));
  if (type == nullptr || !type->placed) with->fail_expected("a placed type");
  rule.type = type->name;
  return rule;
}

// The rig is the agent's `rig`, as in the combat library, unless a parameter has that name.
void read_clip(const data::Node& node, FormulaReader& formulas, const FormulaScope& scope, MoveRule& rule) {
  const VariableInfo* lengths = formulas.scenario_agents().find_variable("clip_length");
  const VariableInfo* rig = formulas.scenario_agents().find_variable("rig");
  if (lengths == nullptr || !lengths->shared || lengths->indices.size() != 2 || rig == nullptr ||
      !rig->indices.empty() || rig->type->name != lengths->indices[0]->name) {
    node.fail(
        "this plays a clip that `dandori sample` has measured, so the domain needs a `var rig: Rig` and a "
        "`shared var clip_length(Rig, Clip): float`");
  }
  if (const ParameterInfo* given = find_named(scope.parameters, "rig"); given && given->type->name != rig->type->name)
    node.fail("this plays a clip of `rig`, which here means its parameter 'rig', but that is not a rig");
  rule.clip = formulas.expression(node, *lengths->indices[1], "plays", scope);
  rule.rig = formulas.expression(data::Node::of({"plays", "rig"}), *rig->type, "plays", scope);
}

void check_move_keys(const data::Node& action, const MoveRule& rule) {
  const auto refuse = [&](std::string_view key, bool is_wrong, std::string message) {
    if (const data::Node* node = action.find(key); node != nullptr && is_wrong) node->fail(std::move(message));
  };
  for (const std::string_view key : {"moves_to", "velocity", "flocks", "faces", "speed", "turn_rate"})
    refuse(key, rule.clip.has_value(), "the clip that it plays moves and turns the body; to aim that, write 'aims_at'");
  refuse("aims_at", !rule.clip, "'aims_at' goes with 'plays'");
  refuse("moves_to", rule.steers(), "'moves_to' goes along a path, so it does not go with 'velocity' or 'flocks'");
  refuse("moves_to", !rule.speed, "this needs the key 'speed' too, in units a second");
  refuse("flocks", !rule.speed, "this needs the key 'speed' too, which is the most that it may reach");
  refuse("within", !rule.target, "'within' goes with 'moves_to'");
  refuse("speed", !rule.travels(), "'speed' goes with 'moves_to', 'velocity' or 'flocks'");
  refuse("turn_rate", !rule.travels() && !rule.faces, "'turn_rate' goes with 'faces', or with a way to move");
}

}  // namespace

std::optional<MoveRule> read_move_rule(const data::Node& action, FormulaReader& formulas, const FormulaScope& scope) {
  constexpr std::string_view kKeys[] = {"moves_to", "velocity",  "flocks", "faces",  "speed",
                                        "within",   "turn_rate", "plays",  "aims_at"};
  const std::span<const data::Entry> entries = action.entries("");
  const auto first = std::ranges::find_first_of(
      entries, kKeys, {}, [](const data::Entry& entry) { return std::string_view(entry.key.text()); });
  if (first == entries.end()) return std::nullopt;
  const VariableInfo* self = formulas.scenario_agents().find_variable("self");
  if (self == nullptr || self->shared || !self->indices.empty() || !self->type->placed) {
    first->key.fail(
        "this moves the agent's `self`, so the domain needs a `var self` of a placed type, as in "
        "`type Actor placed` and `var self: Actor`");
  }
  const auto amount = [&](std::string_view key) -> std::optional<Formula> {
    const data::Node* node = action.find(key);
    if (node == nullptr) return std::nullopt;
    Formula formula = formulas.expression(*node, kFloatType, key, scope);
    if (formula.code == nullptr && formula.constant.as_float() < 0) node->fail("this cannot be negative");
    return formula;
  };
  MoveRule rule{
      .key = first->key, .within = amount("within"), .speed = amount("speed"), .turn_rate = amount("turn_rate")};
  if (const data::Node* node = action.find("moves_to")) rule.target = formulas.place(*node, "moves_to", scope);
  if (const data::Node* node = action.find("faces")) rule.faces = formulas.place(*node, "faces", scope);
  if (const data::Node* node = action.find("velocity"))
    rule.velocity = formulas.expression(*node, kVectorType, "velocity", scope);
  if (const data::Node* node = action.find("flocks")) rule.flock = read_flock(*node, formulas.scenario_agents());
  if (const data::Node* node = action.find("plays")) read_clip(*node, formulas, scope, rule);
  if (const data::Node* node = action.find("aims_at")) rule.aim = formulas.place(*node, "aims_at", scope);
  check_move_keys(action, rule);
  return rule;
}

}  // namespace dandori::tools::simulate
