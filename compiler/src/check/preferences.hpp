// The part of the type checker for `prefer` and `require`. A preference is a form, such as `always(...)`, that speaks
// of a whole plan and not of one state, so it has rules of its own.
#pragma once

#include "check/expressions.hpp"

namespace dandori::compiler {

// `parts` holds the parameters, which are in scope. This adds the form, `when` and `weight`.
void check_preference(const syntax::Node& declaration, Context& context, Nodes& parts);

}  // namespace dandori::compiler
