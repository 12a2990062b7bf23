// The state of a run: a World and a Crowd, reached by the names that the scenario gave. All that a scenario changes
// goes through it, so that the record has every change.
#pragma once

#include <optional>
#include <vector>

#include "tools/project/state_writer.hpp"
#include "tools/simulate/formula.hpp"
#include "tools/simulate/record.hpp"

namespace dandori::tools::simulate {

// For whom a formula is evaluated.
struct Frame {
  std::optional<std::size_t> agent_id;
  std::span<const Value> arguments;
};

// It writes what it changes into the record, at the tick `record.ticks`. Each call throws BadInput.
class SimulatedWorld {
 public:
  SimulatedWorld(const ScenarioAgents& scenario_agents, const CrowdOptions& options, RunRecord& record);
  SimulatedWorld(const SimulatedWorld&) = delete;
  SimulatedWorld& operator=(const SimulatedWorld&) = delete;

  Crowd& crowd() { return crowd_; }
  Agent agent(std::size_t agent_id) const { return agents_[agent_id]; }
  bool is_present(std::size_t agent_id) const { return crowd_.contains(agents_[agent_id]); }
  // The handle of an agent that has to be present.
  Agent present(std::size_t agent_id, const data::Node& place) const;

  bool any_removed(std::span<const Value> values) const;

  void join(std::size_t agent_id, std::uint64_t seed);
  void spawn(const data::Node& name);
  // An agent, a spawned object, or both, if it is there.
  void remove(const data::Node& name);
  void force(std::size_t agent_id, const data::Node& goal, float seconds);

  // As in a state file. Without an agent, an agent's own variable is set for each agent that has it.
  void write(const data::Node& values, std::optional<std::size_t> agent_id);
  void write(const data::Assignment& assignment, std::optional<std::size_t> agent_id);
  // The part of values for everybody that is this agent's own.
  void write_own(const data::Node& values, std::size_t agent_id);

  Value evaluate(const Formula& formula, const Frame& frame) const;
  void execute(std::span<const Statement> statements, const Frame& frame);

  RunValue describe(Value value) const;
  RunCall describe(std::string_view name, std::span<const Value> arguments) const;
  RunEvent& add_event(RunEvent::Kind kind, std::optional<std::size_t> agent_id, RunCall subject);
  void note(std::optional<std::size_t> agent_id, std::string text) {
    add_event(RunEvent::Kind::Note, agent_id, {std::move(text)});
  }
  // Off while the world or an agent is being set up.
  void record_changes(bool on) { records_changes_ = on; }

 private:
  struct Cell {
    const VariableInfo& variable;
    std::optional<std::size_t> owner;  // none for a shared variable
    std::vector<Value> index;
  };

  std::optional<Cell> locate(const Formula& formula, const Frame& frame) const;
  std::optional<Value> get(const Cell& cell) const;
  Code set(const Cell& cell, Value value, std::optional<std::size_t> cause);
  std::vector<std::size_t> holders(const data::Node& name, std::optional<std::size_t> agent_id) const;
  project::StateWriter writer(std::size_t agent_id, std::optional<std::size_t> cause);
  std::string_view name_of(Value value) const;

  const ScenarioAgents& scenario_agents_;
  RunRecord& record_;
  World world_;
  Crowd crowd_;
  std::vector<Agent> agents_;
  data::SpawnedObjects spawned_;
  std::vector<std::pair<Value, std::string_view>> spawned_names_;  // removed ones stay
  bool records_changes_ = false;
};

}  // namespace dandori::tools::simulate
