// Binding a `query`. Like a def, it is declared first, and bound when it is first needed.
#pragma once

#include "link/environment.hpp"

namespace dandori::detail {

void declare_query(Environment& environment, const Placed& declaration);
void bind_query(Environment& environment, const ValueName& name);

}  // namespace dandori::detail
