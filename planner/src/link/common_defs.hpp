// Finding the defs that have one value for all agents. See replay/common_results.hpp.
#pragma once

#include "program/program.hpp"

namespace dandori::detail {

// Makes a def that has just been bound common, if it has a long loop of its own and reads nothing but its arguments and
// shared variables.
void check_if_common(Program& program, std::uint32_t def);

}  // namespace dandori::detail
