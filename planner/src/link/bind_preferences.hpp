// Binding preferences, and giving them a loadout's weights.
#pragma once

#include "link/environment.hpp"

namespace dandori::detail {

void bind_preferences(Environment& environment, std::span<const Placed> declarations,
                      std::span<const WeightOverride> weights);

// The types of the parameters that a declaration is listed over, within the limit on their combinations.
std::span<const TypeId> listed_parameters(Environment& environment, const Placed& declaration,
                                          std::span<const ParameterInfo> parameters);

}  // namespace dandori::detail
