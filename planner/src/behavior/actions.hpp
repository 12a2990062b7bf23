// Calling the game about an action that runs. The trees do so in a turn, and the tick for an agent that sleeps.
#pragma once

#include "behavior/crowd_context.hpp"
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

inline Outcome call_start(CrowdContext& crowd, ActionCall& call, const Action& action) {
  const Outcome outcome = try_host(crowd.caught, action.binding.start, action.binding.user, call);
  if (outcome == Outcome::Failure) crowd.report_action("the `start` of", call);
  return outcome;
}

inline void poll_action(CrowdContext& crowd, ActionCall& call, Word* frame, const Action& action) {
  DANDORI_ASSERT(action_outcome(frame[0]) == Outcome::Running);
  describe_action(call, frame, action);
  const Outcome outcome = try_host(crowd.caught, action.binding.tick, action.binding.user, call);
  take_answer(frame, call, outcome);
  if (outcome == Outcome::Failure) crowd.report_action("the `tick` of", call);
}

// Ticks the actions of an agent that has had no turn. Crowd::finish wakes an agent, so only one of these callbacks can
// have ended one.
inline void poll_sleeper(CrowdContext& crowd, ActionCall& call, AgentState& agent) {
  DANDORI_ASSERT(agent.polled_count != 0);
  const auto poll = [&](std::uint32_t number) {
    Word* frame = agent.frames() + agent.polled[number];
    if (number == 0 || frame[0] == action_state(Outcome::Running))
      poll_action(crowd, call, frame, *agent.polled_actions[number]);
    if (frame[0] != action_state(Outcome::Running)) agent.has_finished_action = true;
  };
  poll(0);
  for (std::uint32_t number = 1; number < agent.polled_count; ++number) poll(number);
}

inline void call_abort(CrowdContext& crowd, ActionCall& call, const Action& action) {
  if (action.binding.abort == nullptr) return;
  try_host(crowd.caught, action.binding.abort, action.binding.user, call);
  crowd.report_action("the `abort` of", call);
}

}  // namespace dandori::detail
