// Recording one decision, so that `dandori explain --capture` can go through it again away from the game.
#pragma once

#include "dandori/save.hpp"

namespace dandori {

// Does what Planner::find does, and hands the sink a record of the query: the objects, the loadout, the state, the
// seed, the answers to `extern def`s and the steps that were found. It asks the host more than the search alone would,
// so that other plans can be judged too. It allocates.
Result<Status> capture(Planner& planner, const State& state, const Query& query, Plan& plan, SaveSink sink);

}  // namespace dandori
