// One look of one sense: who is in view. agent/looks.cpp says when, and sense_memory.hpp what comes of it.
//
// The bodies in its cones are tried from the nearest on, until as many are seen as it can remember. So the others cost
// no `where` and no ray.
#pragma once

#include "behavior/turn.hpp"

namespace dandori::detail {

// It is no turn: the agent wakes only if something has changed that it reads or listens for. `news_seen` is the
// Epoch up to which its Crowd has read the Journal.
void look(Turn& turn, const Sense& sense, Epoch news_seen);

}  // namespace dandori::detail
