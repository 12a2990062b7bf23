// Planning ahead. A goal or an option whose tree begins with a `plan` displaces another only once it has a plan, and is
// passed over while its task is a *dead end*: known to have none, until something changes that it reads.
#pragma once

#include "behavior/turn.hpp"

namespace dandori::detail {

enum class Found : std::uint8_t { Later, Nothing, Plan };

// Ticks a tree that has a `first_plan`, and starts no step.
Found plan_ahead(Turn& turn, const NodeInstance& body);
// For when it starts in earnest. Timeouts count from now, and it starts over if what it was opened with has changed.
void stop_planning_ahead(Turn& turn, const NodeInstance& body);

bool is_dead_end(const Turn& turn, std::uint32_t task, const Word* arguments);
// False unless the tree has a `first_plan`.
bool leads_to_dead_end(Turn& turn, const Behavior& body, Word* locals);
// For the search that has just ended.
void add_dead_end(Turn& turn, const PlanExecution& execution);

}  // namespace dandori::detail
