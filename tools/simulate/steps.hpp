// What stands under an action's `on_start`, `on_success` and the like, or an event's `do`: statements, and between them
// maps that bring agents and objects into the run and take them out, or change the ground.
#pragma once

#include <optional>
#include <vector>

#include "dandori/grid.hpp"
#include "tools/simulate/formula.hpp"

namespace dandori::tools::simulate {

// One entry of a `remove`.
struct Removal {
  data::Node place;  // with neither of the others, it has the name of an agent, a spawned object or both

  bool is_acting = false;         // `self`, which means the acting agent also where no domain declares it
  std::optional<Formula> object;  // it goes if it is spawned, and so does the agent that has its name
};

// Where a formula says, or else a cell that is drawn from a layer by weight.
struct Place {
  data::Node written;
  std::optional<Formula> formula;
  std::string_view layer;
};

struct TerrainChange {
  Place place;
  Terrain terrain;
  std::string_view name;  // "a wall"
};

// Its parts go in this order. A row of statements has only those.
struct ScenarioStep {
  std::optional<Formula> times;
  std::vector<data::Node> spawned;           // stems
  std::optional<Place> at;                   // of those
  std::vector<const ScenarioAgent*> joined;  // numbered ones
  std::vector<TerrainChange> terrain;
  std::optional<Formula> statements;
  std::vector<Removal> removed;
};
using ScenarioSteps = std::vector<ScenarioStep>;

// These throw BadInput, and give nothing for a null pointer.
ScenarioSteps read_steps(const data::Node* node, FormulaReader& formulas, const FormulaScope& scope);
std::vector<TerrainChange> read_terrain(const data::Node* node, FormulaReader& formulas, const FormulaScope& scope);
std::vector<Removal> read_removals(const data::Node* node, FormulaReader& formulas, const FormulaScope& scope);

// The `at` of a map that has a `spawn`.
std::optional<Place> read_spawn_place(const data::Node& map, FormulaReader& formulas, const FormulaScope& scope);

}  // namespace dandori::tools::simulate
