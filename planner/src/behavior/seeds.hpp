// The seeds by which an agent's queries `shuffle`.
//
// Each goal has one, which is that of its present run or else of its next, and which changes when a run ends. So its
// sources, lets and score choose the same before it starts as its tree and its plans do afterwards. What is worked out
// for no goal, such as a handler, has one seed for the agent's life.
#pragma once

#include "behavior/frames.hpp"

namespace dandori::detail {

// The goal may be null.
Word query_seed(const AgentState& agent, const Goal* goal);
// Before a goal first runs, in a Domain that `shuffles`. It changes no seed. Null if there is no memory.
Note keep_seeds(AgentState& agent);
// For a goal whose run has ended.
void renew_seed(AgentState& agent, const Goal& goal);
// Gives each goal the seed of its first run.
void derive_seeds(const Behaviors& behaviors, Note seeds, Word base);

}  // namespace dandori::detail
