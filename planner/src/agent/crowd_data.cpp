#include "agent/crowd_data.hpp"

namespace dandori::detail {

CrowdData::CrowdData(WorldData& of, const CrowdOptions& chosen)
    : CrowdContext(*of.retain(), chosen), seen(of.journal->look()), view_arena(allocator) {
  view_arena.fail_through(&view_escape);
  ++of.crowds;
  CrowdData** link = &of.first_crowd;
  while (*link != nullptr) link = &(*link)->next_crowd;
  *link = this;
  if (of.crowds == 1) recount_holders(of);
}

CrowdData::~CrowdData() {
  drop_pending_search();
  agents.release(allocator);
  for (const Equipping& entry : equipping) drop(entry.domain);
  equipping.release(allocator);
  directory.by_self.release(allocator);
  directory.by_event.release(allocator);
  looks.release(allocator);
  queues.release(allocator);
  CrowdData** link = &world->first_crowd;
  while (*link != this) link = &(*link)->next_crowd;
  *link = next_crowd;
  --world->crowds;
  recount_holders(*world);
  WorldData::drop(world);
}

void CrowdData::take_seat(AgentState& agent) {
  DANDORI_ASSERT(agent.handle == agents.next_handle());
  if (agents.first_free == kNoIndex) agents.slots.push(allocator, {});
  AgentSlot& slot = agents.slots[agent.handle.index];
  agents.first_free = slot.next_free;
  slot.agent = &agent;
  slot.generation = agent.handle.generation;
  slot.first_message = outbox.messages.size();
  has_newcomers |= slot.first_message != 0;
  // One that comes in mid-tick has its first turn in the next.
  agent.served_in = tick;
  enter_in_directory(agent);
}

}  // namespace dandori::detail
