#include "tools/simulate/scenario.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "tools/common/memory.hpp"
#include "tools/common/messages.hpp"
#include "tools/data/lists.hpp"
#include "tools/data/scalars.hpp"

namespace dandori::tools::simulate {
namespace {

std::optional<Formula> read_optional(const data::Node* node, const TypeInfo& type, const FormulaScope& scope) {
  return node == nullptr ? std::nullopt : std::optional(read_formula(*node, type, scope));
}

float read_seconds(const data::Node* node, float otherwise) {
  if (node == nullptr) return otherwise;
  const float seconds = data::read_float(*node);
  if (seconds < 0) node->fail("a time cannot be negative");
  return seconds;
}

std::optional<Formula> read_length(const data::Node* node, const TypeInfo& type, const FormulaScope& scope) {
  if (node != nullptr && node->text().starts_with('-')) node->fail("a time cannot be negative");
  return read_optional(node, type, scope);
}

ActionRule read_action(const data::Node& node, const FormulaScope& scope) {
  node.entries("how the action goes, as in {ticks: 3}");
  data::check_no_split_call(node);
  node.allow_keys({"ticks", "seconds", "result", "fails_if", "on_start", "on_success", "on_end"});
  ActionRule rule{read_length(node.find("ticks"), kIntType, scope),
                  read_length(node.find("seconds"), kFloatType, scope),
                  {},
                  read_optional(node.find("fails_if"), kBoolType, scope),
                  read_statements(node.find("on_start"), scope),
                  read_statements(node.find("on_success"), scope),
                  read_statements(node.find("on_end"), scope)};
  if (rule.ticks && rule.seconds) node.find("seconds")->fail("give 'ticks' or 'seconds', not both");
  if (const data::Node* results = node.find("result")) {
    for (const data::Node& result : data::one_or_list(*results)) {
      constexpr Outcome kResults[] = {Outcome::Success, Outcome::Failure, Outcome::Running};
      const auto* found =
          std::ranges::find(kResults, result.text(), [](Outcome outcome) { return dandori::describe(outcome); });
      if (found == std::end(kResults)) result.fail_expected("success, failure or running");
      rule.results.push_back(*found);
    }
    if (rule.results.empty()) results->fail_expected("success, failure or running");
  }
  if (rule.results.empty()) rule.results = {Outcome::Success};
  return rule;
}

void read_answer_rows(const data::Node& node, const ExternInfo& def, const ScenarioAgents& scenario_agents,
                      std::vector<Formula>& arguments, std::vector<AnswerRow>& rows) {
  if (node.shape() != data::Node::Shape::Map || arguments.size() == def.parameters.size()) {
    rows.push_back({arguments, read_formula(node, *def.result, {scenario_agents, def.parameters})});
    return;
  }
  for (const auto& [key, value] : node.entries("")) {
    arguments.push_back(read_formula(key, *def.parameters[arguments.size()].type, {scenario_agents}));
    read_answer_rows(value, def, scenario_agents, arguments, rows);
    arguments.pop_back();
  }
}

void read_answers(const data::Node& parent, const ScenarioAgents& scenario_agents, Answers& answers) {
  const data::Node* node = parent.find("answers");
  if (node == nullptr) return;
  const std::span<const data::Entry> entries = node->entries("extern defs with their answers, as in {visible: true}");
  data::check_no_split_call(*node);
  for (const auto& [name, value] : entries) {
    const ExternInfo& def = scenario_agents.read_extern(name, false);
    std::vector<Formula> arguments;
    read_answer_rows(value, def, scenario_agents, arguments, answers[def.name]);
  }
}

void read_rules(const data::Node& parent, const ScenarioAgents& scenario_agents, Rules& rules, ErrorList& errors) {
  errors.attempt([&] { read_answers(parent, scenario_agents, rules.answers); });
  const data::Node* actions = parent.find("actions");
  if (actions == nullptr) return;
  for (const data::Entry& entry : actions->entries("actions by name, as in {MoveTo: {ticks: 3}}")) {
    errors.attempt([&] {
      const ExternInfo& action = scenario_agents.read_extern(entry.key, true);
      rules.actions.insert_or_assign(action.name, read_action(entry.value, {scenario_agents, action.parameters}));
    });
  }
}

void check_removable(const data::Node& name, const ScenarioAgents& scenario_agents) {
  std::vector<std::string_view> names = names_of(scenario_agents.all());
  for (const auto& [spawned, object] : scenario_agents.spawnable()) names.emplace_back(spawned);
  if (std::ranges::find(names, name.scalar("the name of an agent or a spawned object")) != names.end()) return;
  if (unless_out_of_memory(scenario_agents.library().object(name.text())))
    name.fail("a declared object cannot be removed; spawn it in an event instead");
  name.fail(
      fmt::format("there is no agent or spawned object {}{}", quoted(name.text()), suggestion(name.text(), names)));
}

ScenarioEvent read_event(const data::Node& node, const ScenarioAgents& scenario_agents) {
  const data::Node* tick = node.find("tick");
  if (tick == nullptr) node.fail("an event needs the key 'tick'");
  ScenarioEvent event{node, data::read_count(*tick, 0, kMostTicks)};
  if (const data::Node* every = node.find("every")) {
    event.every = data::read_count(*every, 1, kMostTicks);
    if (node.find("join") != nullptr) every->fail("an agent can join only once");
  }
  if (const data::Node* agent = node.find("agent")) event.agent = scenario_agents.read_id(*agent);
  if (!event.agent && scenario_agents.all().size() == 1) event.agent = 0;
  const FormulaScope scope{scenario_agents, {}, event.agent.has_value()};
  event.condition = read_optional(node.find("if"), kBoolType, scope);
  event.statements = read_statements(node.find("do"), scope);
  read_answers(node, scenario_agents, event.answers);
  event.seconds = read_seconds(node.find("seconds"), std::numeric_limits<float>::max());
  const data::Node* force = node.find("force");
  if (force != nullptr && !event.agent) force->fail("this event needs the key 'agent', to say whose goal is forced");
  if (force == nullptr && node.find("seconds") != nullptr) node.find("seconds")->fail("'seconds' goes with 'force'");
  if (const data::Node* names = node.find("remove")) {
    for (const data::Node& name : event.removed = data::one_or_list(*names)) check_removable(name, scenario_agents);
  }
  return event;
}

}  // namespace

void Scenario::check_keys(const data::Node& document) {
  document.allow_keys({"objects", "state", "dt", "actions", "events", "agents", "answers", "until", "budget",
                       "think_interval", "retry_delay", "expect_wait"});
  for (const data::Node& event : events_of(document)) {
    event.entries("an event, as in {tick: 5, set: {hp: 0}}");
    data::check_no_split_call(event);
    event.allow_keys({"tick", "set", "every", "if", "agent", "note", "spawn", "join", "do", "answers", "force",
                      "seconds", "stop", "resume", "remove"});
  }
}

Scenario::Scenario(std::span<const data::Node> documents, const ScenarioAgents& scenario_agents)
    : own_rules(scenario_agents.all().size()) {
  ErrorList errors;
  for (const data::Node& document : documents) {
    dt = read_seconds(document.find("dt"), dt);
    if (dt == 0) document.find("dt")->fail("a tick must be longer than 0 seconds");
    if (const data::Node* work = document.find("budget")) budget = data::read_count(*work, 1, kNoBudget);
    options.think_interval = read_seconds(document.find("think_interval"), options.think_interval);
    options.retry_delay = read_seconds(document.find("retry_delay"), options.retry_delay);
    options.expect_wait = read_seconds(document.find("expect_wait"), options.expect_wait);
    if (const data::Node* end = document.find("until"))
      until = read_formula(*end, kBoolType, {scenario_agents, {}, scenario_agents.all().size() == 1});
    read_rules(document, scenario_agents, rules, errors);
    for (const data::Node& event : events_of(document))
      errors.attempt([&] { events.push_back(read_event(event, scenario_agents)); });
  }
  for (std::size_t agent_id = 0; agent_id < own_rules.size(); ++agent_id) {
    if (const std::optional<data::Node>& entry = scenario_agents.all()[agent_id].entry)
      read_rules(*entry, scenario_agents, own_rules[agent_id], errors);
  }
  errors.throw_if_any();
  std::ranges::stable_sort(events, {}, &ScenarioEvent::tick);
}

}  // namespace dandori::tools::simulate
