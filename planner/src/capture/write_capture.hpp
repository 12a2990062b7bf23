// A capture is one decision, recorded so that it can be explained away from the game: the state, the query, the host's
// answers and the result. This is the part of writing one that a State and an agent share.
#pragma once

#include "dandori/capture.hpp"
#include "search/search.hpp"

namespace dandori::detail {

struct AgentState;

// What an agent goes by, which is not always what a search from its root task finds.
struct Decided {
  bool is_known = true;
  bool has_plan = false;
  Log log;
};

// The agent whose decision it is.
struct Decider {
  const CrowdData* crowd = nullptr;
  const AgentState* agent = nullptr;
  const Decided* decided = nullptr;
  AgentNames names;
};

// `search` has ended, and was given that state and that request, whose agenda is one task.
Result<void> write_capture(const Snapshot& state, const WorldData& world, const Request& request, const Search& search,
                           SaveSink sink, const Decider& decider = {});

}  // namespace dandori::detail
