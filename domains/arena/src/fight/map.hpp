// The ground: cells of one metre, with walls that stop feet and eyes.
#pragma once

#include "dandori/grid.hpp"

namespace arena {

dandori::Grid make_map();

}  // namespace arena
