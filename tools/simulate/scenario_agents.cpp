#include "tools/simulate/scenario_agents.hpp"

#include <fmt/core.h>

#include "tools/common/memory.hpp"
#include "tools/common/messages.hpp"
#include "tools/data/lists.hpp"
#include "tools/data/scalars.hpp"

namespace dandori::tools::simulate {

std::span<const data::Node> events_of(const data::Node& scenario) {
  const data::Node* events = scenario.find("events");
  return events == nullptr ? std::span<const data::Node>()
                           : events->items("a list of events, as in [{tick: 5, set: {hp: 0}}]");
}

ScenarioAgents::ScenarioAgents(project::Project& project, const project::SetupData& setup,
                               std::span<const data::Node> scenarios)
    : project_(project) {
  for (const std::span<const data::Node> files : {std::span(setup.states), scenarios}) {
    for (const data::Node& file : files) {
      if (const data::Node* objects = file.find("objects")) project.declare_objects(*objects);
    }
  }
  const auto add_main_agent = [&] {
    const project::Character character =
        read_character(setup.agent ? &*setup.agent : nullptr, setup.loadout ? &*setup.loadout : nullptr);
    agents_.push_back({character.agent.empty() ? "agent" : character.agent, character});
    ids_.emplace(agents_[0].name, 0);
  };
  if (setup.agent || setup.loadout) add_main_agent();
  for (const data::Node& scenario : scenarios) {
    if (const data::Node* agents = scenario.find("agents")) add_agents(*agents, false);
    for (const data::Node& event : events_of(scenario)) {
      if (const data::Node* agents = event.find("join")) add_agents(*agents, true);
    }
  }
  if (agents_.empty()) add_main_agent();
  project.add_preferences(setup.preferences, agents_[0].character);

  for (const data::Node& scenario : scenarios) {
    for (const data::Node& event : events_of(scenario)) {
      if (const data::Node* spawn = event.find("spawn")) add_spawnable(*spawn);
    }
  }
}

project::Character ScenarioAgents::read_character(const data::Node* agent, const data::Node* loadout) {
  project::Character character;
  if (agent != nullptr) character.agent = project_.read_agent(*agent);
  if (loadout != nullptr) {
    character.extras = std::make_shared<project::LoadoutFile>(*loadout, library(), project_.expect(library().skills()));
  }
  return character;
}

void ScenarioAgents::add_agents(const data::Node& agents, bool join_later) {
  for (const auto& [name, entry] : agents.entries("agents by name, as in {grunt: {agent: Grunt}}")) {
    if (!ids_.emplace(data::read_name(name), agents_.size()).second) {
      name.fail(fmt::format("there is an agent called {} already", quoted(name.text())));
    }
    if (entry.is_scalar() && !entry.is_null()) {
      agents_.push_back({name.text(), read_character(&entry, nullptr), std::nullopt, join_later});
      continue;
    }
    entry.allow_keys({"agent", "loadout", "state", "actions", "answers"});
    std::optional<data::Node> loadout;
    if (const data::Node* written = entry.find("loadout")) loadout = data::map_or_file(*written);
    agents_.push_back(
        {name.text(), read_character(entry.find("agent"), loadout ? &*loadout : nullptr), entry, join_later});
  }
}

void ScenarioAgents::add_spawnable(const data::Node& spawn) {
  const std::span<const TypeInfo> types = project_.expect(library().types());
  for (const auto& [type_name, names] : spawn.entries("types with their new objects, as in {Enemy: [wolf]}")) {
    const TypeInfo* type = find_named(types, type_name.text());
    if (type == nullptr || type->kind != Kind::Object) {
      type_name.fail(fmt::format("there is no object type {}{}", quoted(type_name.text()),
                                 did_you_mean(type_name.text(), names_of(types))));
    }
    for (const data::Node& name : data::one_or_list(names)) {
      if (unless_out_of_memory(library().object(data::read_name(name))))
        name.fail(fmt::format("the object {} is declared, so it exists from the start", quoted(name.text())));
      const TypeInfo* known = spawnable_.emplace(name.text(), data::SpawnedObject{type}).first->second.type;
      if (known != type) name.fail(fmt::format("another event gives {} the type {}", quoted(name.text()), known->name));
    }
  }
}

void ScenarioAgents::link() {
  for (ScenarioAgent& agent : agents_) {
    const Domain& domain = agent.domain.emplace(project_.link(agent.character));
    for (const VariableInfo& variable : domain.variables()) variables_.emplace(variable.name, &variable);
  }
}

std::optional<std::size_t> ScenarioAgents::find_id(std::string_view name) const {
  const auto found = ids_.find(std::string(name));
  return found == ids_.end() ? std::nullopt : std::optional(found->second);
}

std::size_t ScenarioAgents::read_id(const data::Node& name) const {
  if (const std::optional<std::size_t> agent_id = find_id(name.scalar("the name of one of the run's agents")))
    return *agent_id;
  name.fail(fmt::format("the run has no agent {}{}", quoted(name.text()), suggestion(name.text(), names_of(agents_))));
}

const VariableInfo* ScenarioAgents::find_variable(std::string_view name) const {
  const auto found = variables_.find(name);
  return found == variables_.end() ? nullptr : found->second;
}

bool ScenarioAgents::has_variable(std::size_t agent_id, std::string_view name) const {
  return find_named(agents_[agent_id].domain->variables(), name) != nullptr;
}

std::vector<std::string_view> ScenarioAgents::variable_names() const {
  std::vector<std::string_view> names;
  for (const ScenarioAgent& agent : agents_) {
    for (const VariableInfo& variable : agent.domain->variables()) {
      if (find_variable(variable.name) == &variable) names.push_back(variable.name);
    }
  }
  return names;
}

const ExternInfo& ScenarioAgents::read_extern(const data::Node& name, bool action) const {
  std::vector<std::string_view> names;
  for (const ExternInfo& info : project_.expect(library().externs())) {
    if ((info.result == nullptr) != action) continue;
    if (info.name == name.text()) return info;
    names.push_back(info.name);
  }
  name.fail(fmt::format("there is no extern {} {}{}", action ? "action" : "def", quoted(name.text()),
                        suggestion(name.text(), names)));
}

}  // namespace dandori::tools::simulate
