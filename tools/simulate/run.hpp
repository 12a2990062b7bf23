// One playing of a scenario. It puts the agents, the world and the mock host together, and at each tick applies the
// events that are due and lets the agents act.
#pragma once

#include <functional>
#include <set>

#include "tools/simulate/api.hpp"
#include "tools/simulate/mock_host.hpp"

namespace dandori::tools::simulate {

// Everything is checked when it is made, also the events that the run will not reach. It throws BadInput.
class Run {
 public:
  // `others` are further texts, whose formulas the caller will read.
  Run(project::Project& project, project::SetupData setup, std::vector<data::Node> scenarios, const RunOptions& options,
      std::span<const data::Node> others = {});

  const ScenarioAgents& scenario_agents() const { return scenario_agents_; }
  void capture_into(RunCapture& capture) { host_.capture_into(capture); }
  // Call it once. `after_tick` sees the world at the end of each tick.
  RunRecord& play(Monitor& monitor, const std::function<void()>& after_tick = {});
  const RunRecord& record() const { return record_; }
  const SimulatedWorld& world() const { return world_; }
  FormulaReader& formulas() { return formulas_; }
  // For a condition without parameters. It leaves the run as it would have been. `reads` gets what it went by.
  bool holds(const Formula& formula, std::vector<std::string>* reads = nullptr);
  // "the run was interrupted after 40 ticks", or empty if it ended as it should.
  std::string describe_stop() const;

 private:
  CrowdOptions crowd_options();

  void fire(const ScenarioEvent& event, std::optional<std::size_t> agent_id);
  void fire_triggers();
  void tick();
  void sample_scores();

  project::SetupData setup_;
  std::vector<data::Node> documents_;
  RunOptions options_;
  ScenarioAgents scenario_agents_;
  MockHost host_;
  project::Space space_;
  FormulaReader formulas_;
  Scenario scenario_;
  RunRecord record_;
  SimulatedWorld world_;
  std::vector<std::vector<GoalScore>> last_scores_;
  std::vector<std::set<std::optional<std::size_t>>> triggers_true_;  // for each `when`: the agents for whom it last was
};

}  // namespace dandori::tools::simulate
