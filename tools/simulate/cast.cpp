#include "tools/simulate/cast.hpp"

#include <fmt/core.h>

#include "tools/common/messages.hpp"
#include "tools/data/lists.hpp"
#include "tools/data/scalars.hpp"

namespace dandori::tools::simulate {

std::span<const data::Node> events_of(const data::Node& scenario) {
  const data::Node* events = scenario.find("events");
  return events == nullptr ? std::span<const data::Node>()
                           : events->items("a list of events, as in [{tick: 5, set: {hp: 0}}]");
}

Cast::Cast(project::Project& project, const project::SetupData& setup, std::span<const data::Node> scenarios)
    : project_(project) {
  for (const std::span<const data::Node> files : {std::span(setup.states), scenarios}) {
    for (const data::Node& file : files) {
      if (const data::Node* objects = file.find("objects")) project.declare_objects(*objects);
    }
  }
  const auto add_main_role = [&] {
    const project::Character character =
        read_character(setup.agent ? &*setup.agent : nullptr, setup.loadout ? &*setup.loadout : nullptr);
    roles_.push_back({character.agent.empty() ? "agent" : character.agent, character});
    role_numbers_.emplace(roles_[0].name, 0);
  };
  if (setup.agent || setup.loadout) add_main_role();
  for (const data::Node& scenario : scenarios) {
    if (const data::Node* agents = scenario.find("agents")) add_roles(*agents, false);
    for (const data::Node& event : events_of(scenario)) {
      if (const data::Node* agents = event.find("join")) add_roles(*agents, true);
    }
  }
  if (roles_.empty()) add_main_role();
  project.add_preferences(setup.preferences, roles_[0].character);

  for (const data::Node& scenario : scenarios) {
    for (const data::Node& event : events_of(scenario)) {
      if (const data::Node* spawn = event.find("spawn")) add_spawnable(*spawn);
    }
  }
}

project::Character Cast::read_character(const data::Node* agent, const data::Node* loadout) {
  project::Character character;
  if (agent != nullptr) character.agent = project_.read_agent(*agent);
  if (loadout != nullptr) {
    character.extras = std::make_shared<project::LoadoutFile>(*loadout, library(), project_.expect(library().skills()));
  }
  return character;
}

void Cast::add_roles(const data::Node& agents, bool join_later) {
  for (const auto& [name, entry] : agents.entries("agents by name, as in {grunt: {agent: Grunt}}")) {
    if (!role_numbers_.emplace(data::read_name(name), roles_.size()).second) {
      name.fail(fmt::format("there is an agent called {} already", quoted(name.text())));
    }
    if (entry.is_scalar() && !entry.is_null()) {
      roles_.push_back({name.text(), read_character(&entry, nullptr), std::nullopt, join_later});
      continue;
    }
    entry.allow_keys({"agent", "loadout", "state", "actions", "answers"});
    std::optional<data::Node> loadout;
    if (const data::Node* written = entry.find("loadout")) loadout = data::map_or_file(*written);
    roles_.push_back(
        {name.text(), read_character(entry.find("agent"), loadout ? &*loadout : nullptr), entry, join_later});
  }
}

void Cast::add_spawnable(const data::Node& spawn) {
  const std::span<const TypeInfo> types = project_.expect(library().types());
  for (const auto& [type_name, names] : spawn.entries("types with their new objects, as in {Enemy: [wolf]}")) {
    const TypeInfo* type = find_named(types, type_name.text());
    if (type == nullptr || type->kind != Kind::Object) {
      type_name.fail(fmt::format("there is no object type {}{}", quoted(type_name.text()),
                                 did_you_mean(type_name.text(), names_of(types))));
    }
    for (const data::Node& name : data::one_or_list(names)) {
      if (library().object(data::read_name(name)))
        name.fail(fmt::format("the object {} is declared, so it exists from the start", quoted(name.text())));
      const TypeInfo* known = spawnable_.emplace(name.text(), data::SpawnedObject{type}).first->second.type;
      if (known != type) name.fail(fmt::format("another event gives {} the type {}", quoted(name.text()), known->name));
    }
  }
}

void Cast::link() {
  for (Role& role : roles_) {
    const Domain& domain = role.domain.emplace(project_.link(role.character));
    for (const VariableInfo& variable : domain.variables()) variables_.emplace(variable.name, &variable);
  }
}

std::optional<std::size_t> Cast::find_role(std::string_view name) const {
  const auto found = role_numbers_.find(std::string(name));
  return found == role_numbers_.end() ? std::nullopt : std::optional(found->second);
}

std::size_t Cast::read_role(const data::Node& name) const {
  if (const std::optional<std::size_t> role = find_role(name.scalar("the name of one of the run's agents")))
    return *role;
  name.fail(fmt::format("the run has no agent {}{}", quoted(name.text()), suggestion(name.text(), names_of(roles_))));
}

const VariableInfo* Cast::find_variable(std::string_view name) const {
  const auto found = variables_.find(name);
  return found == variables_.end() ? nullptr : found->second;
}

bool Cast::has_variable(std::size_t role, std::string_view name) const {
  return find_named(roles_[role].domain->variables(), name) != nullptr;
}

std::vector<std::string_view> Cast::variable_names() const {
  std::vector<std::string_view> names;
  for (const Role& role : roles_) {
    for (const VariableInfo& variable : role.domain->variables()) {
      if (find_variable(variable.name) == &variable) names.push_back(variable.name);
    }
  }
  return names;
}

const ExternInfo& Cast::read_extern(const data::Node& name, bool action) const {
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
