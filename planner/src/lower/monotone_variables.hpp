// Finds the numbers of which more, or less, is never worse: fuel, a clock, the damage dealt so far.
//
// Of two states that differ only in such a variable, the better one allows every plan that the other does, and none of
// them scores worse there. That holds if a better value can only help a precondition, a cost or a preference, if
// writing to the variable keeps two values in their order, and if nothing else depends on it.
#pragma once

#include "lower/code.hpp"

namespace dandori::detail {

// Fills in DomainCode::monotone. Only single ints and floats are looked at.
void find_monotone_variables(const Program& program, DomainCode& code, Arena& arena, Arena& scratch);

}  // namespace dandori::detail
