// What stands behind the public World and State, and the Snapshot through which a search reads the two.
//
// A World has the shared variables and the objects that come and go. A State has one character's own variables.
#pragma once

#include "dandori/state.hpp"
#include "library/domain_data.hpp"
#include "state/journal.hpp"
#include "state/store.hpp"

namespace dandori::detail {

struct CrowdData;
class LayerStore;

struct WorldGround : Ground {
  bool is_open() const {
    return walkable == nullptr && nearest_walkable == nullptr && clear_line == nullptr && reachable == nullptr &&
           path_length == nullptr;
  }

  // How often one has been set. Another level at the same address needs another scratch.
  std::uint32_t serial = 0;
};

// What tells the handles of a World and of its Crowds from those of others. Each counts the generations of its slots up
// from a hash of its numbers, so they follow from the host's calls alone, and two meet only by a chance of one in 2^32.
struct WorldIdentity {
  // For the objects, and with a Crowd's number for its agents. The first World's and its first Crowd's are 1.
  Word first_generation(std::uint32_t crowd = 0) const {
    return std::max(static_cast<Word>(scramble(std::uint64_t{number} << 32 | crowd)), Word{1});
  }

  std::uint32_t number = 0;
  std::uint32_t crowds_made = 0;
};

// No handle has the generation 0, which is that of a slot that has never been used.
constexpr Word next_generation(Word latest, Word first) { return latest == 0 ? first : std::max(latest + 1, Word{1}); }

// The objects of the latest removals, which are numbered from 0. It saves a State going through all of its tables.
class RemovalLog {
 public:
  void add(std::uint64_t removal, Word id) {
    ids_[removal % kSize] = id;
    count_ = std::min(count_ + 1, kSize);
  }
  bool has_all(std::uint64_t first, std::uint64_t end) const { return end - first <= count_; }
  Word operator[](std::uint64_t removal) const { return ids_[removal % kSize]; }

 private:
  static constexpr std::uint32_t kSize = 256;

  std::array<Word, kSize> ids_ = {};
  std::uint32_t count_ = 0;
};

// A rollback takes a World's `removals` back, but not the host's States. So those go by a count that only grows.
struct Losses {
  std::uint64_t count = 0;        // of removals and rollbacks
  std::uint64_t at_rollback = 0;  // `count` just after the latest of those
  std::uint64_t* at = nullptr;    // by id: `count` just after its object was last removed, or its spawn taken back
};

struct WorldData {
  // Of each id that can be spawned.
  struct Slot {
    std::uint64_t user = 0;
    std::uint32_t generation = 0;  // of its latest object
    std::uint32_t taken = 0;       // in a type's first slot: at least this many in a row are in use
  };

  WorldData(Schema& linked, void* store_memory) : schema(&linked), store(linked.layout, store_memory) {}

  // Null if there is no memory.
  static WorldData* make(Schema& schema);
  // Its States keep it alive, since a reload gives the World other data.
  WorldData* retain() {
    references.fetch_add(1, std::memory_order_relaxed);
    return this;
  }
  static void drop(WorldData* world);

  // Gives it a LayerStore, unless it has one. A World that the host sees has one if its Schema has layers.
  Result<void> need_layers();

  // These two keep the Journal, and return false if there is no memory.
  bool write(const Variable& variable, std::uint64_t cell, Word value, const void* writer = nullptr);
  bool occupy(Word id, Word generation, std::uint64_t user);
  // For a free slot: as if that object had been spawned there and removed at once.
  void count_as_removed(Word id, Word generation);
  // Before it goes back to a moment that had that roster, which may be null.
  void note_rollback(const Block* earlier_roster);
  bool is_removed(TypeId type, Word value, std::uint64_t since) const {
    return schema->types[type].roster != 0 && removed_at[value] > since;
  }

  Roster roster() const { return roster_block == nullptr ? nullptr : roster_block->words(); }
  const Variable* variable(std::uint32_t handle) const {
    const std::uint32_t entry = handle < schema->shared_by_handle.size() ? schema->shared_by_handle[handle] : 0;
    return entry == 0 ? nullptr : &schema->shared[entry - 1];
  }

  std::uint32_t index_of(const Variable& variable) const {
    DANDORI_ASSERT(variable.info.shared);
    return schema->shared_by_handle[variable.info.handle.id] - 1;
  }

  Shared<Schema> schema;
  Store store;
  Block* roster_block = nullptr;
  std::uint64_t removals = 0;
  std::uint64_t* removed_at = nullptr;  // by id: `removals` just after its latest one
  Slot* slots = nullptr;
  Journal* journal = nullptr;  // null until it has a Crowd
  std::uint32_t crowds = 0;
  CrowdData* first_crowd = nullptr;  // events and resources reach them all, however they are ticked
  WorldGround ground;
  Up up = Up::Y;
  LayerStore* layers = nullptr;
  // Answers in place of its layers, when a capture is explained.
  struct {
    float (*read)(void* user, const Extern& asked, const Word* arguments) = nullptr;
    void* user = nullptr;
  } layer_stand_in;
  std::uint64_t moves = 1;   // goes up whenever a body moves, comes or goes
  bool is_replaced = false;  // by a restore or a reload
  std::atomic<std::uint32_t> references = 1;
  WorldIdentity identity;
  RemovalLog latest_removed;
  Losses losses;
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
  WorldData* world = nullptr;  // only for what is always about the present: its Ground and its layers
  std::uint64_t moves = 0;     // the World's, if the bodies are as it had them then; or else 0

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
  bool refresh() { return losses == world->losses.count || forget_lost(); }
  bool forget_lost();
  // For an agent's, which is rolled back with the World.

  bool forget_removed();

  // Good until the State or its World changes.
  Snapshot view() const {
    return {domain.get(), store.words(), world->store.words(), store.tables(), world->store.tables(), world->roster(),
            user,         world,         world->moves};
  }

  Store store;
  Shared<const DomainData> domain;
  WorldData* world;
  std::uint64_t user;
  std::uint64_t removals;  // the World's, when it last looked
  std::uint64_t losses;    // likewise
};

}  // namespace dandori::detail
