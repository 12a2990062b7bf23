// From a Program to the code that the search runs.
#pragma once

#include "lower/code.hpp"

namespace dandori::detail {

DomainCode lower(const Schema& schema, const Program& program, Arena& arena, Arena& scratch);

}  // namespace dandori::detail
