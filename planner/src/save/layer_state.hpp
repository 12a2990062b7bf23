// A World's layers in a save. An update that is under way is saved as what it began with and the work that it has done,
// and is brought to the same place again.
#pragma once

#include "save/loader.hpp"

namespace dandori::detail {

void write_layers(Writer& out, const WorldData& world);
// Into a World that is new, and has its objects and its layout.
void read_layers(Reader& in, Loading& loading, WorldData& world);

// Those that wait for the end of the next tick.
void write_layer_writes(Writer& out, const CrowdData& crowd);
void read_layer_writes(Reader& in, const WorldData& world, Buffer<LayerWrite>& writes);

}  // namespace dandori::detail
