// A glance is all that most changes are worth: it finds that the agent's goals and plans stand, and the agent sleeps
// on.
//
// It does what a turn would have done in that case, without walking the trees or working out what to sleep on.
#pragma once

#include "behavior/turn.hpp"

namespace dandori::detail {

// For an agent that only changes have woken. False if it needs a turn after all.
bool glance(Turn& turn);

}  // namespace dandori::detail
