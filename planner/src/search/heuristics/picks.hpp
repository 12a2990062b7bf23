// Binding a method's picks without going through all their combinations: as they were before, nearly so, or by chance.
//
// The task's arguments are in the Machine's locals. Each of these tests the method's Guards, and on success leaves its
// picks and lets there too. `picks` are ones that the method has had at some time in this search.
#pragma once

#include "search/heuristics/dice.hpp"
#include "search/machine.hpp"

namespace dandori::detail {

bool bind_picks(const AlternativeCode& method, const Word* picks, Machine& machine);

// Changes as few as it can, and no more than `most_changes`.
bool bind_nearest_picks(const AlternativeCode& method, const Word* picks, std::size_t most_changes, Machine& machine);

// Changes one by chance, and as few of the later ones as it can.
bool bind_one_other_pick(const AlternativeCode& method, const Word* picks, Machine& machine, Dice& dice);

// It may fail although some would do.
bool bind_random_picks(const AlternativeCode& method, Machine& machine, Dice& dice);

}  // namespace dandori::detail
