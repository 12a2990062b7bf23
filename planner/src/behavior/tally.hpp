// Finding the best of one goal's candidates. Where the budget cuts that short, a Tally note says how far it has come.
#pragma once

#include "behavior/ballot.hpp"

namespace dandori::detail {

// Of those that do not run. It `has_defender` if one runs and would go on. False if it has to go on in a later turn.
bool nominate_best(Turn& turn, Ballot& ballot, std::uint32_t index, const GoalSlot& running, bool has_defender);
// Marks those whose goals read what has changed since the last turn.
void outdate_tallies(const Turn& turn);
// For when a Ballot is through with them.
void drop_tallies(Turn& turn);

}  // namespace dandori::detail
