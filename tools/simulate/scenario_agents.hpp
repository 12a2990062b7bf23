// The agents of a scenario, with the objects that it may spawn. All are known and linked before the first tick, also
// those that join later, so that formulas can be checked against them.
//
// A map among statements can bring in any number of agents and objects. The name that it writes is a stem: those of
// `add` are called add_1, add_2 and so on. Such agents are *numbered*, and one ScenarioAgent stands for them all.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <unordered_map>
#include <vector>

#include "tools/data/values.hpp"
#include "tools/project/setup.hpp"
#include "tools/simulate/pace_change.hpp"

namespace dandori::tools::simulate {

struct ScenarioAgent {
  std::string name;
  project::Character character;
  std::optional<data::Node> entry;  // under `agents`; none for the character of the SetupData
  bool joins_later = false;
  std::optional<data::Node> key;   // its name as it was written, if it was
  PaceChange pace;                 // that it starts with
  std::optional<data::Node> stem;  // of numbered agents, as it was written
  std::optional<Domain> domain;    // after ScenarioAgents::link
  std::size_t index = 0;           // among all; likewise
};

// Some of a run's agents. A stem stands for all that are numbered after it.
struct AgentChoice {
  std::vector<data::Node> names;
};

// Each call throws BadInput. The SetupData and the documents must outlive it.
class ScenarioAgents {
 public:
  // Declares the objects, and reads the agents of the SetupData and of these scenario documents. `others` are further
  // texts in which numbered objects may be named.
  ScenarioAgents(project::Project& project, const project::SetupData& setup, std::span<const data::Node> scenarios,
                 std::span<const data::Node> others);
  // After the host's bindings are made.
  void link();

  project::Project& project() const { return project_; }
  Library& library() const { return project_.library(); }
  const project::SetupData& setup() const { return setup_; }

  // The state files and then the scenarios, which is the order in which their values count.
  std::span<const data::Node> files() const { return files_; }
  // The numbered ones come last. The id of any other is its index here.
  std::span<const ScenarioAgent> all() const { return agents_; }
  // With the stems, and the numbered names that some text has. None of them has a value.
  const data::SpawnedObjects& spawnable() const { return spawnable_; }

  // By its name, its stem, or its stem and a number. Null if there is none.
  const ScenarioAgent* find(std::string_view name) const;
  const ScenarioAgent& numbered_at(const data::Node& stem) const;
  bool is_stem(std::string_view name) const { return stems_.contains(name); }
  // Empty unless this is a stem and a number.
  std::string_view stem_of(std::string_view name) const;
  // One name or a list of them.
  AgentChoice read_choice(const data::Node& node) const;
  bool is_chosen(const AgentChoice& choice, std::string_view name) const;
  std::string no_such_agent(std::string_view name) const;

  // Of any agent.
  const VariableInfo* find_variable(std::string_view name) const;
  const ScenarioAgent& first_with_variable(std::string_view name) const { return *variables_.at(name).agent; }
  bool has_variable(std::string_view agent, std::string_view name) const;
  const ExternInfo& read_extern(const data::Node& name, bool action) const;

 private:
  struct FirstVariable {
    const VariableInfo* info;
    const ScenarioAgent* agent;
  };

  project::Character read_character(const data::Node* agent, const data::Node* loadout);
  ScenarioAgent read_agent(const data::Entry& written, bool joins_later);
  void add_agents(const data::Node& agents, bool join_later);
  void add_spawnable(const data::Node& spawn, bool numbered);
  void add_numbered_of_actions(const data::Node& parent);
  void add_numbered(const data::Node* steps);
  void check_stems() const;
  void add_numbered_objects(std::span<const data::Node> texts);

  project::Project& project_;
  const project::SetupData& setup_;
  std::vector<data::Node> files_;
  std::vector<ScenarioAgent> agents_;
  std::unordered_map<std::string, std::size_t> indices_;  // by name or stem
  std::map<std::pair<const TextFile*, std::size_t>, std::size_t> numbered_by_place_;
  std::map<std::string, data::Node, std::less<>> stems_;
  std::set<std::string, std::less<>> plain_names_;  // of agents and spawned objects
  std::map<std::string, std::shared_ptr<const project::LoadoutFile>> loadouts_;
  data::SpawnedObjects spawnable_;
  std::unordered_map<std::string_view, FirstVariable> variables_;
};

// The entries under `events`.
std::span<const data::Node> events_of(const data::Node& scenario);

// Adds all that could be a name in its keys and values. A dotted name counts as its parts.
void add_words(const data::Node& node, std::set<std::string_view>& words);

}  // namespace dandori::tools::simulate
