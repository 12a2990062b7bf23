// When the senses of a Crowd's agents look.
//
// Each is due once in a sense interval, at a time that goes by its agent's seat. Looks come before the turns, so that
// what they find is acted on in the same tick, but there they get only half of the budget. After the turns they get
// what is left. The one that has waited longest is first, and those that have to wait on are overdue in the next tick.
#pragma once

#include "behavior/agent_state.hpp"

namespace dandori::detail {

struct CrowdData;

class Looks {
 public:
  // For when an agent with senses may have come.
  void review() { is_needed_ = must_review_ = true; }
  bool is_needed() const { return is_needed_; }
  // In the latest tick in which it was needed.
  bool has_put_off() const { return has_put_off_; }

  // `work` is the whole budget of the tick.
  void before_turns(CrowdData& crowd, std::uint64_t work);
  void after_turns(CrowdData& crowd, std::uint64_t work);
  void release(const Allocator& allocator) { due_.release(allocator); }

 private:
  friend class StateCopier;

  struct Due {
    auto operator<=>(const Due&) const = default;

    Time place = 0;  // by its last look, and after all of High priority
    std::uint32_t seat = 0;
    std::uint32_t sense = 0;
  };

  void list_due(CrowdData& crowd);
  void add_senses(CrowdData& crowd, AgentState& agent, bool is_due);
  void look_until(CrowdData& crowd, std::uint64_t work);

  Buffer<Due> due_;
  bool is_in_order_ = false;  // they can go as they are listed; otherwise they are a heap with the oldest on top
  bool is_needed_ = false;
  bool has_put_off_ = false;
  bool must_review_ = false;  // some sense may be overdue, or have rows to fit
};

// For a turn, a search or a look.
bool waits_for_budget(AgentState& agent);

// For once in a think interval: tells the agent's plans of the awareness and ages that have moved.
void tell_plans_of_drift(AgentState& agent);

}  // namespace dandori::detail
