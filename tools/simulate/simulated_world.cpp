#include "tools/simulate/simulated_world.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "support/assert.hpp"
#include "tools/common/describe.hpp"
#include "tools/common/memory.hpp"
#include "tools/common/messages.hpp"
#include "tools/data/lists.hpp"

namespace dandori::tools::simulate {

SimulatedWorld::SimulatedWorld(const ScenarioAgents& scenario_agents, const CrowdOptions& options, RunRecord& record)
    : scenario_agents_(scenario_agents),
      record_(record),
      world_(scenario_agents.project().expect(World::create(scenario_agents.library()))),
      crowd_(scenario_agents.project().expect(Crowd::create(world_, options))),
      agents_(scenario_agents.all().size()),
      spawned_(scenario_agents.spawnable()) {}

Agent SimulatedWorld::present(std::size_t agent_id, const data::Node& place) const {
  if (is_present(agent_id)) return agents_[agent_id];
  place.fail(fmt::format("the agent {} is not there at tick {}", quoted(scenario_agents_.all()[agent_id].name),
                         record_.ticks));
}

bool SimulatedWorld::any_removed(std::span<const Value> values) const {
  return std::ranges::any_of(
      values, [&](Value value) { return value.kind() == Kind::Object && !value.is_none() && !world_.contains(value); });
}

void SimulatedWorld::join(std::size_t agent_id, std::uint64_t seed) {
  agents_[agent_id] = scenario_agents_.project().expect(
      crowd_.add(*scenario_agents_.all()[agent_id].domain, {.user = agent_id, .seed = seed}));
}

void SimulatedWorld::spawn(const data::Node& name) {
  DANDORI_ASSERT(spawned_.contains(name.text()));
  auto& [kept_name, object] = *spawned_.find(name.text());
  if (!object.value.is_none()) name.fail(fmt::format("{} exists already at tick {}", quoted(kept_name), record_.ticks));
  const Result<Value> value = unless_out_of_memory(world_.spawn(object.type->name, spawned_names_.size() + 1));
  if (!value) name.fail(std::string(value.error().message()));
  object.value = *value;
  spawned_names_.emplace_back(*value, kept_name);
  note(std::nullopt, fmt::format("{} is spawned", kept_name));
}

void SimulatedWorld::remove(const data::Node& name) {
  const std::optional<std::size_t> agent_id = scenario_agents_.find_id(name.text());
  const auto object = spawned_.find(name.text());
  const bool is_agent = agent_id && is_present(*agent_id);
  const bool is_object = object != spawned_.end() && !object->second.value.is_none();
  if (!is_agent && !is_object) return;
  note(agent_id, name.text() + " is removed");
  if (is_agent) crowd_.remove(agents_[*agent_id]);
  if (is_object) unless_out_of_memory(world_.remove(std::exchange(object->second.value, Value())));
}

void SimulatedWorld::force(std::size_t agent_id, const data::Node& goal, float seconds) {
  const Agent agent = present(agent_id, goal);
  if (goal.is_null() || goal.text() == "none") {
    crowd_.release(agent);
    return note(agent_id, "is released from its forced goal");
  }
  const data::Call call = data::parse_call(goal);
  const std::span<const GoalInfo> goals = scenario_agents_.all()[agent_id].domain->goals();
  const GoalInfo* info = find_named(goals, call.name.text());
  if (info == nullptr) {
    call.name.fail(fmt::format("{} has no goal {}{}", quoted(scenario_agents_.all()[agent_id].name),
                               quoted(call.name.text()), suggestion(call.name.text(), names_of(goals))));
  }
  const std::vector<Value> arguments =
      data::ValueReader(scenario_agents_.library(), &spawned_).read_arguments(call, info->parameters);
  if (const Code code = unless_out_of_memory(crowd_.force(agent, info->name, arguments, seconds)); code != Code::Ok) {
    goal.fail(fmt::format("this goal cannot be forced: {}", dandori::describe(code)));
  }
}

std::optional<Value> SimulatedWorld::get(const Cell& cell) const {
  const Var<Value> handle = cell.variable.handle;
  return cell.owner ? crowd_.get(agents_[*cell.owner], handle, cell.index) : world_.get(handle, cell.index);
}

Code SimulatedWorld::set(const Cell& cell, Value value, std::optional<std::size_t> cause) {
  const std::optional<Value> before = get(cell);
  const Var<Value> handle = cell.variable.handle;
  const Code code =
      cell.owner ? crowd_.set(agents_[*cell.owner], handle, cell.index, value) : world_.set(handle, cell.index, value);
  if (unless_out_of_memory(code) != Code::Ok || !records_changes_ || !before || before == get(cell)) return code;
  RunCall subject = describe(cell.variable.name, cell.index);
  if (cause && cell.owner && cause != cell.owner)
    subject.name.insert(0, scenario_agents_.all()[*cell.owner].name + ".");
  RunEvent& event = add_event(RunEvent::Kind::Set, cause ? cause : cell.owner, std::move(subject));
  event.before = describe(*before);
  event.after = describe(value);
  return code;
}

project::StateWriter SimulatedWorld::writer(std::size_t agent_id, std::optional<std::size_t> cause) {
  const auto cell = [agent_id](const VariableInfo& variable, std::span<const Value> index) {
    return Cell{variable, variable.shared ? std::nullopt : std::optional(agent_id), {index.begin(), index.end()}};
  };
  project::VariableStore store{
      [=, this](const VariableInfo& variable, std::span<const Value> index, Value value) {
        return set(cell(variable, index), value, cause);
      },
      [=, this](const VariableInfo& variable, std::span<const Value> index) { return get(cell(variable, index)); },
      [agent_id, this](const VariableInfo& variable) {
        return variable.shared ? world_.reset(variable.handle) : crowd_.reset(agents_[agent_id], variable.handle);
      }};
  return {scenario_agents_.library(), *scenario_agents_.all()[agent_id].domain, std::move(store), &spawned_};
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
  for (std::size_t at = 0; at < agents_.size(); ++at) {
    if (is_present(at) && scenario_agents_.has_variable(at, variable->name)) ids.push_back(at);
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

void SimulatedWorld::write_own(const data::Node& values, std::size_t agent_id) {
  std::vector<data::Entry> own;
  for (const data::Entry& entry : values.entries("")) {
    const VariableInfo* variable = find_named(scenario_agents_.all()[agent_id].domain->variables(), entry.key.text());
    if (variable != nullptr && !variable->shared) own.push_back(entry);
  }
  writer(agent_id, agent_id).write(data::map_of(values, std::move(own)));
}

std::string_view SimulatedWorld::name_of(Value value) const {
  if (const std::string_view name = scenario_agents_.library().name(value); !name.empty()) return name;
  const auto found = std::ranges::find(spawned_names_, value, [](const auto& entry) { return entry.first; });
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
