// The part of a running plan's state that is plain numbers, as a save has it.
#pragma once

#include "save/codec.hpp"

namespace dandori::detail {

// What a save says of a plan that its frame does not keep.
struct PlanFacts {
  bool is_orphaned = false;
  bool is_search_outdated = false;
  bool is_search_past_step = false;
};

void write_plan_state(Writer& out, const PlanExecution& execution, const PlanFacts& facts);
PlanFacts read_plan_state(Reader& in, const PlanExecution& execution);

}  // namespace dandori::detail
