#include "capture/holders.hpp"

#include "behavior/holds.hpp"
#include "behavior/removal.hpp"

namespace dandori::detail {
namespace {

// No other Crowd can be acting on another thread.
bool is_alone(const CrowdData& crowd) { return crowd.is_in_tick || (!crowd.is_busy && !crowd.has_acted); }

void add_holders(const CrowdData& crowd, const AgentState* asker, List<Holder>& holders) {
  const WorldData& world = *crowd.world;
  const Schema& schema = *world.schema;
  for (const AgentSlot& slot : crowd.agents.slots) {
    if (slot.agent == nullptr) continue;
    for (const Note note : slot.agent->notes) {
      if (note.is() != Note::Is::Place) continue;
      const std::uint64_t cell = cell_of(schema, note.key(), note.arguments().data());
      if (!is_cell_removed(world, holders_of(schema, note.key()), cell, slot.agent->removals))
        holders.push({slot.agent, note.key(), cell});
    }
  }
  for (const SharedWrite& write : crowd.writes) {
    const Variable& table = schema.shared[write.variable];
    const AgentState* agent = crowd.agents.find(write.agent);
    // An agent sees its own release at once. One of 0 has been applied already, while its Crowd was paused.
    if (table.info.role != VariableInfo::Role::Holders || write.value[0] == 0 || agent == nullptr || agent == asker ||
        is_cell_removed(world, table, write.cell, write.removals))
      continue;
    const Resource* resource = std::ranges::find(schema.resources, write.variable, &Resource::holders);
    holders.push({agent, static_cast<std::uint32_t>(resource - schema.resources.data()), write.cell, true});
  }
}

}  // namespace

std::span<const Holder> find_holders(const WorldData& world, const CrowdData* crowd, const AgentState* asker,
                                     Arena& arena) {
  if (world.schema->resources.empty()) return {};
  List<Holder> holders(arena);
  if (crowd != nullptr && !is_alone(*crowd)) {
    add_holders(*crowd, asker, holders);
    return holders.span();
  }
  for (const CrowdData* each = world.first_crowd; each != nullptr; each = each->next_crowd)
    add_holders(*each, asker, holders);
  return holders.span();
}

}  // namespace dandori::detail
