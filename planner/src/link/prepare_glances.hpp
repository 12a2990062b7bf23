// Finds what lets a glance (behavior/glance.hpp) do for a goal.
#pragma once

#include "program/program.hpp"

namespace dandori::detail {

// Once the dependencies have been traced.
void prepare_glances(Program& program, const Schema& schema);

}  // namespace dandori::detail
