// Working out what each goal, node and task reads, and so which changes an agent can sleep through.
#pragma once

#include "link/environment.hpp"

namespace dandori::detail {

// The variables must have their places.
void trace_dependencies(Environment& environment);

}  // namespace dandori::detail
