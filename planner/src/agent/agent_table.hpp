// All the agents of a Crowd, by seat. A seat's number is its agent's place in agent order.
#pragma once

#include "behavior/agent_state.hpp"

namespace dandori::detail {

struct AgentSlot {
  AgentState* agent = nullptr;
  std::uint32_t generation = 0;
  std::uint32_t next_free = kNoIndex;
  std::uint32_t next_request = kNoIndex;
  std::uint32_t first_message = 0;  // those before it in the Outbox were sent before the agent came
  bool has_request = false;
};

struct AgentTable {
  // Null for a stale handle.
  AgentState* find(Agent handle) const {
    if (handle.index >= slots.size() || slots[handle.index].generation != handle.generation) return nullptr;
    return slots[handle.index].agent;
  }
  // For one more agent. False if there is no memory.
  bool make_room(const Allocator& allocator) {
    return first_free != kNoIndex || slots.reserve(allocator, std::size_t{slots.size()} + 1);
  }
  // For the agent that takes the first free seat, or else a new one.
  Agent next_handle() const {
    if (first_free == kNoIndex) return {slots.size(), first_generation};
    return {first_free, next_generation(slots[first_free].generation, first_generation)};
  }
  void vacate(std::uint32_t seat) {
    AgentState::dispose(std::exchange(slots[seat].agent, nullptr));
    slots[seat].next_free = std::exchange(first_free, seat);
  }
  void release(const Allocator& allocator) {
    for (const AgentSlot& slot : slots) AgentState::dispose(slot.agent);
    slots.release(allocator);
  }

  Buffer<AgentSlot> slots;
  std::uint32_t first_free = kNoIndex;
  std::uint32_t first_generation = 1;  // of each seat; see WorldIdentity
};

}  // namespace dandori::detail
