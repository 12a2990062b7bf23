// Refusing a cost or a weight that a skill's arguments make so small that it rounds to 0. The compiler refuses those
// that it can see. They are not refused again here, so that a module which has one still links.
#pragma once

#include "link/environment.hpp"

namespace dandori::detail {

void check_cost(const Environment& environment, const Alternative& alternative, const Placed& written);
void check_weight(const Environment& environment, std::uint32_t preference, const Placed& written);

}  // namespace dandori::detail
