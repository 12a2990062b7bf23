// Whether two Loadouts make the same character.
#pragma once

#include "dandori/library.hpp"

namespace dandori::detail {

bool is_same_loadout(const Loadout& one, const Loadout& other);

}  // namespace dandori::detail
