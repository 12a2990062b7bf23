// The World's counts of holders, where they cannot follow from grants and releases alone.
#include "agent/crowd_data.hpp"
#include "behavior/holds.hpp"

namespace dandori::detail {
namespace {

std::uint64_t sum_of_counts(const WorldData& world) {
  std::uint64_t sum = 0;
  for (const Resource& resource : world.schema->resources)
    world.store.for_each_changed(world.schema->shared[resource.holders],
                                 [&](std::uint64_t, Word count) { sum += count; });
  return sum;
}

// False if there is no memory.
bool count_places(WorldData& world, AgentState& agent) {
  const Schema& schema = *world.schema;
  const Program& program = agent.domain().program;
  Store& own = agent.state->store;
  bool is_whole = agent.refresh();
  for (const std::uint32_t held : program.held) own.reset(schema, program.variables[held]);
  agent.notes.erase_if([&](Note note) {
    if (note.is() != Note::Is::Place) return false;
    const Variable& holders = holders_of(schema, note.key());
    const std::uint64_t cell = cell_of(schema, note.key(), note.arguments().data());
    if (is_cell_removed(world, holders, cell, agent.removals)) return false;
    const Word count = world.store.read(holders, cell);
    if (as_int(count) >= schema.resource_infos[note.key()].capacity) {
      agent.notice(kAllDependencies);
      agent.alert();
      return true;
    }
    is_whole &= world.store.write(schema, holders, cell, count + 1) &&
                own.write(schema, program.variables[program.held[note.key()]], cell, 1);
    return false;
  });
  return is_whole;
}

}  // namespace

void recount_holders(WorldData& world) {
  const Schema& schema = *world.schema;
  if (schema.resources.empty()) return;
  const std::uint64_t before = sum_of_counts(world);
  for (const Resource& resource : schema.resources) world.store.reset(schema, schema.shared[resource.holders]);
  bool is_whole = true;
  for (CrowdData* crowd = world.first_crowd; crowd != nullptr; crowd = crowd->next_crowd) {
    for (const AgentSlot& slot : crowd->agents.slots)
      is_whole &= slot.agent == nullptr || count_places(world, *slot.agent);
  }
  for (CrowdData* crowd = world.first_crowd; crowd != nullptr; crowd = crowd->next_crowd) {
    // A place that was given back counts until the end of the tick.
    for (const SharedWrite& write : crowd->writes) {
      const Variable& holders = schema.shared[write.variable];
      if (holders.info.role == VariableInfo::Role::Holders &&
          !is_cell_removed(world, holders, write.cell, write.removals))
        is_whole &=
            world.store.write(schema, holders, write.cell, world.store.read(holders, write.cell) + write.value[0]);
    }
  }
  if (world.first_crowd != nullptr) {
    world.first_crowd->owes_recount |= !is_whole;
    world.first_crowd->must_settle |= !is_whole;
  }
  // Where nothing has changed, a restored game must not see news that the saved one never had.
  if (sum_of_counts(world) == before) return;
  for (const Resource& resource : schema.resources) world.journal->mark_all(resource.holders);
}

bool apply_idle_releases(WorldData& world) {
  bool is_whole = true;
  for (CrowdData* crowd = world.first_crowd; crowd != nullptr; crowd = crowd->next_crowd) {
    if (crowd->is_busy || crowd->has_acted) continue;
    for (SharedWrite& write : crowd->writes) {
      const Variable& holders = world.schema->shared[write.variable];
      if (holders.info.role != VariableInfo::Role::Holders || write.value[0] == 0) continue;
      if (const std::optional<Word> count = write.applied_to(world.store.read(holders, write.cell), world))
        is_whole &= world.write(holders, write.cell, *count, nullptr);
      write.value[0] = 0;
    }
  }
  return is_whole;
}

}  // namespace dandori::detail
