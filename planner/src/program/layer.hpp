// A layer's expressions. They are the World's, so only the Domain that a World links for its layers has them.
#pragma once

#include "program/term.hpp"

namespace dandori::detail {

// Its terms have the body in the first local.
struct StampRule {
  TypeId type = 0;
  Term when;
  Term radius;
  Term strength;
};

struct LayerRules {
  Term fade;
  Term spread;
  std::span<const StampRule> stamps;
};

struct Layers {
  std::span<const LayerRules> rules;  // as in Schema::layers
  std::uint32_t local_count = 0;      // the most that a term needs
};

}  // namespace dandori::detail
