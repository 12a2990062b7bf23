// Who and what can appear in a run.
#pragma once

#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "data/values.hpp"
#include "load/setup.hpp"

namespace dandori::cli {

struct Role {
  std::string name;
  Character character;
  std::optional<Node> entry;  // under `agents`; none for the character of the command line
  bool joins_later = false;
  std::optional<Domain> domain;  // after Cast::link
};

// Each call throws BadInput.
class Cast {
 public:
  // Declares the objects, and reads the agents of the command line and of these scenario documents.
  Cast(Project& project, const SetupData& setup, std::span<const Node> scenarios);
  // After the host's bindings are made.
  void link();

  Project& project() const { return project_; }
  Library& library() const { return project_.library(); }
  std::span<const Role> roles() const { return roles_; }
  // None of them has a value.
  const SpawnedObjects& spawnable() const { return spawnable_; }

  std::optional<std::size_t> find_role(std::string_view name) const;
  std::size_t read_role(const Node& name) const;
  // Of any agent.
  const VariableInfo* find_variable(std::string_view name) const;
  bool has_variable(std::size_t role, std::string_view name) const;
  std::vector<std::string_view> variable_names() const;
  const ExternInfo& read_extern(const Node& name, bool action) const;

 private:
  Character read_character(const Node* agent, const Node* loadout);
  void add_roles(const Node& agents, bool join_later);
  void add_spawnable(const Node& spawn);

  Project& project_;
  std::vector<Role> roles_;
  std::unordered_map<std::string, std::size_t> role_numbers_;
  SpawnedObjects spawnable_;
  std::unordered_map<std::string_view, const VariableInfo*> variables_;
};

// The entries under `events`.
std::span<const Node> events_of(const Node& scenario);

}  // namespace dandori::cli
