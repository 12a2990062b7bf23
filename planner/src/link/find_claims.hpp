// Finding the steps that may be claims: those whose preconditions read a shared variable that they write as they start.
#pragma once

#include "link/environment.hpp"

namespace dandori::detail {

// After trace_dependencies.
void find_claims(Environment& environment);

}  // namespace dandori::detail
