#include "agent/looks.hpp"

#include <functional>

#include "agent/crowd_data.hpp"
#include "behavior/look.hpp"
#include "behavior/sense_memory.hpp"

namespace dandori::detail {
namespace {

// Calls `visit(agent, sense)`, unless a callback has removed the agent or taken the sense away.
template <class Visit>
void with_sense(const CrowdData& crowd, std::uint32_t seat, std::uint32_t index, Visit&& visit) {
  AgentState* agent = crowd.agents.slots[seat].agent;
  if (agent != nullptr && index < agent->domain().program.senses.all.size())
    visit(*agent, agent->domain().program.senses.all[index]);
}

// Of a `kLookedAt`. An agent that has come from another Crowd may have looked before this one began.
Time on_crowd_clock(Time looked_at, const AgentState& agent, const Clock& clock) {
  const Time now = clock.now() + 1;
  return looked_at == 0 ? 0 : now - std::min(now, agent.now(clock) + 1 - looked_at);
}

}  // namespace

void Looks::add_senses(CrowdData& crowd, AgentState& agent, bool is_due) {
  if (agent.pace.band == Band::Paused) return;
  const List<Sense>& senses = agent.domain().program.senses.all;
  for (std::uint32_t index = 0; index < senses.size(); ++index) {
    Word* schedule = schedule_of(agent, senses[index]);
    if (!is_due && schedule[kIsOverdue] == 0) continue;
    const Time looked_at = load_pair(schedule + kLookedAt);
    if (agent.pace.is_distant(crowd.options) && looked_at != 0 &&
        agent.now(crowd.clock) < agent.next_heeding(looked_at)) {
      schedule[kIsOverdue] = 0;
      continue;
    }
    const Time place = on_crowd_clock(looked_at, agent, crowd.clock) + (agent.pace.band == Band::High ? 0 : kLastTime);
    const bool is_listed = due_.push(crowd.allocator, {place, agent.handle.index, index});
    schedule[kIsOverdue] = is_listed ? 0 : 1;
    must_review_ |= !is_listed;
  }
}

void Looks::list_due(CrowdData& crowd) {
  const Clock::Rota rota(crowd.clock, crowd.options.sense_interval);
  const std::span<const AgentSlot> slots = crowd.agents.slots.span();
  if (!std::exchange(must_review_, false)) {
    for (std::uint32_t seat = 0; seat < slots.size(); ++seat) {
      if (rota.is_due(seat) && slots[seat].agent != nullptr) add_senses(crowd, *slots[seat].agent, true);
    }
    return;
  }
  std::size_t count = 0;
  for (const AgentSlot& slot : slots) {
    if (slot.agent == nullptr) continue;
    for (const Sense& sense : slot.agent->domain().program.senses.all) {
      ++count;
      if (has_lost_rows(*slot.agent, sense))
        must_review_ |= !crowd.attempt(*slot.agent, [&](Turn& turn) { SenseMemory(turn, sense).fit(); });
    }
    add_senses(crowd, *slot.agent, rota.is_due(slot.agent->handle.index));
  }
  is_needed_ = count != 0;
  // So that a long frame or a short budget allocates nothing later.
  must_review_ |= !due_.reserve(crowd.allocator, count);
}

void Looks::look_until(CrowdData& crowd, std::uint64_t work) {
  const auto carry_out = [&](const Due due) {
    with_sense(crowd, due.seat, due.sense, [&](AgentState& agent, const Sense& sense) {
      if (!crowd.attempt(agent, [&](Turn& turn) { look(turn, sense, crowd.seen); })) crowd.recover(agent);
    });
    if (crowd.first_request != kNoIndex) crowd.serve_requests();
  };
  if (is_in_order_) {
    const Due* next = due_.begin();
    while (next != due_.end() && crowd.stats.work < work) carry_out(*next++);
    return due_.resize(
        static_cast<std::size_t>(std::shift_left(due_.begin(), due_.end(), next - due_.begin()) - due_.begin()));
  }
  while (!due_.empty() && crowd.stats.work < work) {
    const Due oldest = due_[0];
    std::pop_heap(due_.begin(), due_.end(), std::greater());
    due_.resize(due_.size() - 1);
    carry_out(oldest);
  }
}

void Looks::before_turns(CrowdData& crowd, std::uint64_t work) {
  DANDORI_ASSERT(due_.empty());
  list_due(crowd);
  is_in_order_ = work == kNoBudget || std::is_sorted(due_.begin(), due_.end());
  if (!is_in_order_) std::make_heap(due_.begin(), due_.end(), std::greater());
  look_until(crowd, work - work / 2);
}

void Looks::after_turns(CrowdData& crowd, std::uint64_t work) {
  look_until(crowd, work);
  must_review_ |= has_put_off_ = !due_.empty();
  for (const Due& due : due_)
    with_sense(crowd, due.seat, due.sense,
               [](AgentState& agent, const Sense& sense) { schedule_of(agent, sense)[kIsOverdue] = 1; });
  due_.resize(0);
}

bool waits_for_budget(AgentState& agent) {
  const auto is_overdue = [&](const Sense& sense) { return schedule_of(agent, sense)[kIsOverdue] != 0; };
  return agent.pace.is_waiting() ||
         (!agent.pace.is_paused && std::ranges::any_of(agent.domain().program.senses.all, is_overdue));
}

void tell_plans_of_drift(AgentState& agent) {
  for (const Sense& sense : agent.domain().program.senses.all) {
    if (std::exchange(schedule_of(agent, sense)[kHasDrifted], 0) != 0) agent.notice(sense.drifting());
  }
}

}  // namespace dandori::detail
