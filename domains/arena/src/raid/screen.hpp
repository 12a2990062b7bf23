// The raid as text.
#pragma once

#include <string>
#include <vector>

#include "raid.hpp"

namespace arena {

// 24 lines of at most 80 columns, for a hall of 30 by 14 and a party of five.
std::vector<std::string> draw(Raid& raid, bool colour);

}  // namespace arena
