#include "library/same_loadout.hpp"

#include <algorithm>

namespace dandori::detail {
namespace {

bool is_same_argument(const SkillArgument& one, const SkillArgument& other) {
  if (one.name != other.name || one.items.has_value() != other.items.has_value()) return false;
  return one.items && other.items ? std::ranges::equal(*one.items, *other.items) : one.value == other.value;
}

}  // namespace

bool is_same_loadout(const Loadout& one, const Loadout& other) {
  const auto is_same_use = [](const SkillUse& left, const SkillUse& right) {
    return left.skill == right.skill && left.as == right.as &&
           std::ranges::equal(left.with, right.with, is_same_argument);
  };
  const auto is_same_weight = [](const WeightOverride& left, const WeightOverride& right) {
    return left.preference == right.preference && left.weight == right.weight;
  };
  return one.agent == other.agent && std::ranges::equal(one.skills, other.skills, is_same_use) &&
         std::ranges::equal(one.weights, other.weights, is_same_weight);
}

}  // namespace dandori::detail
