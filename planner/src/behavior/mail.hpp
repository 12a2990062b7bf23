// An agent's side of events.
//
// An event waits as a Mail note until the agent's next turn. There it runs the handlers, sets off machines'
// transitions, and leaves a Cue note for each goal that it is for. A Cue is a candidate of that goal until it starts or
// its time is up.
#pragma once

#include "behavior/turn.hpp"

namespace dandori::detail {

// Past `mailbox_size`, the oldest is dropped. False if there is no memory.
bool post(const CrowdContext& crowd, AgentState& agent, const Message& message, const Word* payload);
// So that so many events, each of that many words, can be posted without fail.
bool reserve_mail(const CrowdContext& crowd, AgentState& agent, std::size_t count, std::size_t payload_words);
void read_mail(Turn& turn);

// The goal starts with that payload. With `restart`, all others go too.
void take_cue(Turn& turn, std::uint32_t goal, const Word* payload);
// For one that has been displaced.
void put_cue_back(Turn& turn, std::uint32_t goal, const Word* payload);
// For the end of a turn: stops or starts the time that the Cues have left.
void time_cues(Turn& turn);

}  // namespace dandori::detail
