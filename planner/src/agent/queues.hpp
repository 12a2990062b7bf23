// The agents that wait when a Crowd's budget is short, in the order in which they are served.
//
// There is a queue for the turns of each Priority, and one for hard searches. An agent's place is in its Pace, so the
// queues are only an index: they are made anew in each tick in which somebody waits, and are never saved.
#pragma once

#include "agent/agent_table.hpp"
#include "behavior/crowd_context.hpp"

namespace dandori::detail {

class Queues {
 public:
  // For when an agent may have come with another Pace than the default, or has been given one.
  void review() { must_review_ = true; }
  void begin_tick(CrowdContext& crowd, const AgentTable& agents) {
    if (must_review_) list(crowd, agents);
  }
  void release(const Allocator& allocator);

  bool may_have_waiting() const { return must_review_; }
  // False if no agent is in it.
  bool has(Band band) const { return (bands_ >> static_cast<unsigned>(band) & 1) != 0; }
  bool has_only_normal() const { return bands_ == 1U << static_cast<unsigned>(Band::Normal); }
  bool has_waiting(Band band) const { return !turns_[static_cast<std::size_t>(band)].empty(); }
  bool has_waiting_below(Band band) const {
    return (band > Band::Low && has_waiting(Band::Low)) || (band > Band::Normal && has_waiting(Band::Normal));
  }
  // Whether any agent has a hard search or waits for one, and the highest band of those that did as the tick began.
  bool has_searches() const { return has_searches_; }
  Band highest_search() const { return highest_search_; }

  // These take the first out. They give null once none is left.
  AgentState* next_turn(const AgentTable& agents, Band band);
  AgentState* next_search(const AgentTable& agents);

  // An agent that is in the queue already keeps its place. Another goes back by the work of its last turn, also from
  // the place at which it has just been served. So all that wait get about the same work.
  void wait_for_turn(const CrowdContext& crowd, AgentState& agent, std::uint64_t last_place = 0);
  void wait_for_search(const CrowdContext& crowd, AgentState& agent);

 private:
  friend class StateCopier;

  struct Waiter {
    auto operator<=>(const Waiter&) const = default;

    std::uint64_t place = 0;
    std::uint32_t seat = 0;
  };

  void list(CrowdContext& crowd, const AgentTable& agents);
  void enter(const CrowdContext& crowd, const AgentState& agent);

  static AgentState* take_first(Buffer<Waiter>& queue, const AgentTable& agents);

  Buffer<Waiter> turns_[3];  // heaps, by Priority
  Buffer<Waiter> searches_;
  std::uint32_t waiting_ = 0;  // as the tick began
  unsigned bands_ = 1U << static_cast<unsigned>(Band::Normal);
  Band highest_search_ = Band::Low;
  bool has_searches_ = false;
  bool must_review_ = false;
};

}  // namespace dandori::detail
