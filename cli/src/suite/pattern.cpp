#include "suite/pattern.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "data/lists.hpp"
#include "data/scalars.hpp"
#include "run/scenario.hpp"
#include "support/names.hpp"

namespace dandori::cli {
namespace {

using Subject = PatternReader::Subject;

template <class Choice>
Choice read_choice(const Node& node, std::initializer_list<Choice> choices) {
  std::vector<std::string_view> names;
  for (const Choice choice : choices) {
    if (names.emplace_back(dandori::describe(choice)) == node.text()) return choice;
  }
  node.fail_expected(listed(names, "or"));
}

bool is_any(const Node& node) { return node.shape() == Node::Shape::Plain && node.text() == "_"; }

}  // namespace

bool CallPattern::matches(const RunCall& actual) const {
  const auto same = [](const RunValue& wanted, const RunValue& value) {
    return wanted.text == "_" || wanted.text == value.text;
  };
  return call.name == actual.name &&
         (call.arguments.empty() || std::ranges::equal(call.arguments, actual.arguments, same));
}

bool all_match(std::span<const CallPattern> patterns, std::span<const RunCall> calls) {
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
    if (const auto externs = library_.externs())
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

CallPattern PatternReader::read(const Node& node, Subject subject) {
  constexpr std::array kNouns = {"primitive task", "task", "goal", "extern action", "preference"};
  const Call call = parse_call(node);
  const std::string& name = call.name.text();
  const std::vector<Signature> known = signatures(subject);
  const Signature* signature = find_named<Signature>(known, name);
  if (signature == nullptr) {
    call.name.fail(fmt::format("there is no {} {}{}", kNouns.at(static_cast<std::size_t>(subject)), quoted(name),
                               did_you_mean(name, names_of(known))));
  }
  if (!call.arguments.empty()) check_count(call, signature->parameters);
  CallPattern pattern{{name}};
  for (const Node& argument : call.arguments) {
    const TypeInfo& type = *signature->parameters[pattern.call.arguments.size()].type;
    const bool is_named = type.kind == Kind::Enum || type.kind == Kind::Object;
    pattern.call.arguments.push_back(is_any(argument) ? RunValue{"_"}
                                     : is_named       ? RunValue{std::string(values_.read_member_name(argument, type))}
                                                      : run_value(values_.read(argument, type), library_));
  }
  return pattern;
}

std::vector<CallPattern> PatternReader::read_list(const Node& node, Subject subject) {
  std::vector<CallPattern> patterns;
  for (const Node& item : one_or_list(node)) patterns.push_back(read(item, subject));
  return patterns;
}

EventPattern::EventPattern(const Node& node, PatternReader& reader, const Cast& cast) : place(node) {
  using enum RunEvent::Kind;
  node.entries("an event, as in {action_start: MoveTo, tick: 3}");
  const Node* value = nullptr;
  for (const RunEvent::Kind candidate : {GoalStart, GoalEnd, Plan, NoPlan, ActionStart, ActionEnd}) {
    const Node* found = node.find(describe(candidate));
    if (found == nullptr) continue;
    if (value != nullptr) found->fail("each event needs an entry of its own in the list");
    value = found;
    kind = candidate;
  }
  check_no_split_call(node);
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

  if (const Node* name = node.find("agent")) agent = cast.read_role(*name);
  if (const Node* tick = node.find("tick")) {
    const std::vector<Node> range = one_or_list(*tick);
    if (range.empty() || range.size() > 2) tick->fail_expected("a tick, or the first and the last as in [3, 8]");
    first_tick = read_count(range.front(), 0, kMostTicks);
    last_tick = read_count(range.back(), first_tick, kMostTicks);
  }
  if (const Node* result = node.find("result")) {
    if (kind != GoalEnd && kind != ActionEnd) result->fail("only goal_end and action_end have a result");
    outcome = read_choice(*result, {Outcome::Success, Outcome::Failure, Outcome::Aborted});
  }
  if (const Node* why = node.find("reason")) {
    if (kind != Plan && kind != NoPlan) why->fail("only plan and no_plan have a reason");
    reason = read_choice(*why, {Reason::Start, Reason::Arguments, Reason::StepFailed, Reason::Invalid, Reason::Better});
  }
}

bool EventPattern::resembles(const RunEvent& event) const {
  return event.kind == kind && (!subject || subject->call.name == event.subject.name) &&
         (!agent || agent == event.agent);
}

bool EventPattern::matches(const RunEvent& event) const {
  return resembles(event) && (!subject || subject->matches(event.subject)) &&
         (!steps || all_match(*steps, event.steps)) && event.tick >= first_tick && event.tick <= last_tick &&
         (!outcome || outcome == event.outcome) && (!reason || reason == event.reason);
}

std::string flow_text(const Node& node) {
  std::string text;
  if (node.shape() == Node::Shape::List) {
    for (const Node& item : node.items("")) text.append(text.empty() ? "" : ", ").append(flow_text(item));
    return "[" + text + "]";
  }
  if (node.shape() != Node::Shape::Map) return node.text();
  for (const auto& [key, value] : node.entries(""))
    text += fmt::format("{}{}: {}", text.empty() ? "" : ", ", key.text(), flow_text(value));
  return "{" + text + "}";
}

}  // namespace dandori::cli
