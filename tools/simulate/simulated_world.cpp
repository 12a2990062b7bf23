#include "tools/simulate/simulated_world.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "agent/crowd_data.hpp"
#include "dandori/vectors.hpp"
#include "state/layer_store.hpp"
#include "state/state_data.hpp"
#include "support/access.hpp"
#include "support/hash.hpp"
#include "tools/common/describe.hpp"
#include "tools/common/memory.hpp"
#include "tools/common/messages.hpp"
#include "tools/project/bodies.hpp"

namespace dandori::tools::simulate {

SimulatedWorld::SimulatedWorld(FormulaReader& formulas, project::Space& space, const WorldOptions& options,
                               RunRecord& record, Deadline& deadline)
    : formulas_(formulas),
      scenario_agents_(formulas.scenario_agents()),
      record_(record),
      deadline_(deadline),
      world_(scenario_agents_.project().expect(World::create(scenario_agents_.library()))),
      space_(world_, space),
      crowd_(scenario_agents_.project().expect(Crowd::create(world_, options.crowd))),
      spawned_(scenario_agents_.spawnable()),
      seed_(options.seed),
      random_(detail::scramble(~options.seed)),
      is_trial_(options.is_trial) {
  const auto is_time_up = [](void* user) { return static_cast<Deadline*>(user)->must_cut_short(); };
  detail::Access::data(crowd_)->watchdog = {is_time_up, &deadline};
  if (detail::LayerStore* layers = detail::Access::data(world_)->layers) layers->watchdog = {is_time_up, &deadline};
  set_up();
}

TickStats SimulatedWorld::tick(std::uint64_t budget) {
  warn_of_misplaced_bodies();
  look_for_selves();
  agents_by_self_.reset();
  const Result<TickStats> ticked = crowd_.tick(record_.dt, budget);
  deadline_.throw_if_cut_short();
  const TickStats stats = scenario_agents_.project().expect(ticked);
  record_.rays += stats.rays;
  record_.paths += stats.paths;
  space_.forget_draws();
  ++ticks_ended_;
  joins_in_tick_ = spawns_in_tick_ = 0;
  return stats;
}

SourcePosition SimulatedWorld::layer_cut_short() const {
  const detail::LayerStore* layers = detail::Access::data(world_)->layers;
  return layers == nullptr ? SourcePosition() : layers->watchdog.stopped_at;
}

Agent SimulatedWorld::present(std::size_t agent_id, const data::Node& place) const {
  if (is_present(agent_id)) return agent(agent_id);
  place.fail(fmt::format("the agent {} is not there at tick {}", quoted(name(agent_id)), record_.ticks));
}

std::optional<std::size_t> SimulatedWorld::find_id(std::string_view name) const {
  const auto found = ids_.find(name);
  return found == ids_.end() ? std::nullopt : std::optional(found->second);
}

std::vector<std::size_t> SimulatedWorld::chosen(const data::Node& name, bool must_be_present) const {
  std::vector<std::size_t> ids;
  const auto add = [&](std::string_view each) {
    const std::optional<std::size_t> agent_id = find_id(each);
    const bool is_there = agent_id && is_present(*agent_id);
    if (is_there) ids.push_back(*agent_id);
    return is_there;
  };

  if (const auto numbered = numbered_.find(name.text()); numbered != numbered_.end()) {
    for (const auto& [length, each] : numbered->second.names) add(each);
  } else if (!add(name.text()) && must_be_present && !scenario_agents_.is_stem(name.text())) {
    name.fail(fmt::format("the agent {} is not there at tick {}", quoted(name.text()), record_.ticks));
  }
  return ids;
}

bool SimulatedWorld::has_object(std::string_view name) const {
  const auto found = spawned_.find(name);
  return found != spawned_.end() && !found->second.value.is_none();
}

bool SimulatedWorld::any_removed(std::span<const Value> values) const {
  return std::ranges::any_of(
      values, [&](Value value) { return value.kind() == Kind::Object && !value.is_none() && !world_.contains(value); });
}

Value SimulatedWorld::self(std::size_t agent_id) const {
  const VariableInfo* variable = is_present(agent_id) ? self_of(agent_id) : nullptr;
  return variable == nullptr ? Value() : get({*variable, agent_id}).value_or(Value());
}

bool SimulatedWorld::has_any_self() const {
  for (std::size_t agent_id = 0; agent_id < members_.size(); ++agent_id) {
    if (!self(agent_id).is_none()) return true;
  }
  return false;
}

std::uint64_t SimulatedWorld::draw() { return detail::scramble(random_ += detail::kGoldenRatio); }

void SimulatedWorld::force(std::size_t agent_id, const data::Node& goal, float seconds) {
  const Agent handle = present(agent_id, goal);
  if (goal.is_null() || goal.text() == "none") {
    unless_out_of_memory(crowd_.release(handle));
    return note(agent_id, "is released from its forced goal");
  }
  const data::Call call = data::parse_call(goal);
  const std::span<const GoalInfo> goals = role(agent_id).domain->goals();
  const GoalInfo* info = find_named(goals, call.name.text());
  if (info == nullptr) {
    call.name.fail(fmt::format("{} has no goal {}{}", quoted(name(agent_id)), quoted(call.name.text()),
                               suggestion(call.name.text(), names_of(goals))));
  }
  const std::vector<Value> arguments =
      data::ValueReader(scenario_agents_.library(), &spawned_).read_arguments(call, info->parameters);
  if (const Code code = unless_out_of_memory(crowd_.force(handle, info->name, arguments, seconds)); code != Code::Ok) {
    goal.fail(fmt::format("this goal cannot be forced: {}", dandori::describe(code)));
  }
}

// Only a change is recorded, since an event may repeat in every tick.
void SimulatedWorld::change_pace(std::size_t agent_id, const PaceChange& change) {
  const PaceView before = pace(agent_id);
  change.apply(crowd_, agent(agent_id));
  const PaceView after = pace(agent_id);
  if (after.priority != before.priority)
    note(agent_id, fmt::format("now has {} priority", dandori::describe(after.priority)));
  if (after.think_interval != before.think_interval)
    note(agent_id, fmt::format("now thinks every {:g} s", after.think_interval));
}

std::optional<Value> SimulatedWorld::get(const Cell& cell) const {
  const Var<Value> handle = cell.variable.handle;
  return cell.owner ? crowd_.get(agent(*cell.owner), handle, cell.index) : world_.get(handle, cell.index);
}

Code SimulatedWorld::set(const Cell& cell, Value value, std::optional<std::size_t> cause) {
  const std::optional<Value> before = get(cell);
  const Var<Value> handle = cell.variable.handle;
  const Code code =
      cell.owner ? crowd_.set(agent(*cell.owner), handle, cell.index, value) : world_.set(handle, cell.index, value);
  const bool is_body = !cell.owner && detail::Access::data(world_)->variable(handle.id)->is_body;
  if (code == Code::Ok && project::is_position(cell.variable)) note_position(cell.index[0], value.as_vec3());
  const bool is_recorded = records_changes_ && (records_space_ || !is_body);
  if (unless_out_of_memory(code) == Code::Ok && is_recorded && before && before != get(cell))
    record_change(cell, describe(*before), describe(value), cause);
  return code;
}

std::vector<Value> SimulatedWorld::items(const Cell& list) const {
  const Var<Value> handle = list.variable.handle;
  const int size = (list.owner ? crowd_.size(agent(*list.owner), handle) : world_.size(handle)).value_or(0);
  std::vector<Value> values;
  for (int at = 0; at < size; ++at) {
    const Value index = at;
    values.push_back(get({list.variable, list.owner, {&index, 1}}).value_or(Value()));
  }
  return values;
}

Code SimulatedWorld::set_list(const Cell& list, std::span<const Value> values, std::optional<std::size_t> cause) {
  const std::vector<Value> before = items(list);
  const Var<Value> handle = list.variable.handle;
  const Code code = list.owner ? crowd_.set_list(agent(*list.owner), handle, values) : world_.set_list(handle, values);
  if (unless_out_of_memory(code) != Code::Ok || !records_changes_ || before == items(list)) return code;
  record_change(list, run_list(describe("", before).arguments), run_list(describe("", values).arguments), cause);
  return code;
}

void SimulatedWorld::record_change(const Cell& cell, RunValue before, RunValue after,
                                   std::optional<std::size_t> cause) {
  RunCall subject = describe(cell.variable.name, cell.index);
  if (cause && cell.owner && cause != cell.owner) subject.name.insert(0, name(*cell.owner) + ".");
  RunEvent& event = add_event(RunEvent::Kind::Set, cause ? cause : cell.owner, std::move(subject));
  event.before = std::move(before);
  event.after = std::move(after);
}

void SimulatedWorld::send(std::string_view event, std::span<const Value> payload, const Frame& frame) {
  if (frame.audience == Frame::Audience::All) {
    unless_out_of_memory(crowd_.broadcast(event, payload));
  } else if (frame.audience == Frame::Audience::Agent) {
    unless_out_of_memory(crowd_.send(agent(*frame.agent_id), event, payload));
  } else {
    for (std::size_t agent_id = 0; agent_id < members_.size(); ++agent_id) {
      if (agent_id != frame.agent_id) unless_out_of_memory(crowd_.send(agent(agent_id), event, payload));
    }
  }
}

void SimulatedWorld::send_near(Vec3 from, float within, std::string_view event, std::span<const Value> payload,
                               const Frame& frame) {
  ranged_events_.insert(event);
  if (frame.audience != Frame::Audience::Others) {
    unless_out_of_memory(crowd_.send_near(from, within, event, payload));
    return;
  }
  // The host's own call cannot leave the sender out.
  const VariableInfo* variable = self_of(*frame.agent_id);
  if (variable == nullptr) return;
  const Value own = self(*frame.agent_id);
  for (const Body& body : bodies_near(variable->type->name, from, within, hearers_)) {
    if (body.object == own) {
      send_to_others_in(own, event, payload, *frame.agent_id);
    } else {
      unless_out_of_memory(crowd_.send_to(body.object, event, payload));
    }
  }
}

// Several agents may have one body, as a rider and a horse do.
void SimulatedWorld::send_to_others_in(Value body, std::string_view event, std::span<const Value> payload,
                                       std::size_t sender) {
  if (!agents_by_self_) {
    agents_by_self_.emplace();
    for (std::size_t agent_id = 0; agent_id < members_.size(); ++agent_id)
      agents_by_self_->emplace(name_of(self(agent_id)), agent_id);
  }
  const auto [first, end] = agents_by_self_->equal_range(name_of(body));
  for (auto entry = first; entry != end; ++entry) {
    if (entry->second != sender && self(entry->second) == body)
      unless_out_of_memory(crowd_.send(agent(entry->second), event, payload));
  }
}

std::span<const Body> SimulatedWorld::bodies_near(std::string_view type, Vec3 place, float radius,
                                                  std::vector<Body>& room) {
  const std::size_t count = crowd_.bodies_near(type, place, radius, room);
  if (count > room.size()) {
    room.resize(count);
    crowd_.bodies_near(type, place, radius, room);
  }
  return std::span(room).first(count);
}

// An agent that has no `self` is tied to the object by its name.
void SimulatedWorld::send_to(Value object, std::string_view event, std::span<const Value> payload) {
  unless_out_of_memory(crowd_.send_to(object, event, payload));
  const std::optional<std::size_t> namesake = find_id(name_of(object));
  if (namesake && self_of(*namesake) == nullptr) unless_out_of_memory(crowd_.send(agent(*namesake), event, payload));
}

const VariableInfo* SimulatedWorld::self_of(std::size_t agent_id) const {
  const VariableInfo* self = find_named(role(agent_id).domain->variables(), "self");
  return self != nullptr && !self->shared && self->indices.empty() && self->type->kind == Kind::Object ? self : nullptr;
}

project::StateWriter SimulatedWorld::writer(std::size_t agent_id, std::optional<std::size_t> cause) {
  const auto cell = [agent_id](const VariableInfo& variable, std::span<const Value> index) {
    return Cell{variable, variable.shared ? std::nullopt : std::optional(agent_id), index};
  };
  project::VariableStore store{
      [=, this](const VariableInfo& variable, std::span<const Value> index, Value value) {
        return set(cell(variable, index), value, cause);
      },
      [=, this](const VariableInfo& variable, std::span<const Value> index) { return get(cell(variable, index)); },
      [agent_id, this](const VariableInfo& variable) {
        return variable.shared ? world_.reset(variable.handle) : crowd_.reset(agent(agent_id), variable.handle);
      },
      [=, this](const VariableInfo& variable, std::span<const Value> values) {
        return set_list(cell(variable, {}), values, cause);
      }};
  store.is_start = !records_changes_;
  return {scenario_agents_.library(), *role(agent_id).domain, std::move(store), &spawned_};
}

// The agents through whose Domains a variable is written. Any will do for a shared one, and for reporting an unknown
// one.
std::vector<std::size_t> SimulatedWorld::holders(const data::Node& name, std::optional<std::size_t> agent_id) const {
  const VariableInfo* variable = scenario_agents_.find_variable(name.text());
  if (variable == nullptr || variable->shared) return {agent_id.value_or(0)};
  if (agent_id) {
    present(*agent_id, name);
    return {*agent_id};
  }
  std::vector<std::size_t> ids;
  for (std::size_t at = 0; at < members_.size(); ++at) {
    if (is_present(at) && find_named(role(at).domain->variables(), variable->name) != nullptr) ids.push_back(at);
  }
  return ids;
}

void SimulatedWorld::write(const data::Node& values, std::optional<std::size_t> agent_id) {
  ErrorList errors;
  for (const data::Entry& entry : values.entries("variables with their values, as in {hp: 30}")) {
    errors.attempt([&] {
      for (const std::size_t holder : holders(entry.key, agent_id))
        writer(holder, agent_id).write(data::map_of(values, {entry}));
    });
  }
  errors.throw_if_any();
}

void SimulatedWorld::write(const data::Assignment& assignment, std::optional<std::size_t> agent_id) {
  for (const std::size_t holder : holders(assignment.target.name, agent_id)) writer(holder, agent_id).write(assignment);
}

std::string_view SimulatedWorld::name_of(Value value) const {
  if (const std::string_view name = scenario_agents_.library().name(value); !name.empty()) return name;
  const auto found = spawned_names_.find({detail::Access::bits(value), detail::Access::generation(value)});
  return found == spawned_names_.end() ? "none" : found->second;
}

RunValue SimulatedWorld::describe(Value value) const {
  if (value.kind() != Kind::Object) return run_value(value, scenario_agents_.library());
  const std::string name(name_of(value));
  return name == "none" ? RunValue{name} : RunValue{name, RunValue::Type::Text, name};
}

RunCall SimulatedWorld::describe(std::string_view name, std::span<const Value> arguments) const {
  RunCall call{std::string(name)};
  for (const Value argument : arguments) call.arguments.push_back(describe(argument));
  return call;
}

RunEvent& SimulatedWorld::add_event(RunEvent::Kind kind, std::optional<std::size_t> agent_id, RunCall subject) {
  return record_.events.emplace_back(RunEvent{record_.ticks, agent_id, kind, std::move(subject)});
}

}  // namespace dandori::tools::simulate
