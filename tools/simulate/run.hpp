// One playing of a scenario. It puts the agents, the world and the mock host together, and at each tick applies the
// events that are due and lets the agents act.
#pragma once

#include <functional>

#include "tools/simulate/api.hpp"
#include "tools/simulate/mock_host.hpp"

namespace dandori::tools::simulate {

// Everything is checked when it is made, also the events that the run will not reach. It throws BadInput.
class Run {
 public:
  Run(project::Project& project, project::SetupData setup, std::vector<data::Node> scenarios,
      const RunOptions& options);

  const ScenarioAgents& scenario_agents() const { return scenario_agents_; }
  void capture_into(RunCapture& capture) { host_.capture_into(capture); }
  // Call it once. `after_tick` sees the world at the end of each tick.
  RunRecord& play(Monitor& monitor, const std::function<void()>& after_tick = {});
  const RunRecord& record() const { return record_; }
  // For a formula without parameters.
  Value evaluate(const Formula& formula) const;
  RunValue describe(Value value) const { return world_.describe(value); }
  // "the run was interrupted after 40 ticks", or empty if it ended as it should.
  std::string describe_stop() const;

 private:
  CrowdOptions crowd_options();
  void dry_run();
  void set_up(SimulatedWorld& world);
  void add_latecomer(SimulatedWorld& world, std::size_t agent_id);
  void apply(const ScenarioEvent& event, SimulatedWorld& world);
  void tick();
  void sample_scores();

  project::SetupData setup_;
  std::vector<data::Node> documents_;
  RunOptions options_;
  ScenarioAgents scenario_agents_;
  MockHost host_;
  Scenario scenario_;
  RunRecord record_;
  SimulatedWorld world_;
  std::vector<std::vector<GoalScore>> last_scores_;
};

}  // namespace dandori::tools::simulate
