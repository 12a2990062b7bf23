// What the tests of both games need.
#pragma once

#include <algorithm>
#include <fstream>
#include <sstream>

#include "host.hpp"

namespace arena {

namespace fs = std::filesystem;

inline const fs::path kDomains = fs::path(DANDORI_SOURCE_DIR) / "domains";

inline bool logged(const Host& game, std::string_view part, int since = 0) {
  return std::ranges::any_of(
      game.log(), [&](const Line& line) { return line.tick >= since && line.text.find(part) != std::string::npos; });
}

template <class Game>
void stand_still(Game& game, int ticks) {
  for (int tick = 0; tick < ticks; ++tick) game.tick({});
}

// Throws if the old text is not there.
inline void edit_file(const fs::path& file, std::string_view old_text, std::string_view new_text) {
  std::ostringstream contents;
  contents << std::ifstream(file).rdbuf();
  std::string text = contents.str();
  std::ofstream(file) << text.replace(text.find(old_text), old_text.size(), new_text);
}

}  // namespace arena
