// What waits for the end of a Crowd's next tick, as a save has it: the writes and events of a `cleanup` that ran
// between ticks.
#pragma once

#include "save/loader.hpp"

namespace dandori::detail {

void write_unsettled(Writer& out, const CrowdData& crowd);
void read_unsettled(Reader& in, Loading& loading, const WorldData& world, AgentTable& agents,
                    Buffer<SharedWrite>& writes, Outbox& outbox);

}  // namespace dandori::detail
