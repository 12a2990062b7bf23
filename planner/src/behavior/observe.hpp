// Keeping a running plan's History: what has really happened, as its trajectory preferences see it.
#pragma once

#include "behavior/turn.hpp"

namespace dandori::detail {

// `named` has a bit for each preference that the event concerns.
void add_to_history(Turn& turn, const PlanExecution& execution, const Event& event, std::uint64_t named,
                    DependencyMask moved);

// Adds to the History. A preference that has seen a quiet point twice learns nothing from another, so it is left out
// unless the event concerns it or what it reads has `moved`. A Wildcard is the first point, which concerns all.
inline void observe(Turn& turn, const PlanExecution& execution, const Event& event, DependencyMask moved) {
  const bool is_task = event.form == Form::Starts || event.form == Form::Did;
  const Behaviors& behaviors = *turn.agent.behaviors;
  const std::uint64_t named = is_task                        ? behaviors.observers[event.alternative]
                              : event.form == Form::Wildcard ? behaviors.quiet_observers
                                                             : 0;
  if (named != 0 || (moved & behaviors.history_reads) != 0) add_to_history(turn, execution, event, named, moved);
}

}  // namespace dandori::detail
