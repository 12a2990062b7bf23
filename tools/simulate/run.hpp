// Playing a scenario.
#pragma once

#include <functional>

#include "tools/simulate/api.hpp"
#include "tools/simulate/stand_in.hpp"

namespace dandori::tools::simulate {

// Everything is checked when it is made, also the events that the run will not reach. It throws BadInput.
class Run {
 public:
  Run(project::Project& project, project::SetupData setup, std::vector<data::Node> scenarios,
      const RunOptions& options);

  const Cast& cast() const { return cast_; }
  void capture_into(RunCapture& capture) { stand_in_.capture_into(capture); }
  // Call it once. `after_tick` sees the stage at the end of each tick.
  RunRecord& play(Monitor& monitor, const std::function<void()>& after_tick = {});
  const RunRecord& record() const { return record_; }
  // For a formula without parameters.
  Value evaluate(const Formula& formula) const;
  RunValue describe(Value value) const { return stage_.describe(value); }
  // "the run was interrupted after 40 ticks", or empty if it ended as it should.
  std::string describe_stop() const;

 private:
  CrowdOptions crowd_options();
  void rehearse();
  void set_up(Stage& stage);
  void add_latecomer(Stage& stage, std::size_t role);
  void apply(const ScenarioEvent& event, Stage& stage);
  void tick();
  void sample_scores();

  project::SetupData setup_;
  std::vector<data::Node> documents_;
  RunOptions options_;
  Cast cast_;
  StandIn stand_in_;
  Scenario scenario_;
  RunRecord record_;
  Stage stage_;
  std::vector<std::vector<GoalScore>> last_scores_;
};

}  // namespace dandori::tools::simulate
