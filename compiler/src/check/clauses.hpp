// The part of the type checker for clauses, which are the lines of a task, a method or a goal, such as `pre`, `effect`
// and `do`. It knows which clause may stand where.
#pragma once

#include "check/expressions.hpp"

namespace dandori::compiler {

// Adds what a primitive, a compound, an extend or a goal has after its parameters, which are in scope.
void check_clauses(const syntax::Node& declaration, Context& context, Nodes& out);

}  // namespace dandori::compiler
