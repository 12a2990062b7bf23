// The game as text.
#pragma once

#include <iosfwd>
#include <string>
#include <vector>

#include "game.hpp"

namespace arena {

// At most 24 lines of 80 columns.
std::vector<std::string> draw(Game& game, bool colour);

// Lets the bot play until the fight is over or the ticks are up, and prints what happened.
void play_headless(Game& game, std::uint64_t seed, int ticks, std::ostream& out);

}  // namespace arena
