// A glance is all that most changes are worth: it finds that the agent's goals and plans stand, and the agent sleeps
// on.
//
// It does what a turn would have done in that case, without walking the trees or working out what to sleep on. That
// includes looking for a better plan, and the round of a *service*: a goal that runs `repeat { set {...}  wait(n) }`.
#pragma once

#include "behavior/turn.hpp"

namespace dandori::detail {

// For an agent that nothing else has woken. False if it needs a turn after all, which goes on from there.
bool glance(Turn& turn);

// When its next round is due, or 0 if it is not in its `wait`.
inline Time next_round_of(const GoalSlot& service) {
  const NodeInstance loop = service.body();
  const NodeInstance round = loop.child(loop.node->children[0]);
  const NodeInstance wait = round.child(round.node->children.back());
  const bool waits = loop.runs() && round.frame[0] == round.node->children.size() && wait.runs();
  return waits ? load_pair(wait.frame + frames::kDeadline) : 0;
}

}  // namespace dandori::detail
