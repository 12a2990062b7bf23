// The `utility` node, which runs the option that scores highest.
#pragma once

#include "behavior/turn.hpp"

namespace dandori::detail {

Outcome tick_utility(Turn& turn, const NodeInstance& instance);

}  // namespace dandori::detail
