// Checking preferences.
#pragma once

#include "check/expressions.hpp"

namespace dandori::compiler {

// `parts` holds the parameters, which are in scope. This adds the form, `when` and `weight`.
void check_preference(const syntax::Node& declaration, Context& context, Nodes& parts);

}  // namespace dandori::compiler
