// Which steps a search leaves out, for how they have fared. failures.hpp keeps those records.
//
// A step that has failed is left out until its time is over. After that it may still be a *suspect*: one that has
// failed twice in a row, or missed twice in a row. A search for a plan that is needed goes without the suspects first.
// If that gives no such plan as they were in, its *leniency* rises: so many are let back in, the least recently failed
// first.
#pragma once

#include "behavior/turn.hpp"

namespace dandori::detail {

// As a Request has them.
std::span<const Word> steps_left_out(Turn& turn, const PlanExecution& execution);

// False if a plan that was found only got round the suspects by doing another thing altogether. They come after the
// other alternatives of their `pick`, and not after everything else.
bool may_pass_suspects_over(Turn& turn, const PlanExecution& execution, std::span<const Word> log);
// False if it leaves no suspect out already.
bool raise_leniency(Turn& turn, const PlanExecution& execution);

}  // namespace dandori::detail
