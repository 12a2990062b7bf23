// The `machine` node.
#pragma once

#include "behavior/turn.hpp"

namespace dandori::detail {

Outcome tick_machine(Turn& turn, const NodeInstance& instance);
// Tells a running machine of an event. It changes state once in a tick, and not inside `uninterrupted`, so it remembers
// the transitions that are due. False if it had no room for this one.
bool signal_machine(Turn& turn, const NodeInstance& instance, std::uint32_t event, std::span<const Word> payload);

}  // namespace dandori::detail
