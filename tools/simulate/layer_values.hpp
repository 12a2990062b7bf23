// The values that layers start with, as they stand under `layers`.
//
//   layers:
//     Density: |          A picture as large as the map, with a digit for each cell. Any terrain counts as 0.
//       ..19#
//     Rumour: {ann: 1}    A layer on objects.
#pragma once

#include "dandori/grid.hpp"
#include "dandori/state.hpp"
#include "tools/data/node.hpp"

namespace dandori::tools::simulate {

// The Grid is that of the World's layers, or null. Throws BadInput.
void write_layers(const data::Node& values, World& world, const Grid* grid, Library& library);

}  // namespace dandori::tools::simulate
