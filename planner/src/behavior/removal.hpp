// Clearing removed objects out of all that runs, before their slots can be taken for newcomers.
#pragma once

#include "behavior/turn.hpp"

namespace dandori::detail {

void forget_removed(Turn& turn);
// `since` is a count of the World's removals.
bool has_removed(const Turn& turn, std::span<const TypeId> types, const Word* words, std::uint64_t since);
// True if any of them was a removed object, and is `none` now.
bool scrub(const Turn& turn, std::span<const TypeId> types, Word* words);

}  // namespace dandori::detail
