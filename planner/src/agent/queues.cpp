#include "agent/queues.hpp"

#include "behavior/plan_search.hpp"

namespace dandori::detail {
namespace {

// A tick of waiting for a hard search counts 2^5 times as much for each higher Priority. So a boss is next, and yet
// nobody waits for ever.
constexpr unsigned kWaitBitsOfPriority = 5;
// A place in a queue for turns is the time at which the agent is due, in parts of a tick.
constexpr std::uint64_t kPlacesInTick = 256;
// What an agent has had of a budget that others did not want is held against it only that far.
constexpr std::uint64_t kMostTicksOwed = 64;

}  // namespace

void Queues::release(const Allocator& allocator) {
  for (Buffer<Waiter>& queue : turns_) queue.release(allocator);
  searches_.release(allocator);
}

void Queues::list(CrowdContext& crowd, const AgentTable& agents) {
  for (Buffer<Waiter>& queue : turns_) queue.resize(0);
  searches_.resize(0);
  must_review_ = false;
  waiting_ = 0;
  bands_ = 1U << static_cast<unsigned>(Band::Normal);
  highest_search_ = Band::Low;
  has_searches_ = false;
  for (const AgentSlot& slot : agents.slots) {
    if (slot.agent == nullptr) continue;
    Pace& pace = slot.agent->pace;
    pace.band = pace.wanted_band();
    bands_ |= 1U << static_cast<unsigned>(pace.band);
    if (!pace.is_waiting()) continue;
    if (pace.is_paused) {
      // It asks again when it goes on.
      pace.turn_due = pace.search_asked = 0;
      if (crowd.pending_search.agent == slot.agent) put_pending_search_off(crowd);
    } else {
      enter(crowd, *slot.agent);
    }
  }
  for (Buffer<Waiter>& queue : turns_) {
    std::make_heap(queue.begin(), queue.end(), std::greater());
    // Nobody owes what all do.
    const std::uint64_t now = crowd.tick * kPlacesInTick;
    const std::uint64_t common = queue.empty() ? 0 : std::max(queue[0].place, now) - now;
    if (common == 0) continue;
    for (Waiter& waiter : queue) agents.slots[waiter.seat].agent->pace.turn_due = waiter.place -= common;
  }
  std::make_heap(searches_.begin(), searches_.end(), std::greater());
}

// Without the memory for it, an agent is not served in this tick, and keeps its place.
void Queues::enter(const CrowdContext& crowd, const AgentState& agent) {
  const Pace& pace = agent.pace;
  const auto band = static_cast<unsigned>(pace.band);
  must_review_ = true;
  ++waiting_;
  if (pace.turn_due != 0) turns_[band].push(crowd.allocator, {pace.turn_due, agent.handle.index});
  if (pace.search_asked == 0) return;
  has_searches_ = true;
  highest_search_ = std::max(highest_search_, pace.band);
  const std::uint64_t waited = (crowd.tick - pace.search_asked) << band * kWaitBitsOfPriority;
  searches_.push(crowd.allocator, {crowd.pending_search.agent == &agent ? 0 : ~waited, agent.handle.index});
}

// A callback may have removed an agent, and given its seat to another.
AgentState* Queues::take_first(Buffer<Waiter>& queue, const AgentTable& agents) {
  while (!queue.empty()) {
    AgentState* agent = agents.slots[queue[0].seat].agent;
    std::pop_heap(queue.begin(), queue.end(), std::greater());
    queue.resize(queue.size() - 1);
    if (agent != nullptr && agent->pace.is_waiting()) return agent;
  }
  return nullptr;
}

AgentState* Queues::next_turn(const AgentTable& agents, Band band) {
  return take_first(turns_[static_cast<std::size_t>(band)], agents);
}

AgentState* Queues::next_search(const AgentTable& agents) { return take_first(searches_, agents); }

void Queues::wait_for_turn(const CrowdContext& crowd, AgentState& agent, std::uint64_t last_place) {
  must_review_ = true;
  if (agent.pace.turn_due != 0) return;
  // The time in which an equal share of the budget would pay for its last turn.
  const std::uint64_t owed = crowd.budget == 0 ? 0 : agent.pace.last_work * kPlacesInTick * waiting_ / crowd.budget;
  const std::uint64_t now = crowd.tick * kPlacesInTick;
  agent.pace.turn_due = std::clamp(last_place, now, now + kMostTicksOwed * kPlacesInTick) + owed;
  agent.pace.turn_asked = crowd.tick;
}

void Queues::wait_for_search(const CrowdContext& crowd, AgentState& agent) {
  must_review_ = has_searches_ = true;
  if (agent.pace.search_asked == 0) agent.pace.search_asked = crowd.tick;
}

}  // namespace dandori::detail
