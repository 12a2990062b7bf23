// Who holds the resources of a World. A search only knows how many do, so a capture has to ask the agents.
#pragma once

#include "agent/crowd_data.hpp"

namespace dandori::detail {

struct Holder {
  const AgentState* agent = nullptr;
  std::uint32_t resource = 0;
  std::uint64_t cell = 0;
  bool is_leaving = false;  // it has given its place back, which counts until the end of the tick
};

// `crowd` and `asker` are those whose decision it is, or null.
std::span<const Holder> find_holders(const WorldData& world, const CrowdData* crowd, const AgentState* asker,
                                     Arena& arena);

}  // namespace dandori::detail
