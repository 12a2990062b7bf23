// The start of an update of a World's layers, which takes down all that it will need: where the stamps are, the rates,
// the walls and the links. From then on the World may change as it likes.
#pragma once

#include "state/layer_store.hpp"
#include "state/state_data.hpp"

namespace dandori::detail {

// Gives the work that it took, or nothing if there is no memory.
std::optional<std::uint64_t> begin_update(WorldData& world);

// Puts a layer's links in order, and counts its `most_links`.
void arrange_links(LayerCells& cells);

}  // namespace dandori::detail
