// What `extend` does for agents beyond carrying them over.
//
// A reload tells each agent that all has changed, so that all of them check their plans and search in the next tick.
// An extension changes nothing that was there. So an agent goes on as it was, and is told only a little later, each at
// another time.
#pragma once

#include "behavior/agent_state.hpp"

namespace dandori::detail {

// New variables move the bits of a DependencyMask. This says where each has gone.
class MovedBits {
 public:
  MovedBits() = default;
  MovedBits(const Schema& from, const Schema& to);
  MovedBits(const DomainData& from, const DomainData& to);

  DependencyMask operator()(DependencyMask old) const;

 private:
  std::array<DependencyMask, kDependencyBits> targets_ = {};
};

// For an agent that has been read into an extended Domain. False if there is no memory.
bool go_on_extended(AgentState& agent, const MovedBits& moved, const Clock& clock);

}  // namespace dandori::detail
