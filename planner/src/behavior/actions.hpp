// Calling the game about an action that runs. The trees do so in a turn, and the tick for an agent that sleeps.
#pragma once

#include "behavior/frames.hpp"

namespace dandori::detail {

// What a callback's answer makes of an action's frame, unless the host has called Crowd::finish meanwhile.
inline void take_answer(Word* frame, const ActionCall& call, Outcome outcome) {
  store_pair(frame + frames::kHostMemory, call.memory);
  if (outcome != Outcome::Running && frame[0] == action_state(Outcome::Running))
    frame[0] = action_state(outcome == Outcome::Success ? outcome : Outcome::Failure);
}

// Fills in what differs among one agent's actions.
inline void describe_action(ActionCall& call, Word* frame, const Action& action) {
  call.ticket.serial = frame[frames::kSerial];
  call.action = action.info;
  call.arguments = {values_at(frame + frames::kActionWords), action.value_count};
  call.memory = load_pair(frame + frames::kHostMemory);
}

inline void poll_action(ActionCall& call, Word* frame, const Action& action) {
  DANDORI_ASSERT(action_outcome(frame[0]) == Outcome::Running);
  describe_action(call, frame, action);
  const Outcome outcome = call_host(action.binding.tick, action.binding.user, call);
  take_answer(frame, call, outcome);
}

}  // namespace dandori::detail
