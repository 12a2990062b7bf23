// Rewriting a model so that the search fails early and chooses late. An HDDL method leaves its variables open and says
// little in its precondition, so as written it would make the search try every combination. None of these passes
// changes which plans there are.
#pragma once

#include "hddl/model.hpp"

namespace dandori::compiler::hddl {

// Makes the goal a part of the root's network, and tests each of its facts as soon as no later task can achieve it.
void compile_goal(Model& model);

// Gives each method the conditions that its subtasks are sure to need, and splits it where a variable is first used.
void bind_late(Model& model);

// Orders each method's picks and conditions so that the join tries few combinations.
void order_joins(Model& model);

// Where there are few goals, adds the facts on one way to them to the distance. The joins must be in order.
void trace_goals(Model& model);

}  // namespace dandori::compiler::hddl
