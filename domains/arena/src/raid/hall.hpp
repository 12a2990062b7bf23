// The raid's hall.yaml: the map, the cast and their health. Its `events` and `until` are for `dandori run`.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "body.hpp"
#include "dandori/grid.hpp"

namespace arena {

struct CastMember {
  std::string name;
  std::string agent;
  char mark = 0;  // 0 for one who is not on the map
  Vec3 position = {};
  int team = 0;
  int max_health = 0;
  int health = 0;
  std::string quarry = {};
};

struct Hall {
  dandori::Grid map;
  std::vector<CastMember> cast;  // `player` first, then `boss`
};

// Throws std::runtime_error.
Hall read_hall(const std::filesystem::path& file);

}  // namespace arena
