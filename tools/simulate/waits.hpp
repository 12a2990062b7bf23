// How long a run's agents wait for the budget, and the warnings for when it is too small.
#pragma once

#include "tools/simulate/simulated_world.hpp"

namespace dandori::tools::simulate {

class Waits {
 public:
  // After each tick.
  void count(const SimulatedWorld& world, const RunRecord& record, const TickStats& stats);
  RunWait of(std::size_t agent_id) const { return agent_id < agents_.size() ? agents_[agent_id].all : RunWait(); }
  // `budget` is where the scenario gives it.
  void warn(const RunRecord& record, project::Project& project, const data::Node& budget) const;

 private:
  struct OfAgent {
    RunWait all;
    std::uint64_t since = 0;  // the first tick of its latest wait
    std::uint64_t until = 0;  // and the one after its last
    std::uint64_t longest_since = 0;
  };

  void warn_of_starving(const RunRecord& record, project::Project& project, const data::Node& budget) const;

  std::vector<OfAgent> agents_;
  std::size_t events_seen_ = 0;
};

}  // namespace dandori::tools::simulate
