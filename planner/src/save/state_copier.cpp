#include "save/state_copier.hpp"

#include <cstring>

#include "search/heuristics/heuristics.hpp"

namespace dandori::detail {
namespace {

// Gives a member its bytes back at the end of the scope.
template <class T>
class Shield {
 public:
  explicit Shield(T& member) : member_(static_cast<void*>(&member)) { std::memcpy(bytes_, member_, sizeof bytes_); }
  Shield(const Shield&) = delete;
  Shield& operator=(const Shield&) = delete;
  ~Shield() { std::memcpy(member_, bytes_, sizeof bytes_); }

 private:
  void* member_;
  std::byte bytes_[sizeof(T[1])];
};

template <class Member>
auto& member_in(Member& given) {
  if constexpr (requires { given.member; }) {
    return given.member;
  } else {
    return given;
  }
}

template <class Body>
void shielding(Body&& body) {
  body();
}

template <class Body, class First, class... Rest>
void shielding(Body&& body, First& first, Rest&... rest) {
  const Shield shield(first);
  shielding(body, rest...);
}

std::size_t bytes_between(const void* first, const void* end) {
  return static_cast<std::size_t>(static_cast<const std::byte*>(end) - static_cast<const std::byte*>(first));
}

}  // namespace

inline void StateCopier::copy_bytes(void* memory, std::size_t size) {
  Buffer<std::byte>& bytes = checkpoint_.bytes;
  if (size == 0) return;
  if (!takes_) {
    DANDORI_ASSERT(next_byte_ + size <= bytes.size());
    std::memcpy(memory, bytes.begin() + next_byte_, size);
    next_byte_ += size;
  } else if (has_room_ && bytes.reserve(checkpoint_.allocator, bytes.size() + size)) {
    std::memcpy(bytes.end(), memory, size);
    bytes.resize(bytes.size() + size);
  } else {
    has_room_ = false;
  }
}

template <class... Members>
void StateCopier::copy_around(void* memory, std::size_t size, Members&&... members) {
  // Taking must not write, since other threads may be reading the World.
  if (takes_) {
    copy_bytes(memory, size);
  } else {
    shielding([&] { copy_bytes(memory, size); }, member_in(members)...);
  }
  (copy(members), ...);
}

template <class T, class... Members>
void StateCopier::copy_struct(T& object, Members&&... members) {
  copy_around(&object, sizeof object, members...);
}

// As it was when the Checkpoint was taken.
template <class T>
T StateCopier::recall(T value) {
  copy_bytes(&value, sizeof(T[1]));
  return value;
}

template <class T>
void StateCopier::copy(Buffer<T>& buffer) {
  const std::uint32_t size = recall(buffer.size());
  if (!takes_) buffer.resize(size);
  copy_bytes(buffer.begin(), buffer.span().size_bytes());
}

template <class T, std::size_t kCount>
void StateCopier::copy(T (&items)[kCount]) {
  for (T& item : items) copy(item);
}

void StateCopier::keep(Block* block) {
  has_room_ = has_room_ && checkpoint_.blocks.push(checkpoint_.allocator, block);
  if (has_room_) retain_block(block);
}

void StateCopier::copy_block(Block*& block, BlockPool& pool) {
  if (takes_) {
    pool.keep_all();
    keep(block);
  } else {
    pool.replace(checkpoint_.allocator, block, checkpoint_.blocks[next_block_++]);
  }
}

inline void StateCopier::copy_store(Store& store, const Layout& layout) {
  copy_bytes(store.words(), layout.initial_words.size_bytes());
  for (Table& table : std::span(const_cast<Table*>(store.tables()), layout.table_count)) {
    copy_block(table.cells, store.pool());
    copy_block(table.index, store.pool());
  }
}

void StateCopier::copy(WorldData& world) {
  // With its slots and their removal times. The ground and the up axis are the host's. `moves`, `identity` and `losses`
  // tell apart what caches, Checkpoints and States have seen, so they only go forward.
  const std::size_t size = world.losses.at == nullptr ? sizeof world : bytes_between(&world, world.losses.at);
  copy_around(&world, size, Apart(world.store), Apart(world.roster_block), Apart(world.journal), Apart(world.layers),
              Apart(world.ground), Apart(world.up), Apart(world.moves), Apart(world.references), Apart(world.identity),
              Apart(world.losses));
  copy_store(world.store, world.schema->layout);
  if (!takes_) world.note_rollback(checkpoint_.blocks[next_block_]);

  copy_block(world.roster_block, world.store.pool());
  if (recall(world.journal != nullptr)) copy_bytes(world.journal, world.journal->bytes());
  if (!world.schema->layers.empty()) copy(*world.layers);
  for (CrowdData* crowd = world.first_crowd; crowd != nullptr; crowd = crowd->next_crowd) copy(*crowd);
}

void StateCopier::copy(LayerStore& store) {
  copy_struct(store, store.grid, store.stamper, Apart(store.layers), Apart(store.locals), Apart(store.budget),
              Apart(store.source_));
  for (LayerCells& cells : store.layers) copy(cells);
  // The layout may have another source by now.
  if (!takes_) store.doubt_walls();
}

void StateCopier::copy(LayerCells& cells) {
  copy_struct(cells, cells.values, cells.stamps, cells.next, cells.spare, cells.late_kinds, cells.late_amounts,
              cells.late_cells, cells.imprints, cells.links);
}

void StateCopier::copy(CellGrid& grid) { copy_struct(grid, grid.barriers_, grid.links_, grid.obstructed_); }

void StateCopier::copy(Stamper& stamper) {
  copy_struct(stamper, stamper.marks_, stamper.straight_.cells, stamper.diagonal_.cells);
}

// A Profile counts the work that was really done, so it goes on.
void StateCopier::copy(CrowdData& crowd) {
  DANDORI_ASSERT(crowd.equipping.empty());
  if (!takes_) {
    crowd.drop_pending_search();
    crowd.surroundings.bodies.forget_shortlists();
  }
  copy_struct(crowd, crowd.pending_search, crowd.writes, crowd.layer_writes, crowd.claims, crowd.claim_words,
              crowd.hold_requests, crowd.hold_words, crowd.outbox, crowd.new_selves, crowd.directory, crowd.looks,
              crowd.agents, crowd.queues, Apart(crowd.profile), Apart(crowd.watchdog), Apart(crowd.surroundings),
              Apart(crowd.planner), Apart(crowd.spare_planner), Apart(crowd.escape), Apart(crowd.arena),
              Apart(crowd.common_results), Apart(crowd.equipping), Apart(crowd.view_escape), Apart(crowd.view_arena));
  if (crowd.pending_search.agent != nullptr) copy_search(*search_of(crowd.planner));
}

void StateCopier::copy(PendingSearch& pending) { copy_struct(pending, pending.request); }

void StateCopier::copy(Outbox& outbox) { copy_struct(outbox, outbox.messages, outbox.words); }

void StateCopier::copy(Directory& directory) {
  copy_struct(directory, directory.by_self.firsts_, directory.by_self.links_, directory.by_event.starts_,
              directory.by_event.seats_);
}

void StateCopier::copy(Looks& looks) { copy_struct(looks, looks.due_); }

void StateCopier::copy(Queues& queues) { copy_struct(queues, queues.turns_, queues.searches_); }

void StateCopier::copy(AgentTable& agents) {
  // That is the end of those who have come since. The Checkpoint keeps the others alive.
  for (const AgentSlot& slot : takes_ ? std::span<AgentSlot>() : agents.slots.span()) AgentState::dispose(slot.agent);
  copy_struct(agents, agents.slots);
  for (const AgentSlot& slot : agents.slots) {
    if (slot.agent == nullptr) continue;
    if (takes_) has_room_ = has_room_ && checkpoint_.agents.push(checkpoint_.allocator, slot.agent);
    if (!has_room_) return;
    ++slot.agent->references;
    copy(*slot.agent);
  }
}

inline void StateCopier::copy(AgentState& agent) {
  StateData& state = *agent.state;
  const Layout& layout = state.domain->program.layout;
  copy_around(&agent, bytes_between(&agent, agent.exact_timers + layout.small_timer_words), agent.notes.words_,
              Apart(agent.references));
  copy_struct(state, Apart(state.store));
  copy_store(state.store, layout);
}

// Its Domain lives as long as its agent does.
void StateCopier::copy_search(Search& search) {
  [[maybe_unused]] const Search* const taken = recall(&search);
  DANDORI_ASSERT(taken == &search);
  if (!takes_) search.domain_ = {};
  copy_struct(search, Apart(search.surroundings_));
  copy_bytes(&search + 1, search.arena_.used());
  if (search.heuristics_ != nullptr) {
    // Each lies at the start of its own memory.
    for (Arena* loan : search.heuristics_->loans()) {
      if (loan != nullptr) copy_bytes(loan, sizeof(Arena) + recall(takes_ ? loan->used() : 0));
    }
  }
  if (takes_) return static_cast<void>(std::ranges::for_each(search.held_, [&](Block* block) { keep(block); }));
  retain(search.domain_.get());
  std::ranges::for_each(search.held_, retain_block);
  next_block_ += search.held_.size();
  if (search.held_world_ != nullptr) search.held_world_->retain();
}

bool StateCopier::take(WorldData& world, CheckpointData& checkpoint) {
  StateCopier copier(checkpoint, true);
  copier.copy(world);
  return copier.has_room_;
}

void StateCopier::put_back(CheckpointData& checkpoint, WorldData& world) {
  StateCopier copier(checkpoint, false);
  copier.copy(world);
  DANDORI_ASSERT(copier.next_byte_ == checkpoint.bytes.size() && copier.next_block_ == checkpoint.blocks.size());
}

}  // namespace dandori::detail
