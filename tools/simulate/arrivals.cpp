// The part of a SimulatedWorld that brings agents and objects into the run, with their starting values, and takes them
// out again.
#include <fmt/core.h>

#include <algorithm>

#include "support/access.hpp"
#include "tools/common/memory.hpp"
#include "tools/common/messages.hpp"
#include "tools/data/lists.hpp"
#include "tools/project/bodies.hpp"
#include "tools/simulate/simulated_world.hpp"

namespace dandori::tools::simulate {
namespace {

constexpr int kMostTimes = 10'000;
constexpr std::size_t kMostJoinsInTick = 10'000;
constexpr std::size_t kMostSpawnsInTick = 100'000;
constexpr std::string_view kHowToNumber = "; under 'do', each new one gets a number";

std::vector<const data::Node*> values_for_all(const ScenarioAgents& scenario_agents) {
  std::vector<const data::Node*> all;
  for (const data::Node& file : scenario_agents.files()) {
    if (const data::Node* values = file.find("state")) all.push_back(values);
  }
  return all;
}

const data::Node* own_values(const ScenarioAgent& role) { return role.entry ? role.entry->find("state") : nullptr; }

}  // namespace

void SimulatedWorld::set_up() {
  check_layers_have_cells();
  for (const ScenarioAgent& each : scenario_agents_.all()) {
    if (each.stem) break;
    ids_.emplace(each.name, members_.size());
    members_.push_back({&each});
    record_.agents.push_back(each.name);
    if (!each.joins_later) add_to_crowd(members_.size() - 1);
  }
  ErrorList errors;
  for (const data::Mark& mark : space_.marks()) errors.attempt([&] { writer(0, std::nullopt).write(mark); });
  for (const data::Node* values : values_for_all(scenario_agents_))
    errors.attempt([&] { write(*values, std::nullopt); });
  for (std::size_t agent_id = 0; agent_id < members_.size(); ++agent_id) {
    const data::Node* values = own_values(role(agent_id));
    if (values != nullptr && is_present(agent_id)) errors.attempt([&] { write(*values, agent_id); });
  }
  for (const data::Node& text : scenario_agents_.setup().assignments) {
    errors.attempt([&] {
      data::Assignment assignment = data::parse_assignment(text);
      const std::string owner = take_owner(assignment);
      const std::optional<std::size_t> agent_id = find_id(owner);
      if (owner.empty() || (agent_id && is_present(*agent_id))) write(assignment, agent_id);
    });
  }
  errors.attempt([&] { set_up_space(); });
  errors.throw_if_any();
  records_changes_ = true;
}

// Takes the agent's name off `grunt.distance=3`.
std::string SimulatedWorld::take_owner(data::Assignment& assignment) const {
  data::Node& target = assignment.target.name;
  const std::size_t dot = target.text().find('.');
  if (dot == std::string::npos || scenario_agents_.find_variable(target.text()) != nullptr) return {};
  std::string owner = target.text().substr(0, dot);
  if (scenario_agents_.find(owner) == nullptr) return {};
  target = data::Node(target.file(), target.offset() + dot + 1, target.shape(), target.text().substr(dot + 1));
  return owner;
}

void SimulatedWorld::add_to_crowd(std::size_t agent_id) {
  members_[agent_id].handle = scenario_agents_.project().expect(
      crowd_.add(*role(agent_id).domain, {.user = agent_id, .seed = seed_ + agent_id}));
  role(agent_id).pace.apply(crowd_, agent(agent_id));
  give_self(agent_id, false);
  agents_by_self_.reset();
  if (project::placed_self(*role(agent_id).domain) != nullptr) selfless_.try_emplace(agent_id);
}

// An object of a type that `self` cannot hold is refused, and then only has the same name.
void SimulatedWorld::give_self(std::size_t agent_id, bool only_if_none) {
  const VariableInfo* self = self_of(agent_id);
  if (self == nullptr || (only_if_none && get({*self, agent_id}) != Value())) return;
  const Result<Value> object = has_object(name(agent_id))
                                   ? Result<Value>(spawned_.at(name(agent_id)).value)
                                   : unless_out_of_memory(scenario_agents_.library().object(name(agent_id)));
  if (object) unless_out_of_memory(crowd_.set(agent(agent_id), self->handle, *object));
}

void SimulatedWorld::write_starting_values(std::size_t agent_id) {
  const auto is_own = [&](const data::Node& variable_name) {
    const VariableInfo* variable = find_named(role(agent_id).domain->variables(), variable_name.text());
    return variable != nullptr && !variable->shared;
  };
  for (const data::Node* values : values_for_all(scenario_agents_)) {
    std::vector<data::Entry> own;
    std::ranges::copy_if(values->entries(""), std::back_inserter(own), is_own, &data::Entry::key);
    writer(agent_id, agent_id).write(data::map_of(*values, std::move(own)));
  }
  if (const data::Node* values = own_values(role(agent_id))) write(*values, agent_id);
  for (const data::Node& text : scenario_agents_.setup().assignments) {
    data::Assignment assignment = data::parse_assignment(text);
    const std::string owner = take_owner(assignment);
    if (owner.empty() ? is_own(assignment.target.name) : owner == name(agent_id) || owner == role(agent_id).name)
      write(assignment, agent_id);
  }
}

void SimulatedWorld::join(const ScenarioAgent& role, const std::string& name, const data::Node& place) {
  const auto [entry, is_new] = ids_.emplace(name, members_.size());
  const std::size_t agent_id = entry->second;
  if (is_new) {
    members_.emplace_back();
    record_.agents.push_back(name);
  } else if (is_present(agent_id)) {
    place.fail(fmt::format("{} is there already at tick {}{}", quoted(name), record_.ticks, kHowToNumber));
  }
  if (role.stem) {
    ids_[role.name] = agent_id;
    numbered_[role.name].names.emplace(name.size(), name);
  }
  members_[agent_id].role = &role;
  add_to_crowd(agent_id);
  note(agent_id, "joins");
  records_changes_ = false;
  write_starting_values(agent_id);
  records_changes_ = true;
}

void SimulatedWorld::spawn(const std::string& name, const data::Node& place) {
  const auto stem = spawned_.find(scenario_agents_.stem_of(name));
  auto& [kept_name, object] = stem == spawned_.end()
                                  ? *spawned_.find(name)
                                  : *spawned_.emplace(name, data::SpawnedObject{stem->second.type}).first;
  if (!object.value.is_none())
    place.fail(fmt::format("{} exists already at tick {}{}", quoted(name), record_.ticks, kHowToNumber));
  const Result<Value> value = unless_out_of_memory(world_.spawn(object.type->name, spawned_names_.size() + 1));
  if (!value) place.fail(fmt::format("{}, at tick {}", value.error().message(), record_.ticks));
  object.value = *value;
  if (stem != spawned_.end()) {
    stem->second.value = *value;
    numbered_[stem->first].names.emplace(name.size(), name);
  }
  spawned_names_[{detail::Access::bits(*value), detail::Access::generation(*value)}] = kept_name;
  note(std::nullopt, name + " is spawned");
  record_.events.back().object = name;
  if (const std::optional<std::size_t> agent_id = find_id(name); agent_id && is_present(*agent_id))
    give_self(*agent_id, true);
}

// An object and an agent with one stem get the same number.
void SimulatedWorld::bring_in(const ScenarioStep& step, const Frame& frame) {
  const auto next_name = [&](const std::string& stem) { return fmt::format("{}_{}", stem, ++numbered_[stem].count); };
  const auto count = [&](std::size_t& so_far, std::size_t most, std::string_view what, const data::Node& place) {
    if (++so_far > most)
      place.fail(fmt::format("this brings in more {} at tick {} than the limit of {}", what, record_.ticks, most));
  };
  std::multimap<std::string_view, std::string> objects;
  for (const data::Node& stem : step.spawned) {
    count(spawns_in_tick_, kMostSpawnsInTick, "objects", stem);
    spawn_at(objects.emplace(stem.text(), next_name(stem.text()))->second, stem, step.at, frame);
  }
  for (const ScenarioAgent* role : step.joined) {
    const auto [first, end] = objects.equal_range(role->name);
    const auto join_as = [&](const std::string& name) {
      count(joins_in_tick_, kMostJoinsInTick, "agents", *role->stem);
      join(*role, name, *role->stem);
    };
    if (first == end) join_as(next_name(role->name));
    for (auto object = first; object != end; ++object) join_as(object->second);
  }
}

void SimulatedWorld::remove_one(const std::string& name) {
  const std::optional<std::size_t> agent_id = find_id(name);
  const bool is_agent = agent_id && is_present(*agent_id);
  if (!is_agent && !has_object(name)) return;
  const std::string_view stem = scenario_agents_.stem_of(name);
  if (const auto numbered = numbered_.find(stem); numbered != numbered_.end())
    numbered->second.names.erase({name.size(), name});
  note(agent_id, name + " is removed");
  if (is_agent) unless_out_of_memory(crowd_.remove(agent(*agent_id)));
  // An `on_end` may just have removed it.
  if (!has_object(name)) return;
  const Value object = std::exchange(spawned_.at(name).value, Value());
  if (const auto newest = spawned_.find(stem); newest != spawned_.end() && newest->second.value == object)
    newest->second.value = Value();
  unless_out_of_memory(world_.remove(object));
  space_.forget_draws();
}

void SimulatedWorld::remove(std::string_view name) {
  const auto numbered = numbered_.find(name);
  if (numbered != numbered_.end()) {
    for (const auto& [length, each] : std::exchange(numbered->second.names, {})) remove_one(each);
  } else if (!scenario_agents_.is_stem(name)) {
    remove_one(std::string(name));
  }
}

void SimulatedWorld::remove(std::span<const Removal> removals, const Frame& frame) {
  for (const Removal& removal : removals) {
    if (removal.object) {
      remove(name_of(evaluate(*removal.object, frame)));
    } else {
      remove(removal.is_acting ? std::string(name(*frame.agent_id)) : removal.place.text());
    }
  }
}

void SimulatedWorld::execute(std::span<const ScenarioStep> steps, const Frame& frame) {
  for (const ScenarioStep& step : steps) {
    const int times = step.times ? evaluate(*step.times, frame).as_int() : 1;
    if (times > kMostTimes)
      step.times->place().fail(
          fmt::format("this is {} at tick {}, but the limit is {}", times, record_.ticks, kMostTimes));
    for (int round = 0; round < times; ++round) {
      bring_in(step, frame);
      change_terrain(step.terrain, frame);
      if (step.statements) evaluate(*step.statements, frame);
      remove(step.removed, frame);
    }
  }
}

}  // namespace dandori::tools::simulate
