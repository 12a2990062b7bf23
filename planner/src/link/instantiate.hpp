// A skill is a template. Each `use` makes an instance of it, whose declarations get the instance's name as a prefix, as
// in `club.swing`. This expands an agent and a loadout into the flat list of declarations that the later passes bind.
#pragma once

#include "link/environment.hpp"

namespace dandori::detail {

// Every declaration but `use`, in order: the top level's, the agent's, then the loadout's. It also declares the
// skills' parameters, and lists the instances.
std::span<const Placed> instantiate(Environment& environment, const Loadout& loadout);

}  // namespace dandori::detail
