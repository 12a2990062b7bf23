#include "tools/simulate/mock_host.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <new>

#include "dandori/capture.hpp"
#include "support/assert.hpp"
#include "tools/common/host_answers.hpp"
#include "tools/common/messages.hpp"

namespace dandori::tools::simulate {
namespace {

// An action's memory holds its outcome, and above that the ticks that it has left.
constexpr std::uint64_t kOneTick = 4;

// In whole ticks. A hair over one is the rounding of a float.
double ticks_for(float seconds, float dt) {
  constexpr double kSlack = 1e-3;
  return std::ceil(static_cast<double>(seconds) / dt - kSlack);
}

std::uint64_t whole_ticks(double ticks) { return static_cast<std::uint64_t>(std::clamp<double>(ticks, 0, kMostTicks)); }

void move_events(std::vector<RunEvent>& from, std::size_t first, std::vector<RunEvent>& to) {
  const auto start = from.begin() + static_cast<std::ptrdiff_t>(first);
  to.insert(to.end(), std::make_move_iterator(start), std::make_move_iterator(from.end()));
  from.erase(start, from.end());
}

void add_rows(const Answers& answers, Answers& to) {
  for (const auto& [def, rows] : answers) {
    std::vector<AnswerRow>& all = to[def];
    for (const AnswerRow& row : rows) {
      // An event that repeats would pile up its rows.
      std::erase_if(all, [&](const AnswerRow& old) {
        return old.place.file() == row.place.file() && old.place.offset() == row.place.offset() &&
               std::ranges::equal(old.arguments, row.arguments, [](const Formula& one, const Formula& other) {
                 return one.place().text() == other.place().text();
               });
      });
      all.push_back(row);
    }
  }
}

bool has_vector(std::span<const Value> values) { return std::ranges::count(values, Kind::Vector, &Value::kind) > 0; }

void count_down(ActionCall& call) { call.memory -= call.memory >= kOneTick ? kOneTick : 0; }

Frame frame_of(const ActionCall& call) { return {call.agent_user, call.arguments, Frame::Audience::Others}; }

}  // namespace

template <class Work, class Returned>
Returned MockHost::guarded(Returned otherwise, const Work& work) {
  if (world_ == nullptr || error_) return otherwise;
  try {
    return work();
  } catch (...) {
    error_ = std::current_exception();
    return otherwise;
  }
}

void MockHost::rethrow() const {
  if (error_) std::rethrow_exception(error_);
}

MockHost::MockHost(project::Project& project) : project_(project) {
  const ActionBinding action{[](void* user, ActionCall& call) {
                               auto& self = *static_cast<MockHost*>(user);
                               return self.guarded(Outcome::Failure, [&] { return self.start(call); });
                             },
                             [](void* user, ActionCall& call) {
                               auto& self = *static_cast<MockHost*>(user);
                               count_down(call);
                               return self.guarded(Outcome::Failure, [&] { return self.go_on(call); });
                             },
                             [](void* user, ActionCall& call) {
                               auto& self = *static_cast<MockHost*>(user);
                               self.guarded(Outcome::Aborted,
                                            [&] { return self.end(call, *self.rule_for(call), Outcome::Aborted); });
                             },
                             this};
  const auto answer = [](void* user, std::uint64_t asker, std::span<const Value> arguments) {
    const Def& def = *static_cast<Def*>(user);
    const Answer given =
        def.host->guarded(Answer(), [&] { return def.host->give_answer(*def.info, asker, arguments); });
    return given ? given->front() : declared_answer(*def.info);
  };
  const auto list = [](void* user, std::uint64_t asker, std::span<const Value> arguments, std::span<Value> items) {
    const Def& def = *static_cast<Def*>(user);
    const Answer given =
        def.host->guarded(Answer(), [&] { return def.host->give_answer(*def.info, asker, arguments); });
    return given ? list_answer(*given, items) : 0;
  };
  Library& library = project.library();
  for (const ExternInfo& info : project.expect(library.externs())) {
    if (info.result == nullptr) {
      project.expect(library.bind_action(info.name, action));
      continue;
    }
    Def* def = &defs_.emplace_back(Def{this, &info});
    project.expect(info.is_query ? library.bind_query(info.name, {list, def}) : library.bind(info.name, {answer, def}));
  }
}

void MockHost::listen(CrowdOptions& options) {
  options.user = this;
  options.on_event = [](void* user, const AgentEvent& event) {
    auto& self = *static_cast<MockHost*>(user);
    self.guarded(false, [&] {
      self.record(event);
      return true;
    });
  };
}

void MockHost::begin(const Scenario& scenario, SimulatedWorld& world, RunRecord& record) {
  scenario_ = &scenario;
  world_ = &world;
  record_ = &record;
  movement_.emplace(world, hits_.emplace(world), scenario.dt);
  world.answer_with([this](std::string_view def, std::size_t agent_id, std::span<const Value> arguments,
                           FormulaInputs* inputs) { return answer(def, agent_id, arguments, inputs); });
}

const Rules& MockHost::own_rules(std::size_t agent_id) const {
  return scenario_->own_rules[world_->role(agent_id).index];
}

MockHost::AgentMocks& MockHost::mocks_of(std::size_t agent_id) {
  while (mocks_.size() <= agent_id) {
    const Answers& own = own_rules(mocks_.size()).answers;
    Answers& answers = mocks_.emplace_back(AgentMocks{scenario_->rules.answers}).answers;
    add_rows(own, answers);
    add_rows(answers_for_all_, answers);
  }
  return mocks_[agent_id];
}

const ActionRule* MockHost::rule_for(const ActionCall& call) const {
  for (const Rules* rules : {&own_rules(call.agent_user), &scenario_->rules}) {
    if (const auto found = rules->actions.find(call.action->name); found != rules->actions.end()) return &found->second;
  }
  return nullptr;
}

Outcome MockHost::start(ActionCall& call) {
  const ActionRule* rule = rule_for(call);
  if (rule == nullptr) return Outcome::Success;
  const Frame frame = frame_of(call);
  const auto ticks_in = [&](const Formula& seconds) {
    return ticks_for(world_->evaluate(seconds, frame).as_float(), scenario_->dt);
  };
  const double ticks = rule->ticks     ? world_->evaluate(*rule->ticks, frame).as_int()
                       : rule->seconds ? ticks_in(*rule->seconds)
                                       : 0;
  const auto hit_ticks = rule->hit_seconds ? std::optional(whole_ticks(ticks_in(*rule->hit_seconds))) : std::nullopt;
  const std::size_t run = mocks_of(call.agent_user).runs[call.action->name]++;
  DANDORI_ASSERT(!rule->results.empty());
  // It lasts until its hit, which its end would cancel.
  call.memory = std::max(whole_ticks(ticks), hit_ticks.value_or(0)) * kOneTick +
                static_cast<std::uint64_t>(rule->results[std::min(run, rule->results.size() - 1)]);
  if (rule->move) movement_->begin(call, *rule->move);
  world_->execute(rule->on_start, frame);
  hits_->expect(call, rule->on_hit, hit_ticks);
  return go_on(call);
}

Outcome MockHost::outcome_now(const ActionCall& call, const ActionRule& rule) {
  if (rule.fails_if && world_->evaluate(*rule.fails_if, frame_of(call)).as_bool()) return Outcome::Failure;
  const Outcome progress = rule.move ? movement_->progress(call) : Outcome::Success;
  if (progress != Outcome::Success) return progress;
  return call.memory < kOneTick ? static_cast<Outcome>(call.memory) : Outcome::Running;
}

Outcome MockHost::go_on(ActionCall& call) {
  DANDORI_ASSERT(rule_for(call) != nullptr);
  const ActionRule& rule = *rule_for(call);
  if (const Outcome outcome = outcome_now(call, rule); outcome != Outcome::Running) return end(call, rule, outcome);
  if (rule.move && !rule.move->steers()) {
    Moving& moving = moving_[key_of(call)];
    moving.call = call;
    moving.arguments.assign(call.arguments.begin(), call.arguments.end());
  }
  return Outcome::Running;
}

void MockHost::begin_tick() {
  hits_->land_those_due();
  finish_arrivals();
}

// A poll comes after the choice of goals, so a goal that scores by distance would abort a walk that has arrived.
void MockHost::finish_arrivals() {
  // The end of one may abort others.
  for (auto next = moving_.begin(); next != moving_.end();) {
    const auto key = next->first;
    ActionCall call = next->second.call;
    count_down(call);
    const bool is_due = call.memory < kOneTick && static_cast<Outcome>(call.memory) != Outcome::Running;
    if (is_due && !world_->pace(call.agent_user).paused && movement_->has_arrived(call)) {
      const std::vector<Value> arguments = std::move(next->second.arguments);
      call.arguments = arguments;
      const ActionRule& rule = *rule_for(call);
      const Outcome outcome = outcome_now(call, rule);
      if (world_->crowd().finish(call.ticket, outcome) == Code::Ok) end(call, rule, outcome);
    }
    next = moving_.upper_bound(key);
  }
}

void MockHost::end_tick() {
  // These agents have left, or have had no turn.
  for (auto& [agent_id, events] : std::exchange(after_end_, {})) move_events(events, 0, record_->events);
  hits_->end_tick();
  movement_->move_all();
}

Outcome MockHost::end(const ActionCall& call, const ActionRule& rule, Outcome outcome) {
  const Frame frame = frame_of(call);
  const std::size_t first = record_->events.size();
  if (rule.move) movement_->end(call);
  moving_.erase(key_of(call));
  hits_->cancel(key_of(call));
  if (outcome == Outcome::Success) world_->execute(rule.on_success, frame);
  world_->execute(rule.on_end, frame);
  if (first < record_->events.size()) move_events(record_->events, first, after_end_[call.agent_user]);
  return outcome;
}

void MockHost::add_answers(const Answers& answers, std::optional<std::size_t> agent_id) {
  if (answers.empty()) return;
  if (agent_id) return add_rows(answers, mocks_of(*agent_id).answers);
  add_rows(answers, answers_for_all_);
  for (AgentMocks& mocks : mocks_) add_rows(answers, mocks.answers);
}

MockHost::Answer MockHost::answer(std::string_view def, std::size_t agent_id, std::span<const Value> arguments,
                                  FormulaInputs* inputs) {
  const Answers& answers = mocks_of(agent_id).answers;
  const auto rows = answers.find(def);
  if (rows == answers.end() || rows->second.empty()) return std::nullopt;
  if (std::ranges::count(being_answered_, def) > 0)
    rows->second.back().place.fail(fmt::format("the answer of {} depends on itself", quoted(def)));
  being_answered_.push_back(def);
  const Frame frame{.agent_id = agent_id, .arguments = arguments, .only_looks = true, .def = def, .inputs = inputs};
  const auto is_argument = [&](const Formula& key, Value argument) { return world_->evaluate(key, frame) == argument; };
  const auto row = std::find_if(rows->second.rbegin(), rows->second.rend(), [&](const AnswerRow& each) {
    return std::ranges::equal(each.arguments, arguments.first(each.arguments.size()), is_argument);
  });
  Answer values;
  if (row != rows->second.rend()) {
    values.emplace();
    for (const Formula& part : row->parts)
      std::ranges::copy(world_->evaluate_all(part, frame), std::back_inserter(*values));
  }
  being_answered_.pop_back();
  return values;
}

MockHost::Answer MockHost::give_answer(const ExternInfo& def, std::size_t agent_id, std::span<const Value> arguments) {
  // Places hardly ever come twice where bodies move, and what reads a body is looked at again anyway.
  constexpr std::size_t kMostAtPlaces = 256;
  Answer value = answer(def.name, agent_id, arguments, nullptr);
  if (!remembers_) return value;
  AgentMocks& mocks = mocks_of(agent_id);
  // The first stays: if a later one differs, the agent has to hear of it.
  const auto [entry, is_new] = mocks.given.try_emplace(world_->describe(def.name, arguments).text(),
                                                       Given{&def, {arguments.begin(), arguments.end()}, value});
  if (is_new && has_vector(arguments)) mocks.given_at_places.push_back(entry->first);
  if (mocks.given_at_places.size() > kMostAtPlaces) {
    mocks.given.erase(mocks.given_at_places.front());
    mocks.given_at_places.pop_front();
  }
  return value;
}

std::string MockHost::describe(const ExternInfo& def, const Answer& answer) const {
  if (def.is_query) return run_list(world_->describe("", answer.value_or(std::vector<Value>())).arguments).text;
  return answer ? world_->describe(answer->front()).text : "as declared";
}

void MockHost::refresh_answers() {
  for (std::size_t agent_id = 0; agent_id < mocks_.size(); ++agent_id) {
    if (!world_->is_present(agent_id)) continue;
    std::erase_if(mocks_[agent_id].given,
                  [&](const auto& entry) { return world_->any_removed(entry.second.arguments); });
    for (auto& [text, given] : mocks_[agent_id].given) {
      FormulaInputs inputs;
      const Answer value = answer(given.def->name, agent_id, given.arguments, &inputs);
      if (std::exchange(given.answer, value) == value) continue;
      world_->crowd().notify(world_->agent(agent_id), given.def->name);
      // A distance changes with each step of a body.
      const Kind kind = given.def->result->kind;
      const bool drifts =
          inputs.has_body && (kind == Kind::Float || kind == Kind::Vector || has_vector(given.arguments));
      if (!drifts) world_->note(agent_id, text + " is now " + describe(*given.def, value));
    }
  }
}

// A release cannot name an object that has been removed, but the hold before it did.
RunCall MockHost::subject_of(const AgentEvent& event) {
  if (event.kind == EventKind::Hold)
    mocks_of(event.agent_user).held.push_back({event.name, {event.arguments.begin(), event.arguments.end()}});
  if (event.kind != EventKind::Release) return world_->describe(event.name, event.arguments);
  std::vector<Held>& held = mocks_of(event.agent_user).held;
  for (const bool allows_removed : {false, true}) {
    const auto found = std::ranges::find_if(held, [&](const Held& each) {
      return each.resource == event.name &&
             std::ranges::equal(each.arguments, event.arguments, [&](Value then, Value now) {
               return then == now || (allows_removed && world_->any_removed({&then, 1}));
             });
    });
    if (found == held.end()) continue;
    RunCall subject = world_->describe(event.name, found->arguments);
    held.erase(found);
    return subject;
  }
  return world_->describe(event.name, event.arguments);
}

void MockHost::record(const AgentEvent& event) {
  // A game carries on without that agent's turn. A simulation would then show what the scenario does not lead to.
  if (event.kind == EventKind::Fault && event.name == dandori::describe(Code::OutOfMemory)) throw std::bad_alloc();
  // What a search that was cut short has found says nothing of the domain.
  if (world_->is_cut_short()) return;
  RunEvent& added = world_->add_event(static_cast<RunEvent::Kind>(event.kind), event.agent_user, subject_of(event));
  added.outcome = event.outcome;
  added.utility = event.utility;
  added.forced = event.forced;
  added.reason = event.reason;
  added.status = event.status;
  added.score = event.score;
  if (const PromiseView& promise = event.promise; !promise.variable.empty())
    added.promise =
        world_->describe(promise.variable, promise.index).text() + " = " + world_->describe(promise.value).text;
  for (const Step& step : event.steps) added.steps.push_back(world_->describe(step.task->name, step.arguments));
  if (event.kind == EventKind::Plan || event.kind == EventKind::NoPlan) capture_if_wanted(event.agent, added);
  if (event.kind != EventKind::ActionEnd) return;
  if (const auto waiting = after_end_.extract(event.agent_user)) move_events(waiting.mapped(), 0, record_->events);
}

void MockHost::capture_if_wanted(Agent agent, const RunEvent& event) {
  if (capture_ == nullptr || event.tick > capture_->last_tick || !capture_->wants_agent(world_->name(*event.agent)))
    return;
  const auto keep = [](void* user, std::span<const std::byte> bytes) {
    auto& self = *static_cast<MockHost*>(user);
    self.guarded(false, [&] {
      self.capture_->bytes.assign(reinterpret_cast<const char*>(bytes.data()), bytes.size());
      return true;
    });
  };
  const auto name_of = [](void* user, std::uint64_t agent_id) -> std::string_view {
    return static_cast<MockHost*>(user)->world_->name(agent_id);
  };
  const bool remembered = std::exchange(remembers_, false);
  project_.expect(capture(world_->crowd(), agent, {keep, this}, {name_of, this}));
  remembers_ = remembered;
  capture_->event = event;
}

}  // namespace dandori::tools::simulate
