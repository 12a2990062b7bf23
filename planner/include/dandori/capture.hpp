// Recording one decision, so that `dandori explain --capture` can go through it again away from the game.
#pragma once

#include "dandori/save.hpp"

namespace dandori {

// What `explain` calls the agent that has this user data, where it holds a resource. The text is copied at once.
struct AgentNames {
  std::string_view (*name)(void* user, std::uint64_t agent_user) = nullptr;
  void* user = nullptr;
};

// Does what Planner::find does, and hands the sink a record of the query: the objects, the loadout, the state, the
// seed, the answers of the host, the ground and layers, and the steps that were found. It asks them much more than the
// search alone would, so that other plans can be judged too. It allocates.
//
// It also records who holds each resource, from all Crowds of the World. So if the modules declare a resource, no Crowd
// may act on another thread meanwhile.
Result<Status> capture(Planner& planner, const State& state, const Query& query, Plan& plan, SaveSink sink);

// The same for an agent, with what it has done of its task so far and the steps that have just failed. While the host
// hears of that agent's Plan or NoPlan event, this records that decision. At any other time, the sink gets one record
// for each `plan` node that runs, with the present state and the steps that are left; NotFound if there is none. It
// changes nothing, and the sink must not call the Crowd.
//
// From the start of this Crowd's `act` until `end_tick`, others may act meanwhile, and it names only its own holders.
Result<void> capture(Crowd& crowd, Agent agent, SaveSink sink, AgentNames names = {});

}  // namespace dandori
