#include "tools/simulate/stand_in.hpp"

#include <algorithm>
#include <cmath>

#include "dandori/capture.hpp"

namespace dandori::tools::simulate {
namespace {

// An action's memory holds its outcome, and above that the ticks that it has left.
constexpr std::uint64_t kOneTick = 4;

// In whole ticks. A hair over one is the rounding of a float.
double ticks_for(float seconds, float dt) {
  constexpr double kSlack = 1e-3;
  return std::ceil(static_cast<double>(seconds) / dt - kSlack);
}

void move_events(std::vector<RunEvent>& from, std::size_t first, std::vector<RunEvent>& to) {
  const auto start = from.begin() + static_cast<std::ptrdiff_t>(first);
  to.insert(to.end(), std::make_move_iterator(start), std::make_move_iterator(from.end()));
  from.erase(start, from.end());
}

}  // namespace

template <class Work, class Returned>
Returned StandIn::guarded(Returned otherwise, const Work& work) {
  if (stage_ == nullptr || error_) return otherwise;
  try {
    return work();
  } catch (...) {
    error_ = std::current_exception();
    return otherwise;
  }
}

void StandIn::rethrow() const {
  if (error_) std::rethrow_exception(error_);
}

StandIn::StandIn(project::Project& project) : project_(project) {
  const ActionBinding action{[](void* user, ActionCall& call) {
                               auto& self = *static_cast<StandIn*>(user);
                               return self.guarded(Outcome::Failure, [&] { return self.start(call); });
                             },
                             [](void* user, ActionCall& call) {
                               auto& self = *static_cast<StandIn*>(user);
                               call.memory -= call.memory >= kOneTick ? kOneTick : 0;
                               return self.guarded(Outcome::Failure, [&] { return self.go_on(call); });
                             },
                             [](void* user, ActionCall& call) {
                               auto& self = *static_cast<StandIn*>(user);
                               self.guarded(Outcome::Aborted,
                                            [&] { return self.end(call, *self.rule_for(call), Outcome::Aborted); });
                             },
                             this};
  const auto answer = [](void* user, std::uint64_t asker, std::span<const Value> arguments) {
    const Def& def = *static_cast<Def*>(user);
    return def.stand_in->guarded(Value(), [&] { return def.stand_in->give_answer(*def.info, asker, arguments); });
  };
  Library& library = project.library();
  for (const ExternInfo& info : project.expect(library.externs())) {
    project.expect(info.result == nullptr ? library.bind_action(info.name, action)
                                          : library.bind(info.name, {answer, &defs_.emplace_back(Def{this, &info})}));
  }
}

void StandIn::listen(CrowdOptions& options) {
  options.user = this;
  options.on_event = [](void* user, const AgentEvent& event) {
    auto& self = *static_cast<StandIn*>(user);
    self.guarded(false, [&] {
      self.record(event);
      return true;
    });
  };
}

void StandIn::begin(const Scenario& scenario, Stage& stage, RunRecord& record) {
  scenario_ = &scenario;
  stage_ = &stage;
  record_ = &record;
  performers_.assign(scenario.own_rules.size(), {scenario.rules.answers});
  for (std::size_t role = 0; role < performers_.size(); ++role) add_answers(scenario.own_rules[role].answers, role);
}

const ActionRule* StandIn::rule_for(const ActionCall& call) const {
  for (const Rules* rules : {&scenario_->own_rules[call.agent_user], &scenario_->rules}) {
    if (const auto found = rules->actions.find(call.action->name); found != rules->actions.end()) return &found->second;
  }
  return nullptr;
}

Outcome StandIn::start(ActionCall& call) {
  const ActionRule* rule = rule_for(call);
  if (rule == nullptr) return Outcome::Success;
  const Frame frame{call.agent_user, call.arguments};
  const double ticks = rule->ticks     ? stage_->evaluate(*rule->ticks, frame).as_int()
                       : rule->seconds ? ticks_for(stage_->evaluate(*rule->seconds, frame).as_float(), scenario_->dt)
                                       : 0;
  const std::size_t run = performers_[call.agent_user].runs[call.action->name]++;
  call.memory = static_cast<std::uint64_t>(std::clamp<double>(ticks, 0, kMostTicks)) * kOneTick +
                static_cast<std::uint64_t>(rule->results[std::min(run, rule->results.size() - 1)]);
  stage_->execute(rule->on_start, frame);
  return go_on(call);
}

Outcome StandIn::go_on(ActionCall& call) {
  const ActionRule& rule = *rule_for(call);
  if (rule.fails_if && stage_->evaluate(*rule.fails_if, {call.agent_user, call.arguments}).as_bool()) {
    return end(call, rule, Outcome::Failure);
  }
  const Outcome outcome = call.memory < kOneTick ? static_cast<Outcome>(call.memory) : Outcome::Running;
  return outcome == Outcome::Running ? outcome : end(call, rule, outcome);
}

Outcome StandIn::end(const ActionCall& call, const ActionRule& rule, Outcome outcome) {
  const Frame frame{call.agent_user, call.arguments};
  const std::size_t first = record_->events.size();
  if (outcome == Outcome::Success) stage_->execute(rule.on_success, frame);
  stage_->execute(rule.on_end, frame);
  move_events(record_->events, first, after_end_);
  return outcome;
}

void StandIn::add_answers(const Answers& answers, std::optional<std::size_t> role) {
  for (std::size_t at = 0; at < performers_.size(); ++at) {
    if (role && role != at) continue;
    for (const auto& [def, rows] : answers) {
      std::vector<AnswerRow>& all = performers_[at].answers[def];
      for (const AnswerRow& row : rows) {
        // An event that repeats would pile up its rows.
        std::erase_if(all, [&](const AnswerRow& old) {
          return old.answer.place.file() == row.answer.place.file() &&
                 old.answer.place.offset() == row.answer.place.offset() &&
                 std::ranges::equal(old.arguments, row.arguments, [](const Formula& one, const Formula& other) {
                   return one.place.text() == other.place.text();
                 });
        });
        all.push_back(row);
      }
    }
  }
}

Value StandIn::answer(const ExternInfo& def, std::size_t role, std::span<const Value> arguments) const {
  const Answers& answers = performers_[role].answers;
  const Frame frame{role, arguments};
  if (const auto rows = answers.find(def.name); rows != answers.end()) {
    for (auto row = rows->second.rbegin(); row != rows->second.rend(); ++row) {
      const auto is_argument = [&](const Formula& key, Value argument) {
        const Value value = stage_->evaluate(key, frame);
        return argument.kind() == Kind::Float ? value.as_float() == argument.as_float() : value == argument;
      };
      if (!std::ranges::equal(row->arguments, arguments.first(row->arguments.size()), is_argument)) continue;
      const Value value = stage_->evaluate(row->answer, frame);
      return def.result->kind == Kind::Float ? value.as_float() : value;
    }
  }
  // An answer of another type stands for the declared one.
  return def.result->kind == Kind::Bool ? Value(0) : Value(false);
}

Value StandIn::give_answer(const ExternInfo& def, std::size_t role, std::span<const Value> arguments) {
  const Value value = answer(def, role, arguments);
  if (remembers_) {
    // The first stays: if a later one differs, the agent has to hear of it.
    performers_[role].given.try_emplace(stage_->describe(def.name, arguments).text(),
                                        Given{&def, {arguments.begin(), arguments.end()}, value});
  }
  return value;
}

void StandIn::refresh_answers() {
  for (std::size_t role = 0; role < performers_.size(); ++role) {
    if (!stage_->is_present(role)) continue;
    std::erase_if(performers_[role].given,
                  [&](const auto& entry) { return stage_->any_removed(entry.second.arguments); });
    for (auto& [text, given] : performers_[role].given) {
      const Value value = answer(*given.def, role, given.arguments);
      if (std::exchange(given.answer, value) == value) continue;
      stage_->crowd().notify(stage_->agent(role), given.def->name);
      stage_->note(role, text + " is now " + stage_->describe(value).text);
    }
  }
}

void StandIn::record(const AgentEvent& event) {
  RunEvent& added = stage_->add_event(static_cast<RunEvent::Kind>(event.kind), event.agent_user,
                                      stage_->describe(event.name, event.arguments));
  added.outcome = event.outcome;
  added.utility = event.utility;
  added.forced = event.forced;
  added.reason = event.reason;
  added.status = event.status;
  added.score = event.score;
  for (const Step& step : event.steps) added.steps.push_back(stage_->describe(step.task->name, step.arguments));
  if (event.kind == EventKind::Plan || event.kind == EventKind::NoPlan) capture_if_wanted(event.agent, added);
  if (event.kind == EventKind::ActionEnd) move_events(after_end_, 0, record_->events);
}

void StandIn::capture_if_wanted(Agent agent, const RunEvent& event) {
  if (capture_ == nullptr || event.tick > capture_->last_tick || !capture_->roles[*event.agent]) return;
  const auto keep = [](void* user, std::span<const std::byte> bytes) {
    auto& self = *static_cast<StandIn*>(user);
    self.guarded(false, [&] {
      self.capture_->bytes.assign(reinterpret_cast<const char*>(bytes.data()), bytes.size());
      return true;
    });
  };
  const bool remembered = std::exchange(remembers_, false);
  project_.expect(capture(stage_->crowd(), agent, {keep, this}));
  remembers_ = remembered;
  capture_->event = event;
}

}  // namespace dandori::tools::simulate
