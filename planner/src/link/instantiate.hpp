// Expanding an agent and a loadout into the declarations of one Domain.
#pragma once

#include "link/environment.hpp"

namespace dandori::detail {

// Every declaration but `use`, in order: the top level's, the agent's, then the loadout's. It also declares the
// skills' parameters, and lists the instances.
std::span<const Placed> instantiate(Environment& environment, const Loadout& loadout);

}  // namespace dandori::detail
