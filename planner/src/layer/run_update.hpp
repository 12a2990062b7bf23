// Bringing layers up to date: a value spreads, then fades, and then the stamps are added. docs/ground.md has the rules.
#pragma once

#include "state/layer_store.hpp"
#include "state/state_data.hpp"

namespace dandori::detail {

// Goes on with the update that is under way until it has done that much work in all. True if it is done.
bool run_update(LayerStore& store, std::uint64_t until);

// For the end of a tick. It spends the budget on one update, which it begins if none is under way. False if there is no
// memory.
bool advance_layers(WorldData& world, double seconds);
// Ends the update that is under way, and makes a whole new one.
bool complete_layers(WorldData& world, double seconds);

}  // namespace dandori::detail
