// The fight as text.
#pragma once

#include <string>
#include <vector>

#include "game.hpp"

namespace arena {

// At most 24 lines of 80 columns.
std::vector<std::string> draw(Game& game, bool colour);

}  // namespace arena
