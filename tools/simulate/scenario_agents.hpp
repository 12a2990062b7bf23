// The agents of a scenario, with the objects that it may spawn. All are known and linked before the first tick, also
// those that join later, so that formulas can be checked against them. An agent's id is its index here.
#pragma once

#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "tools/data/values.hpp"
#include "tools/project/setup.hpp"

namespace dandori::tools::simulate {

struct ScenarioAgent {
  std::string name;
  project::Character character;
  std::optional<data::Node> entry;  // under `agents`; none for the character of the SetupData
  bool joins_later = false;
  std::optional<Domain> domain;  // after ScenarioAgents::link
};

// Each call throws BadInput.
class ScenarioAgents {
 public:
  // Declares the objects, and reads the agents of the SetupData and of these scenario documents.
  ScenarioAgents(project::Project& project, const project::SetupData& setup, std::span<const data::Node> scenarios);
  // After the host's bindings are made.
  void link();

  project::Project& project() const { return project_; }
  Library& library() const { return project_.library(); }
  std::span<const ScenarioAgent> all() const { return agents_; }
  // None of them has a value.
  const data::SpawnedObjects& spawnable() const { return spawnable_; }

  std::optional<std::size_t> find_id(std::string_view name) const;
  std::size_t read_id(const data::Node& name) const;
  // Of any agent.
  const VariableInfo* find_variable(std::string_view name) const;
  bool has_variable(std::size_t agent_id, std::string_view name) const;
  std::vector<std::string_view> variable_names() const;
  const ExternInfo& read_extern(const data::Node& name, bool action) const;

 private:
  project::Character read_character(const data::Node* agent, const data::Node* loadout);
  void add_agents(const data::Node& agents, bool join_later);
  void add_spawnable(const data::Node& spawn);

  project::Project& project_;
  std::vector<ScenarioAgent> agents_;
  std::unordered_map<std::string, std::size_t> ids_;
  data::SpawnedObjects spawnable_;
  std::unordered_map<std::string_view, const VariableInfo*> variables_;
};

// The entries under `events`.
std::span<const data::Node> events_of(const data::Node& scenario);

}  // namespace dandori::tools::simulate
