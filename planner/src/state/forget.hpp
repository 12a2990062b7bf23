// Clearing removed objects out of a Store. A cell at such an index goes back to its declared value, one that holds it
// becomes `none`, and it leaves a list.
#pragma once

#include "state/state_data.hpp"

namespace dandori::detail {

// One object, out of a variable that is no list. It gives how many cells it has looked at, or nothing if there is no
// memory. That goes by the object's row and column in a dense table, and by the cells that are set there in any other.
// `journal` may be null, and hears of the cells that held the object.
std::optional<std::uint64_t> forget_object(Store& store, const WorldData& world, const Variable& variable, Word id,
                                           Journal* journal);

// All whose `removed_at` is later than `since`. False if there is no memory.
bool forget_removed_since(Store& store, const WorldData& world, const Variable& variable, std::uint64_t since);
// The same by the World's Losses.
bool forget_lost_since(Store& store, const WorldData& world, const Variable& variable, std::uint64_t since);

}  // namespace dandori::detail
