#pragma once

#include "link/environment.hpp"

namespace dandori::detail {

// Once the vars are declared, and before any expression is bound.
inline void declare_layer(Environment& /*environment*/, const Placed& /*declaration*/) {}

}  // namespace dandori::detail
