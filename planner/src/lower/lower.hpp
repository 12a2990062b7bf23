// Lowering makes the code that the search runs from a Program, and works out the bounds that it prunes by.
//
// Nothing that it makes is stored, so all of it may change for speed. The plain evaluator never sees it, and so can
// check it.
#pragma once

#include "lower/code.hpp"

namespace dandori::detail {

DomainCode lower(const Schema& schema, const Program& program, Arena& arena, Arena& scratch);

}  // namespace dandori::detail
