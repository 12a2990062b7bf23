#include "tools/suite/pattern.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "dandori/vectors.hpp"
#include "library/domain_data.hpp"
#include "support/access.hpp"
#include "tools/common/memory.hpp"
#include "tools/common/messages.hpp"
#include "tools/data/lists.hpp"
#include "tools/data/scalars.hpp"
#include "tools/simulate/event_text.hpp"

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

struct KindKey {
  std::string_view key;
  simulate::RunEvent::Kind kind;
  Subject subject;
};

using RunKind = simulate::RunEvent::Kind;

constexpr KindKey kEventKeys[] = {{"goal_start", RunKind::GoalStart, Subject::Goal},
                                  {"goal_end", RunKind::GoalEnd, Subject::Goal},
                                  {"plan", RunKind::Plan, Subject::Step},
                                  {"no_plan", RunKind::NoPlan, Subject::Task},
                                  {"action_start", RunKind::ActionStart, Subject::Action},
                                  {"action_end", RunKind::ActionEnd, Subject::Action},
                                  {"received", RunKind::Received, Subject::Event},
                                  {"dropped", RunKind::Dropped, Subject::Event},
                                  {"hold", RunKind::Hold, Subject::Resource},
                                  {"release", RunKind::Release, Subject::Resource}};
constexpr KindKey kLastingKeys[] = {{"action", RunKind::ActionStart, Subject::Action},
                                    {"goal", RunKind::GoalStart, Subject::Goal},
                                    {"hold", RunKind::Hold, Subject::Resource}};

void check_keys(const data::Node& node, EventPattern::Use use) {
  data::check_no_split_call(node);
  if (use == EventPattern::Use::Lasting) {
    node.allow_keys({"action", "goal", "hold", "agent", "tick", "exactly", "at_least", "at_most", "each_agent"});
  } else if (use == EventPattern::Use::Counted) {
    node.allow_keys({"goal_start", "goal_end", "plan", "no_plan", "action_start", "action_end", "received", "dropped",
                     "hold", "release", "agent", "tick", "result", "reason", "exactly", "at_least", "at_most",
                     "each_agent"});
  } else {
    node.allow_keys({"goal_start", "goal_end", "plan", "no_plan", "action_start", "action_end", "received", "dropped",
                     "hold", "release", "agent", "tick", "result", "reason"});
  }
}

const KindKey& read_kind(const data::Node& node, std::span<const KindKey> keys) {
  const KindKey* given = nullptr;
  std::string all;
  for (const KindKey& each : keys) {
    all.append(all.empty() ? "" : &each == &keys.back() ? " and " : ", ").append(each.key);
    const data::Node* found = node.find(each.key);
    if (found == nullptr) continue;
    if (given != nullptr) found->fail("each event needs an entry of its own in the list");
    given = &each;
  }
  if (given == nullptr) node.fail("this needs one of the keys " + all);
  return *given;
}

bool is_any(const data::Node& node) { return node.shape() == data::Node::Shape::Plain && node.text() == "_"; }

}  // namespace

bool CallPattern::matches(const simulate::RunCall& actual) const {
  const auto same = [&](const simulate::RunValue& wanted, const simulate::RunValue& value) {
    const bool are_vectors = wanted.type == simulate::RunValue::Type::Vector && value.type == wanted.type;
    return wanted.text == "_" || (are_vectors && distance(wanted.vector, value.vector) <= tolerance) ||
           wanted.text == value.text ||
           (scenario_agents != nullptr && scenario_agents->stem_of(value.text) == wanted.text);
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
  if (const auto schema = unless_out_of_memory(detail::current_schema(library_))) {
    add((*schema)->resource_infos, [&](const ResourceInfo&) { return subject == Subject::Resource; });
  }
  for (const Domain& domain : domains_) {
    add(domain.tasks(),
        [&](const TaskInfo& task) { return subject == Subject::Task || (subject == Subject::Step && task.primitive); });
    // With those of its senses.
    add(detail::Access::data(domain)->program.event_infos, [&](const EventInfo&) { return subject == Subject::Event; });
    add(domain.goals(), [&](const GoalInfo&) { return subject == Subject::Goal; });
    add(domain.preferences(), [&](const PreferenceInfo&) { return subject == Subject::Preference; });
  }
  return found;
}

CallPattern PatternReader::read(const data::Node& node, Subject subject) {
  constexpr std::array kNouns = {"primitive task", "task", "goal", "extern action", "preference", "event", "resource"};
  const data::Call call = data::parse_call(node);
  const std::string& name = call.name.text();
  const std::vector<Signature> known = signatures(subject);
  const Signature* signature = find_named<Signature>(known, name);
  if (signature == nullptr) {
    call.name.fail(fmt::format("there is no {} {}{}", kNouns.at(static_cast<std::size_t>(subject)), quoted(name),
                               did_you_mean(name, names_of(known))));
  }
  if (!call.arguments.empty()) data::check_count(call, signature->parameters);
  CallPattern pattern{{name}, scenario_agents_, tolerance_};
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

EventPattern::EventPattern(const data::Node& node, Use use, PatternReader& reader, const simulate::Run& of)
    : place(node), run(&of) {
  using enum simulate::RunEvent::Kind;
  node.entries(use == Use::Lasting ? "what lasts, as in {action: Swing, at_most: 2}"
                                   : "an event, as in {action_start: MoveTo, tick: 3}");
  check_keys(node, use);
  const KindKey& given = use == Use::Lasting ? read_kind(node, kLastingKeys) : read_kind(node, kEventKeys);
  const data::Node& value = *node.find(given.key);
  kind = given.kind;
  if (kind == Plan && !is_any(value)) {
    steps = reader.read_list(value, Subject::Step);
  } else if (!is_any(value)) {
    subject = reader.read(value, given.subject);
  }
  if (kind == Dropped && subject && !subject->call.arguments.empty())
    value.fail("of a dropped event only the name is known");

  if (const data::Node* names = node.find("agent")) agents = of.scenario_agents().read_choice(*names);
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

bool EventPattern::is_about(const simulate::RunEvent& event) const {
  return event.agent && (!agents || run->scenario_agents().is_chosen(*agents, run->record().agents[*event.agent]));
}

bool EventPattern::resembles(const simulate::RunEvent& event) const {
  return event.kind == kind && (!subject || subject->call.name == event.subject.name) && is_about(event);
}

bool EventPattern::matches(const simulate::RunEvent& event) const {
  return resembles(event) && (!subject || subject->matches(event.subject)) &&
         (!steps || all_match(*steps, event.steps)) && event.tick >= first_tick && event.tick <= last_tick &&
         (!outcome || outcome == event.outcome) && (!reason || reason == event.reason);
}

std::string event_line(const simulate::RunRecord& record, const simulate::RunEvent& event) {
  return fmt::format("tick {}: {}{}", event.tick,
                     record.agents.size() > 1 && event.agent ? record.agents[*event.agent] + ": " : "",
                     simulate::event_summary(event));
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
