// Stopping, removing and equipping, which wait while callbacks are running.
#include "agent/crowd_data.hpp"
#include "behavior/take_turn.hpp"

namespace dandori::detail {

void CrowdData::request(AgentState& agent, AgentState::Request what) {
  agent.requests |= what;
  AgentSlot& slot = agents.slots[agent.handle.index];
  if (!std::exchange(slot.has_request, true)) slot.next_request = std::exchange(first_request, agent.handle.index);
  if (is_busy) return;
  const StandardFloatMode mode;
  is_busy = true;
  serve_requests();
  is_busy = false;
}

void CrowdData::serve_requests() {
  DANDORI_ASSERT(is_busy);
  while (first_request != kNoIndex) {
    const std::uint32_t index = std::exchange(first_request, agents.slots[first_request].next_request);
    agents.slots[index].has_request = false;
    AgentState* agent = agents.slots[index].agent;
    if (agent == nullptr) continue;
    if ((agent->requests & (AgentState::kStop | AgentState::kRemove)) != 0) {
      agent->requests &= ~AgentState::kStop;
      halt(*agent);
    }
    const DomainData* domain = nullptr;
    std::uint32_t kept = 0;
    for (const Equipping& entry : equipping) {
      if (entry.handle != agent->handle) {
        equipping[kept++] = entry;
      } else {
        drop(std::exchange(domain, entry.domain));
      }
    }
    equipping.resize(kept);
    agent->requests &= ~AgentState::kEquip;
    if ((agent->requests & AgentState::kRemove) != 0) {
      // An abort may have asked again, and then it is still in the list.
      if (!agents.slots[index].has_request) {
        DANDORI_ASSERT(pending_search.agent != agent);
        // Giving a place back takes memory.
        if (agent->notes.has(Note::Is::Place)) owes_recount = must_settle = true;
        agents.vacate(index);
      }
    } else if (domain != nullptr) {
      const AgentEvent fault = {.kind = EventKind::Fault, .agent = agent->handle, .agent_user = agent->state->user};
      if (const auto done = equip_now(*this, *agent, *domain); !done && options.on_event != nullptr) {
        AgentEvent event = fault;
        event.name = done.error().message();
        tell(event);
      }
    }
    drop(domain);
  }
}

void CrowdData::halt(AgentState& agent) {
  if (!attempt(agent, [](Turn& turn) { halt_agent(turn, true); })) {
    Turn turn(*this, agent, arena, escape);
    halt_agent(turn, false);
  }
  if (pending_search.agent == &agent) drop_pending_search();
}

void CrowdData::recover(AgentState& agent) {
  if (is_abandoned) return;
  ++stats.faults;
  halt(agent);
  if (options.on_event == nullptr) return;
  tell({.kind = EventKind::Fault,
        .agent = agent.handle,
        .agent_user = agent.state->user,
        .name = describe(Code::OutOfMemory)});
}

}  // namespace dandori::detail
