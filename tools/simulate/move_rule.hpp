// The keys of an action that move and turn the body of the agent that performs it.
#pragma once

#include <optional>

#include "dandori/steering.hpp"
#include "tools/simulate/formula.hpp"

namespace dandori::tools::simulate {

struct FlockRule {
  std::string_view type;  // of the neighbours; empty for the body's own
  float radius = 0;
  FlockOptions options;
};

struct MoveRule {
  // It goes by a velocity, and so has no place to arrive at.
  bool steers() const { return velocity || flock; }
  bool travels() const { return target || steers() || clip; }

  data::Node key;                 // the first of them, for messages
  std::optional<Formula> target;  // `moves_to`: a place or a body
  std::optional<Formula> within;
  std::optional<Formula> speed;
  std::optional<Formula> velocity;
  std::optional<FlockRule> flock;
  std::optional<Formula> faces;  // a place or a body
  std::optional<Formula> turn_rate;
  std::optional<Formula> clip;  // `plays`
  std::optional<Formula> rig;   // that has the clip
  std::optional<Formula> aim;   // `aims_at`: a place or a body
};

// Nothing if the action has none of the keys. Throws BadInput.
std::optional<MoveRule> read_move_rule(const data::Node& action, FormulaReader& formulas, const FormulaScope& scope);

}  // namespace dandori::tools::simulate
