// Someone on the map, and what the person at the keyboard wants of theirs.
#pragma once

#include <cstdint>
#include <string>

#include "dandori/action.hpp"
#include "dandori/vectors.hpp"

namespace arena {

using dandori::Vec3;

enum class Pose : std::uint8_t { Easy, WindingUp, Guarding, Rolling, Casting, Shouting };

struct Body {
  std::string name;
  char glyph = '@';
  Vec3 position;
  int max_health = 0;
  Vec3 facing = {1, 0, 0};  // of any length
  Vec3 velocity = {};
  Vec3 aim = {};  // of a shot
  Pose pose = Pose::Easy;
  Pose last_pose = Pose::Easy;  // of the tick before
  int flash = 0;                // ticks for which a wound shows
  bool alive = true;

  dandori::Value actor = {};
  dandori::Value rig = {};
  dandori::Agent agent = {};

  bool has_back_to(Vec3 place) const { return dot(facing, place - position) < 0; }
};

// For one tick.
struct Command {
  enum class Move : std::uint8_t { Nothing, Slash, Smash, Parry, Roll };
  Vec3 direction;
  Move move = Move::Nothing;
};

}  // namespace arena
