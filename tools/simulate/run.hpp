// One playing of a scenario. It puts the agents, the world and the mock host together, and at each tick applies the
// events that are due and lets the agents act.
#pragma once

#include <functional>
#include <set>

#include "tools/simulate/api.hpp"
#include "tools/simulate/mock_host.hpp"
#include "tools/simulate/run_profiler.hpp"

namespace dandori::tools::simulate {

// Everything is checked when it is made, also the events that the run will not reach. It throws BadInput.
class Run {
 public:
  // `others` are further texts, whose formulas the caller will read.
  Run(project::Project& project, project::SetupData setup, std::vector<data::Node> scenarios, const RunOptions& options,
      Monitor& monitor, std::span<const data::Node> others = {});

  const ScenarioAgents& scenario_agents() const { return scenario_agents_; }
  void capture_into(RunCapture& capture) { host_.capture_into(capture); }
  void profile_agents(std::function<bool(std::string_view name)> wants_agent) {
    profiler_.cover(std::move(wants_agent));
  }
  // Call it once. `after_tick` sees the world at the end of each tick, and `at_end` after the last, unless that was cut
  // short.
  RunRecord& play(const std::function<void()>& after_tick = {}, const std::function<void()>& at_end = {});
  RunProfile profile() const { return profiler_.profile(waits_, scenario_.budget); }
  const RunRecord& record() const { return record_; }
  const SimulatedWorld& world() const { return world_; }
  FormulaReader& formulas() { return formulas_; }
  // For a condition without parameters, in a callback of `play`. It leaves the run as it would have been. `reads` gets
  // what it went by.
  bool holds(const Formula& formula, std::vector<std::string>* reads = nullptr);
  // "the run was interrupted after 40 ticks", or empty if it ended as it should.
  std::string describe_stop() const;
  // A note on what it was busy with, if it did not stop between two ticks.
  std::optional<Diagnostic> describe_cut() const;

 private:
  CrowdOptions crowd_options();

  void fire(const ScenarioEvent& event, std::optional<std::size_t> agent_id);
  void fire_triggers();
  void tick();
  void sample_scores();
  void rethrow() const;
  void play_ticks(const std::function<void()>& after_tick);

  project::SetupData setup_;
  std::vector<data::Node> documents_;
  RunOptions options_;
  Monitor& monitor_;
  ScenarioAgents scenario_agents_;
  MockHost host_;
  project::Space space_;
  FormulaReader formulas_;
  Scenario scenario_;
  RunRecord record_;
  Deadline deadline_;
  SimulatedWorld world_;
  RunProfiler profiler_;
  Waits waits_;
  enum class Stage : std::uint8_t { Checking, Tick, Scores, Tests } stage_ = Stage::Checking;
  std::vector<std::vector<GoalScore>> last_scores_;
  std::vector<std::set<std::optional<std::size_t>>> triggers_true_;  // for each `when`: the agents for whom it last was
};

}  // namespace dandori::tools::simulate
