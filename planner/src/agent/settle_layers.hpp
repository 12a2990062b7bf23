// What becomes of a World's layers at the end of a tick.
#pragma once

#include "agent/crowd_data.hpp"

namespace dandori::detail {

// For a World that has a LayerStore, once the tick's other writes are settled. False if there is no memory.
bool settle_layers(WorldData& world, std::span<Crowd* const> crowds, double seconds);

}  // namespace dandori::detail
