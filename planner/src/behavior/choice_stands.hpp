// Telling cheaply that a change calls for no new choice among goals.
#pragma once

#include "behavior/turn.hpp"

namespace dandori::detail {

// True if it is plain that a Ballot would change nothing, for all that has `changed` since the last. `is_news` says
// that `self` is among those if a table has changed there.
bool choice_stands(Turn& turn, DependencyMask changed, bool is_news);

}  // namespace dandori::detail
