// The state of a run: a World and a Crowd, reached by the names that the scenario gave. All that a scenario changes
// goes through it, so that the record has every change. An agent's id is its place in the record.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <vector>

#include "tools/project/state_writer.hpp"
#include "tools/simulate/deadline.hpp"
#include "tools/simulate/record.hpp"
#include "tools/simulate/simulated_space.hpp"
#include "tools/simulate/steps.hpp"

namespace dandori::tools::simulate {

// Some of what a formula's value came from.
struct FormulaInputs {
  bool has_random = false;
  bool has_body = false;
  bool has_own_body = false;  // the acting agent's
  bool has_body_of_none = false;
};

// For whom a formula is evaluated.
struct Frame {
  // Who gets an event that is sent without `to`.
  enum class Audience : std::uint8_t { All, Others, Agent };

  std::optional<std::size_t> agent_id;
  std::span<const Value> arguments;
  Audience audience = Audience::All;
  // How often it is evaluated must not matter, so its `random` gives the same all through a tick, and uses nothing up.
  bool only_looks = false;
  std::string_view def;                       // that it answers, so that two with the same formula draw apart
  std::vector<std::string>* reads = nullptr;  // gets "hp is 3" for the first few
  FormulaInputs* inputs = nullptr;            // is added to
};

struct WorldOptions {
  CrowdOptions crowd;
  std::uint64_t seed = 0;
  bool is_trial = false;  // it only tries events out, and leaves the map as it is
};

// It writes what it changes into the record, at the tick `record.ticks`. Each call throws BadInput, and one that may
// take long CutShort.
class SimulatedWorld {
 public:
  // Nothing for the declared value.
  using Answer = std::function<std::optional<std::vector<Value>>(std::string_view def, std::size_t agent_id,
                                                                 std::span<const Value>, FormulaInputs*)>;

  // It has the agents that are there from the start, and their values.
  SimulatedWorld(FormulaReader& formulas, project::Space& space, const WorldOptions& options, RunRecord& record,
                 Deadline& deadline);
  SimulatedWorld(const SimulatedWorld&) = delete;
  SimulatedWorld& operator=(const SimulatedWorld&) = delete;

  const ScenarioAgents& scenario_agents() const { return scenario_agents_; }
  Crowd& crowd() { return crowd_; }
  SimulatedSpace& space() { return space_; }
  TickStats tick(std::uint64_t budget);
  bool is_cut_short() const { return deadline_.has_cut_short(); }
  // If that was inside the expression of a layer, its place.
  SourcePosition layer_cut_short() const;
  void answer_with(Answer answer) { answer_ = std::move(answer); }

  std::size_t agent_count() const { return members_.size(); }
  Agent agent(std::size_t agent_id) const { return members_[agent_id].handle; }
  const ScenarioAgent& role(std::size_t agent_id) const { return *members_[agent_id].role; }
  const std::string& name(std::size_t agent_id) const { return record_.agents[agent_id]; }
  bool is_present(std::size_t agent_id) const { return crowd_.contains(agent(agent_id)); }
  // The default for one that is not there.
  PaceView pace(std::size_t agent_id) const { return crowd_.pace(agent(agent_id)).value_or(PaceView()); }
  // The handle of an agent that has to be present.
  Agent present(std::size_t agent_id, const data::Node& place) const;
  // A stem means the newest.
  std::optional<std::size_t> find_id(std::string_view name) const;
  // The agent with this name, or those of this stem, that are there.
  std::vector<std::size_t> chosen(const data::Node& name, bool must_be_present) const;
  bool has_object(std::string_view name) const;
  bool any_removed(std::span<const Value> values) const;
  // `none` if it has no such variable, or is not there.
  Value self(std::size_t agent_id) const;
  // Whether an agent that is there has an object in its `self`.
  bool has_any_self() const;
  // They are written to `room`, which grows as needed.
  std::span<const Body> bodies_near(std::string_view type, Vec3 place, float radius, std::vector<Body>& room);

  // These are in arrivals.cpp.
  void join(const ScenarioAgent& role, const std::string& name, const data::Node& place);
  void spawn(const std::string& name, const data::Node& place);
  // An agent, a spawned object, or both, if it is there. A stem means all that are numbered after it.
  void remove(std::string_view name);
  void remove(std::span<const Removal> removals, const Frame& frame);
  void execute(std::span<const ScenarioStep> steps, const Frame& frame);

  // These are in placing.cpp.
  void spawn_at(const std::string& name, const data::Node& written, const std::optional<Place>& at, const Frame& frame);
  void change_terrain(std::span<const TerrainChange> changes, const Frame& frame);
  // Whether writes to bodies and layers go into the record.
  void record_space(bool on) { records_space_ = on; }
  void record_move(const Body& body, Vec3 from, std::size_t agent_id);
  void record_bodies();

  // At the end of the run. This is in body_warnings.cpp.
  void warn_of_missing_selves();

  void force(std::size_t agent_id, const data::Node& goal, float seconds);
  void change_pace(std::size_t agent_id, const PaceChange& change);
  // As in a state file. Without an agent, an agent's own variable is set for each agent that has it.
  void write(const data::Node& values, std::optional<std::size_t> agent_id);
  // Runs it, if it is statements. These are in formula_memory.cpp.
  Value evaluate(const Formula& formula, const Frame& frame);
  // The items of a source, or else the one value.
  std::vector<Value> evaluate_all(const Formula& formula, const Frame& frame);

  RunValue describe(Value value) const;
  RunCall describe(std::string_view name, std::span<const Value> arguments) const;
  RunEvent& add_event(RunEvent::Kind kind, std::optional<std::size_t> agent_id, RunCall subject);
  void note(std::optional<std::size_t> agent_id, std::string text) {
    add_event(RunEvent::Kind::Note, agent_id, {std::move(text)});
  }

 private:
  class FormulaMemory;
  struct Member {
    const ScenarioAgent* role;
    Agent handle;
  };
  struct Cell {
    const VariableInfo& variable;
    std::optional<std::size_t> owner;  // none for a shared variable
    std::span<const Value> index;
  };
  // Of one stem.
  struct Numbered {
    std::uint64_t count = 0;
    std::set<std::pair<std::size_t, std::string>> names;  // of those that are there; by length first, and so by number
  };

  void set_up();
  void add_to_crowd(std::size_t agent_id);
  void give_self(std::size_t agent_id, bool only_if_none);
  void write_starting_values(std::size_t agent_id);
  void bring_in(const ScenarioStep& step, const Frame& frame);
  void remove_one(const std::string& name);
  std::string take_owner(data::Assignment& assignment) const;

  void check_layers_have_cells() const;
  void set_up_space();
  Vec3 evaluate(const Place& place, const Frame& frame);
  void change_layer(const LayerInfo& layer, Value at, float number, bool adds, std::optional<std::size_t> cause);

  void note_position(Value object, Vec3 position);
  const data::Node* written_position(std::string_view name) const;
  std::string misplacement(const std::string& name, const Body& body) const;
  void warn_of_misplaced_bodies();
  void look_for_selves();

  std::uint64_t draw();
  std::optional<Value> get(const Cell& cell) const;
  Code set(const Cell& cell, Value value, std::optional<std::size_t> cause);
  std::vector<Value> items(const Cell& list) const;
  Code set_list(const Cell& list, std::span<const Value> values, std::optional<std::size_t> cause);
  void record_change(const Cell& cell, RunValue before, RunValue after, std::optional<std::size_t> cause);
  void send(std::string_view event, std::span<const Value> payload, const Frame& frame);
  void send_near(Vec3 from, float within, std::string_view event, std::span<const Value> payload, const Frame& frame);
  void send_to_others_in(Value body, std::string_view event, std::span<const Value> payload, std::size_t sender);
  void send_to(Value object, std::string_view event, std::span<const Value> payload);
  void write(const data::Assignment& assignment, std::optional<std::size_t> agent_id);
  std::vector<std::size_t> holders(const data::Node& name, std::optional<std::size_t> agent_id) const;
  project::StateWriter writer(std::size_t agent_id, std::optional<std::size_t> cause);
  const VariableInfo* self_of(std::size_t agent_id) const;
  std::string_view name_of(Value value) const;

  FormulaReader& formulas_;
  const ScenarioAgents& scenario_agents_;
  RunRecord& record_;
  Deadline& deadline_;
  World world_;
  SimulatedSpace space_;
  Crowd crowd_;
  std::vector<Member> members_;
  std::map<std::string, std::size_t, std::less<>> ids_;
  data::SpawnedObjects spawned_;
  std::map<std::pair<std::uint32_t, std::uint32_t>, std::string_view> spawned_names_;  // removed ones stay
  std::map<std::string, Numbered, std::less<>> numbered_;
  // Bodies whose places are still to be checked, each with where it was spawned.
  std::map<std::string, std::optional<data::Node>> new_bodies_;
  std::size_t misplaced_bodies_ = 0;
  std::set<std::string> put_at_origin_;  // on purpose, since the last check
  bool has_placed_body_ = false;
  std::map<std::size_t, bool> selfless_;      // agents that have never had a body, and whether they have had a turn
  std::set<std::string_view> ranged_events_;  // that the scenario has sent
  std::optional<std::multimap<std::string_view, std::size_t>> agents_by_self_;  // made once in a tick at most
  std::vector<Body> hearers_;
  Answer answer_;
  std::uint64_t seed_;
  std::uint64_t random_;
  std::uint64_t ticks_ended_ = 0;
  std::size_t joins_in_tick_ = 0;  // of numbered agents
  std::size_t spawns_in_tick_ = 0;
  bool is_trial_;
  bool records_space_ = true;
  bool records_changes_ = false;  // off while the world or an agent is being set up
};

}  // namespace dandori::tools::simulate
