// Linking influence maps. The Schema knows their cells, each Domain their names, and the World's own Domain their
// expressions.
#pragma once

#include "link/environment.hpp"

namespace dandori::detail {

// Once the Schema has its shared variables.
Layer describe_layer(const Environment& environment, const Placed& declaration);
// Once the vars are declared, and before any expression is bound.
void declare_layer(Environment& environment, const Placed& declaration);
// After `bind_values`. It fills Program::layers.
void bind_layers(Environment& environment, std::span<const Placed> declarations);

}  // namespace dandori::detail
