// What stands behind the public World and State.
#pragma once

#include "dandori/state.hpp"
#include "link/domain_data.hpp"
#include "state/store.hpp"

namespace dandori::detail {

struct WorldData {
  // Of each id that can be spawned.
  struct Slot {
    std::uint64_t user = 0;
    std::uint32_t generation = 0;  // of its latest object
  };

  WorldData(Schema& linked, void* store_memory) : schema(&linked), store(linked.layout, store_memory) {}

  Roster roster() const { return roster_block == nullptr ? nullptr : roster_block->words(); }
  const Variable* variable(std::uint32_t handle) const {
    const std::uint32_t entry = handle < schema->shared_by_handle.size() ? schema->shared_by_handle[handle] : 0;
    return entry == 0 ? nullptr : &schema->shared[entry - 1];
  }

  Shared<Schema> schema;
  Store store;
  Block* roster_block = nullptr;
  std::uint64_t removals = 0;
  std::uint64_t* removed_at = nullptr;  // by id: `removals` just after its latest one
  Slot* slots = nullptr;
};

// The values of one character and its World, at one time.
struct Snapshot {
  const DomainData* domain = nullptr;
  const Word* own_words = nullptr;
  const Word* shared_words = nullptr;
  const Table* own_tables = nullptr;
  const Table* shared_tables = nullptr;
  Roster roster = nullptr;
  std::uint64_t user = 0;

  const Table& table_of(const Variable& variable) const {
    return (variable.info.shared ? shared_tables : own_tables)[variable.place];
  }
  Word read(const Variable& variable, std::uint64_t cell) const {
    if (variable.storage != Storage::Inline) return table_of(variable).read(variable, cell);
    return variable.read(variable.info.shared ? shared_words : own_words, cell);
  }
};

struct StateData {
  // The Store follows it in memory. Null if there is no memory.
  static StateData* make(const DomainData& domain, WorldData& world, std::uint64_t user,
                         const StateData* original = nullptr);
  static void dispose(StateData* state);

  // A World does not know its States, so each forgets removed objects before it is next used. False if there is no
  // memory.
  bool refresh() { return removals == world->removals || forget_removed(); }
  bool forget_removed();

  // Good until the State or its World changes.
  Snapshot view() const {
    return {domain.get(),    store.words(), world->store.words(), store.tables(), world->store.tables(),
            world->roster(), user};
  }

  std::span<const HandleSlot> slots;
  Store store;
  Shared<const DomainData> domain;
  WorldData* world;
  std::uint64_t user;
  std::uint64_t removals;  // the World's, when it last looked
};

}  // namespace dandori::detail
