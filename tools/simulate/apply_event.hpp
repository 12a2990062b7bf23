// Making one of a scenario's events happen in a world, for good or as a check. Each call throws BadInput.
#pragma once

#include "tools/simulate/scenario.hpp"
#include "tools/simulate/simulated_world.hpp"

namespace dandori::tools::simulate {

// For whom it happens now: each of its agents, or the run's only one, or once for nobody in particular.
std::vector<std::optional<std::size_t>> subjects_of(const ScenarioEvent& event, const SimulatedWorld& world);

// Its parts from `note` to `resume`.
void apply_event(const ScenarioEvent& event, std::optional<std::size_t> agent_id, SimulatedWorld& world);

// Applies each event once to a world in which nobody acts, which finds the mistakes that depend on who is there.
void dry_run(const Scenario& scenario, FormulaReader& formulas, project::Space& space, Deadline& deadline);

}  // namespace dandori::tools::simulate
