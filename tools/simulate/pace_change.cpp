#include "tools/simulate/pace_change.hpp"

#include "tools/common/memory.hpp"
#include "tools/data/scalars.hpp"

namespace dandori::tools::simulate {

PaceChange PaceChange::read(const data::Node& map) {
  PaceChange change;
  if (const data::Node* word = map.find("priority")) {
    for (const Priority priority : {Priority::Low, Priority::Normal, Priority::High}) {
      if (word->text() == dandori::describe(priority)) change.priority = priority;
    }
    if (!change.priority) word->fail_expected("low, normal or high");
  }
  if (const data::Node* seconds = map.find("think_interval")) {
    change.has_think_interval = true;
    if (seconds->text() != "none") change.think_interval = data::read_float(*seconds);
    if (change.think_interval.value_or(0) < 0) seconds->fail("a time cannot be negative");
  }
  return change;
}

void PaceChange::apply(Crowd& crowd, Agent agent) const {
  if (priority) unless_out_of_memory(crowd.set_priority(agent, *priority));
  if (has_think_interval) unless_out_of_memory(crowd.set_think_interval(agent, think_interval));
}

}  // namespace dandori::tools::simulate
