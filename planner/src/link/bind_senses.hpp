// Binding senses: the variables and events that each adds, and its clauses.
#pragma once

#include "link/environment.hpp"

namespace dandori::detail {

// Once the vars are declared, and before any expression is bound.
void declare_sense(Environment& environment, const Placed& declaration);
// Once all values are bound.
void bind_senses(Environment& environment, std::span<const Placed> declarations);

}  // namespace dandori::detail
