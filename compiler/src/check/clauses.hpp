// Checking the bodies of tasks, methods and goals.
#pragma once

#include "check/expressions.hpp"

namespace dandori::compiler {

// Adds what a primitive, a compound, an extend or a goal has after its parameters, which are in scope.
void check_clauses(const syntax::Node& declaration, Context& context, Nodes& out);

}  // namespace dandori::compiler
