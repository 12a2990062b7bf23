#include "tools/suite/pattern.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "tools/common/memory.hpp"
#include "tools/common/messages.hpp"
#include "tools/data/lists.hpp"
#include "tools/data/scalars.hpp"
#include "tools/simulate/scenario.hpp"

namespace dandori::tools::suite {
namespace {

using Subject = PatternReader::Subject;

template <class Choice>
Choice read_choice(const data::Node& node, std::initializer_list<Choice> choices) {
  std::vector<std::string_view> names;
  for (const Choice choice : choices) {
    if (names.emplace_back(dandori::describe(choice)) == node.text()) return choice;
  }
  node.fail_expected(listed(names, "or"));
}

bool is_any(const data::Node& node) { return node.shape() == data::Node::Shape::Plain && node.text() == "_"; }

}  // namespace

bool CallPattern::matches(const simulate::RunCall& actual) const {
  const auto same = [](const simulate::RunValue& wanted, const simulate::RunValue& value) {
    return wanted.text == "_" || wanted.text == value.text;
  };
  return call.name == actual.name &&
         (call.arguments.empty() || std::ranges::equal(call.arguments, actual.arguments, same));
}

bool all_match(std::span<const CallPattern> patterns, std::span<const simulate::RunCall> calls) {
  return std::ranges::equal(patterns, calls, &CallPattern::matches);
}

std::vector<PatternReader::Signature> PatternReader::signatures(Subject subject) {
  std::vector<Signature> found;
  const auto add = [&](const auto& infos, const auto& is_wanted) {
    for (const auto& info : infos) {
      if (is_wanted(info)) found.push_back({info.name, info.parameters});
    }
  };
  if (subject == Subject::Action) {
    if (const auto externs = unless_out_of_memory(library_.externs()))
      add(*externs, [](const ExternInfo& info) { return info.result == nullptr; });
  }
  for (const Domain& domain : domains_) {
    add(domain.tasks(),
        [&](const TaskInfo& task) { return subject == Subject::Task || (subject == Subject::Step && task.primitive); });
    add(domain.goals(), [&](const GoalInfo&) { return subject == Subject::Goal; });
    add(domain.preferences(), [&](const PreferenceInfo&) { return subject == Subject::Preference; });
  }
  return found;
}

CallPattern PatternReader::read(const data::Node& node, Subject subject) {
  constexpr std::array kNouns = {"primitive task", "task", "goal", "extern action", "preference"};
  const data::Call call = data::parse_call(node);
  const std::string& name = call.name.text();
  const std::vector<Signature> known = signatures(subject);
  const Signature* signature = find_named<Signature>(known, name);
  if (signature == nullptr) {
    call.name.fail(fmt::format("there is no {} {}{}", kNouns.at(static_cast<std::size_t>(subject)), quoted(name),
                               did_you_mean(name, names_of(known))));
  }
  if (!call.arguments.empty()) data::check_count(call, signature->parameters);
  CallPattern pattern{{name}};
  for (const data::Node& argument : call.arguments) {
    const TypeInfo& type = *signature->parameters[pattern.call.arguments.size()].type;
    const bool is_named = type.kind == Kind::Enum || type.kind == Kind::Object;
    pattern.call.arguments.push_back(is_any(argument) ? simulate::RunValue{"_"}
                                     : is_named
                                         ? simulate::RunValue{std::string(values_.read_member_name(argument, type))}
                                         : simulate::run_value(values_.read(argument, type), library_));
  }
  return pattern;
}

std::vector<CallPattern> PatternReader::read_list(const data::Node& node, Subject subject) {
  std::vector<CallPattern> patterns;
  for (const data::Node& item : data::one_or_list(node)) patterns.push_back(read(item, subject));
  return patterns;
}

EventPattern::EventPattern(const data::Node& node, PatternReader& reader,
                           const simulate::ScenarioAgents& scenario_agents)
    : place(node) {
  using enum simulate::RunEvent::Kind;
  node.entries("an event, as in {action_start: MoveTo, tick: 3}");
  const data::Node* value = nullptr;
  for (const simulate::RunEvent::Kind candidate : {GoalStart, GoalEnd, Plan, NoPlan, ActionStart, ActionEnd}) {
    const data::Node* found = node.find(simulate::event_name(candidate));
    if (found == nullptr) continue;
    if (value != nullptr) found->fail("each event needs an entry of its own in the list");
    value = found;
    kind = candidate;
  }
  data::check_no_split_call(node);
  node.allow_keys(
      {"goal_start", "goal_end", "plan", "no_plan", "action_start", "action_end", "agent", "tick", "result", "reason"});
  if (value == nullptr)
    node.fail("this needs one of the keys goal_start, goal_end, plan, no_plan, action_start and action_end");
  if (kind == Plan && !is_any(*value)) {
    steps = reader.read_list(*value, Subject::Step);
  } else if (!is_any(*value)) {
    subject = reader.read(*value, kind == NoPlan                         ? Subject::Task
                                  : kind == GoalStart || kind == GoalEnd ? Subject::Goal
                                                                         : Subject::Action);
  }

  if (const data::Node* name = node.find("agent")) agent = scenario_agents.read_id(*name);
  if (const data::Node* tick = node.find("tick")) {
    const std::vector<data::Node> range = data::one_or_list(*tick);
    if (range.empty() || range.size() > 2) tick->fail_expected("a tick, or the first and the last as in [3, 8]");
    first_tick = data::read_count(range.front(), 0, simulate::kMostTicks);
    last_tick = data::read_count(range.back(), first_tick, simulate::kMostTicks);
  }
  if (const data::Node* result = node.find("result")) {
    if (kind != GoalEnd && kind != ActionEnd) result->fail("only goal_end and action_end have a result");
    outcome = read_choice(*result, {Outcome::Success, Outcome::Failure, Outcome::Aborted});
  }
  if (const data::Node* why = node.find("reason")) {
    if (kind != Plan && kind != NoPlan) why->fail("only plan and no_plan have a reason");
    reason = read_choice(
        *why, {Reason::Start, Reason::Arguments, Reason::StepFailed, Reason::Unmet, Reason::Invalid, Reason::Better});
  }
}

bool EventPattern::resembles(const simulate::RunEvent& event) const {
  return event.kind == kind && (!subject || subject->call.name == event.subject.name) &&
         (!agent || agent == event.agent);
}

bool EventPattern::matches(const simulate::RunEvent& event) const {
  return resembles(event) && (!subject || subject->matches(event.subject)) &&
         (!steps || all_match(*steps, event.steps)) && event.tick >= first_tick && event.tick <= last_tick &&
         (!outcome || outcome == event.outcome) && (!reason || reason == event.reason);
}

std::string flow_text(const data::Node& node) {
  std::string text;
  if (node.shape() == data::Node::Shape::List) {
    for (const data::Node& item : node.items("")) text.append(text.empty() ? "" : ", ").append(flow_text(item));
    return "[" + text + "]";
  }
  if (node.shape() != data::Node::Shape::Map) return node.text();
  for (const auto& [key, value] : node.entries(""))
    text += fmt::format("{}{}: {}", text.empty() ? "" : ", ", key.text(), flow_text(value));
  return "{" + text + "}";
}

}  // namespace dandori::tools::suite
