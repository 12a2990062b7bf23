#include "tools/simulate/scenario.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "tools/common/messages.hpp"
#include "tools/data/lists.hpp"
#include "tools/data/scalars.hpp"

namespace dandori::tools::simulate {
namespace {

constexpr std::uint64_t kLargestMailbox = 1'000'000;

std::optional<Formula> read_optional(const data::Node& parent, std::string_view key, const TypeInfo& type,
                                     FormulaReader& formulas, const FormulaScope& scope) {
  const data::Node* node = parent.find(key);
  return node == nullptr ? std::nullopt : std::optional(formulas.expression(*node, type, key, scope));
}

float read_seconds(const data::Node* node, float otherwise) {
  if (node == nullptr) return otherwise;
  const float seconds = data::read_float(*node);
  if (seconds < 0) node->fail("a time cannot be negative");
  return seconds;
}

void read_hit(const data::Node& action, FormulaReader& formulas, const FormulaScope& scope, ActionRule& rule) {
  const data::Node* steps = action.find("on_hit");
  const data::Node* seconds = action.find("hit_seconds");
  const bool plays = rule.move && rule.move->clip;
  if (seconds != nullptr && plays) seconds->fail("the clip that it plays says when it hits");
  if (seconds != nullptr && steps == nullptr) seconds->fail("'hit_seconds' goes with 'on_hit'");
  if (steps != nullptr && seconds == nullptr && !plays)
    steps->fail("this needs the key 'hit_seconds' or 'plays' too, to say when");
  rule.hit_seconds = read_optional(action, "hit_seconds", kFloatType, formulas, scope);
  rule.on_hit = read_steps(steps, formulas, plays ? formulas.widened(scope, {"hit_place", &kVectorType}) : scope);
}

ActionRule read_action(const data::Node& node, FormulaReader& formulas, const FormulaScope& scope) {
  node.entries("how the action goes, as in {ticks: 3}");
  data::check_no_split_call(node);
  node.allow_keys({"ticks", "seconds", "result", "fails_if", "on_start", "on_success", "on_end", "moves_to", "speed",
                   "within", "faces", "turn_rate", "velocity", "flocks", "plays", "aims_at", "on_hit", "hit_seconds"});
  for (const data::Node* length : {node.find("ticks"), node.find("seconds"), node.find("hit_seconds")}) {
    if (length != nullptr && length->text().starts_with('-')) length->fail("a time cannot be negative");
  }
  ActionRule rule{read_optional(node, "ticks", kIntType, formulas, scope),
                  read_optional(node, "seconds", kFloatType, formulas, scope),
                  {},
                  read_optional(node, "fails_if", kBoolType, formulas, scope),
                  read_steps(node.find("on_start"), formulas, scope),
                  read_steps(node.find("on_success"), formulas, scope),
                  read_steps(node.find("on_end"), formulas, scope),
                  read_move_rule(node, formulas, scope)};
  read_hit(node, formulas, scope, rule);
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
  // With nowhere to arrive, it would end before it had moved.
  const bool is_endless = rule.move && rule.move->steers() && !rule.ticks && !rule.seconds;
  if (is_endless && std::ranges::any_of(rule.results, [](Outcome result) { return result != Outcome::Running; }))
    node.find("result")->fail("an action that steers needs 'ticks' or 'seconds' to have a result");
  if (rule.results.empty()) rule.results = {is_endless ? Outcome::Running : Outcome::Success};
  return rule;
}

std::vector<Formula> read_answer(const data::Node& node, const ExternInfo& def, FormulaReader& formulas) {
  const FormulaScope scope{def.parameters};
  if (!def.is_query) return {formulas.expression(node, *def.result, def.name, scope)};
  if (node.is_scalar() && !node.is_null()) return {formulas.source(node, *def.result, def.name, scope)};
  std::vector<Formula> items;
  for (const data::Node& item : data::one_or_list(node))
    items.push_back(formulas.expression(item, *def.result, def.name, scope));
  return items;
}

void read_answer_rows(const data::Node& node, const ExternInfo& def, FormulaReader& formulas,
                      std::vector<Formula>& arguments, std::vector<AnswerRow>& rows) {
  if (node.shape() != data::Node::Shape::Map || arguments.size() == def.parameters.size()) {
    rows.push_back({arguments, node, read_answer(node, def, formulas)});
    return;
  }
  const ParameterInfo& parameter = def.parameters[arguments.size()];
  for (const auto& [key, value] : node.entries("")) {
    arguments.push_back(formulas.expression(key, *parameter.type, parameter.name, {}));
    read_answer_rows(value, def, formulas, arguments, rows);
    arguments.pop_back();
  }
}

void read_answers(const data::Node& parent, FormulaReader& formulas, Answers& answers) {
  const data::Node* node = parent.find("answers");
  if (node == nullptr) return;
  const std::span<const data::Entry> entries = node->entries("extern defs with their answers, as in {visible: true}");
  data::check_no_split_call(*node);
  for (const auto& [name, value] : entries) {
    const ExternInfo& def = formulas.scenario_agents().read_extern(name, false);
    std::vector<Formula> arguments;
    read_answer_rows(value, def, formulas, arguments, answers[def.name]);
  }
}

void read_rules(const data::Node& parent, FormulaReader& formulas, Rules& rules, ErrorList& errors) {
  errors.attempt([&] { read_answers(parent, formulas, rules.answers); });
  const data::Node* actions = parent.find("actions");
  if (actions == nullptr) return;
  for (const data::Entry& entry : actions->entries("actions by name, as in {MoveTo: {ticks: 3}}")) {
    errors.attempt([&] {
      const ExternInfo& action = formulas.scenario_agents().read_extern(entry.key, true);
      rules.actions.insert_or_assign(action.name, read_action(entry.value, formulas, {action.parameters}));
    });
  }
}

void read_timing(const data::Node& node, ScenarioEvent& event) {
  const data::Node* tick = node.find("tick");
  if (tick == nullptr && node.find("when") == nullptr) node.fail("an event needs the key 'tick' or 'when'");
  if (tick != nullptr) event.tick = data::read_count(*tick, 0, kMostTicks);
  const data::Node* every = node.find("every");
  if (every == nullptr) return;
  event.every = data::read_count(*every, 1, kMostTicks);
  if (node.find("when") != nullptr)
    every->fail("'every' does not go with 'when'; to repeat while a formula is true, write 'if'");
  if (node.find("join") != nullptr) every->fail("an agent can join only once; under 'do', each new one gets a number");
}

ScenarioEvent read_event(const data::Node& node, FormulaReader& formulas) {
  const ScenarioAgents& scenario_agents = formulas.scenario_agents();
  const auto read_agents = [&](std::string_view key) {
    const data::Node* names = node.find(key);
    return names == nullptr || data::one_or_list(*names).empty() ? AgentChoice() : scenario_agents.read_choice(*names);
  };
  ScenarioEvent event{node};
  read_timing(node, event);
  if (const data::Node* agent = node.find("agent")) event.agents = scenario_agents.read_choice(*agent);
  const FormulaScope scope{{}, event.agents || scenario_agents.all().size() == 1};
  event.trigger = read_optional(node, "when", kBoolType, formulas, scope);
  event.condition = read_optional(node, "if", kBoolType, formulas, scope);
  event.at = read_spawn_place(node, formulas, scope);
  event.terrain = read_terrain(node.find("terrain"), formulas, scope);
  event.steps = read_steps(node.find("do"), formulas, scope);
  if (const data::Node* sent = node.find("send")) {
    for (const data::Node& item : data::nonempty_list(*sent)) event.sendings.push_back(formulas.sending(item, scope));
  }
  event.pace = PaceChange::read(node);
  event.stopped = read_agents("stop");
  event.paused = read_agents("pause");
  event.resumed = read_agents("resume");
  event.removed = read_removals(node.find("remove"), formulas, scope);
  read_answers(node, formulas, event.answers);
  event.seconds = read_seconds(node.find("seconds"), std::numeric_limits<float>::max());
  const data::Node* force = node.find("force");
  if (force != nullptr && !scope.has_agent)
    force->fail("this event needs the key 'agent', to say whose goal is forced");
  if (force == nullptr && node.find("seconds") != nullptr) node.find("seconds")->fail("'seconds' goes with 'force'");
  return event;
}

}  // namespace

void Scenario::check_keys(const data::Node& document) {
  document.allow_keys({"objects", "state", "dt", "actions", "events", "agents", "answers", "until", "budget",
                       "think_interval", "retry_delay", "expect_wait", "mailbox_size", "map", "up", "marks", "layers",
                       "place_tolerance", "sense_interval"});
  for (const data::Node& event : events_of(document)) {
    event.entries("an event, as in {tick: 5, set: {hp: 0}}");
    data::check_no_split_call(event);
    event.allow_keys({"tick", "set",     "every",   "if",      "agent",    "note",          "spawn",  "join",
                      "do",   "answers", "force",   "seconds", "stop",     "resume",        "remove", "when",
                      "send", "at",      "terrain", "pause",   "priority", "think_interval"});
  }
}

Scenario::Scenario(std::span<const data::Node> documents, FormulaReader& formulas) {
  const ScenarioAgents& scenario_agents = formulas.scenario_agents();
  own_rules.resize(scenario_agents.all().size());
  ErrorList errors;
  for (const data::Node& document : documents) {
    dt = read_seconds(document.find("dt"), dt);
    if (dt == 0) document.find("dt")->fail("a tick must be longer than 0 seconds");
    if (const data::Node* work = document.find("budget"))
      budget = data::read_count(written_budget.emplace(*work), 1, kNoBudget);
    options.think_interval = read_seconds(document.find("think_interval"), options.think_interval);
    options.retry_delay = read_seconds(document.find("retry_delay"), options.retry_delay);
    options.expect_wait = read_seconds(document.find("expect_wait"), options.expect_wait);
    options.sense_interval = read_seconds(document.find("sense_interval"), options.sense_interval);
    if (const data::Node* tolerance = document.find("place_tolerance")) {
      options.place_tolerance = data::read_float(*tolerance);
      if (options.place_tolerance < 0) tolerance->fail("a distance cannot be negative");
    }
    if (const data::Node* size = document.find("mailbox_size"))
      options.mailbox_size = static_cast<std::uint32_t>(data::read_count(*size, 1, kLargestMailbox));
    if (const data::Node* end = document.find("until"))
      until = formulas.expression(*end, kBoolType, "until", {{}, scenario_agents.all().size() == 1});
    read_rules(document, formulas, rules, errors);
    for (const data::Node& event : events_of(document))
      errors.attempt([&] { (event.find("when") ? triggered : events).push_back(read_event(event, formulas)); });
  }
  for (std::size_t agent_id = 0; agent_id < own_rules.size(); ++agent_id) {
    if (const std::optional<data::Node>& entry = scenario_agents.all()[agent_id].entry)
      read_rules(*entry, formulas, own_rules[agent_id], errors);
  }
  errors.throw_if_any();
  std::ranges::stable_sort(events, {}, &ScenarioEvent::tick);
}

}  // namespace dandori::tools::simulate
