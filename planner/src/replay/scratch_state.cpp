#include "replay/scratch_state.hpp"

namespace dandori::detail {

// Not inlined, or the compiler guesses that each Memory is one of these, and gives all quick reads a stack frame.
[[gnu::noinline]] Word ScratchState::read(const Variable& variable, std::uint64_t cell) {
  const WriteSet::Cell* written = writes_.find(variable, cell);
  return written != nullptr ? written->value : below_.load(variable, cell);
}

void ScratchState::write(const Variable& variable, std::uint64_t cell, Word value) {
  hide(variable);
  has_shared_writes_ |= variable.info.shared;
  if (keeps_trail_) return write_on_trail(variable, cell, value);
  writes_.write(variable, cell, value);
}

// Not inlined, so that any other write needs no stack frame.
[[gnu::noinline]] void ScratchState::write_on_trail(const Variable& variable, std::uint64_t cell, Word value) {
  const Word before = read(variable, cell);
  if (before == value) return;
  const std::uint64_t place = scramble(scramble(variable.info.handle.id + 1) + cell);
  trail_.push({&variable, cell, before, hash() ^ scramble(place + before) ^ scramble(place + value)});
  writes_.write(variable, cell, value);
}

CommonResults* ScratchState::common_results() { return has_shared_writes_ ? nullptr : below_.common_results(); }

void ScratchState::visit_running(const Variable& timers, CellVisitor visitor) {
  visit_running_over(writes_, timers, visitor, [&](CellVisitor rest) { below_.visit_running(timers, rest); });
}

void ScratchState::note(Fault fault, const Origin& origin) {
  const auto same = [&](const NotedFault& noted) { return noted.fault == fault && noted.origin.node == origin.node; };
  if (std::ranges::none_of(faults_, same)) faults_.push({fault, origin});
}

void ScratchState::undo_to(std::size_t trail_size) {
  DANDORI_ASSERT(keeps_trail_ && trail_size <= trail_.size());
  while (trail_.size() > trail_size) {
    const Change change = trail_.pop();
    writes_.write(*change.variable, change.cell, change.before);
  }
}

bool ScratchState::lend_snapshot(const Snapshot& base, Arena& arena, void (*use)(const void*, const Snapshot&),
                                 const void* user) const {
  const Schema& schema = *base.domain->schema;
  const Layout& layout = base.domain->program.layout;
  // The Arena comes first: nothing may escape while the two Stores hold tables.
  void* own_memory = arena.allocate(Store::bytes_for(layout));
  void* shared_memory = arena.allocate(Store::bytes_for(schema.layout));
  const Store own_base(base.own_words, base.own_tables);
  const Store shared_base(base.shared_words, base.shared_tables);
  Store own(layout, own_memory, &own_base);
  Store shared(schema.layout, shared_memory, &shared_base);
  bool is_whole = true;
  std::uint64_t moves = base.moves;
  for (const auto& [variable, cell, value] : writes()) {
    is_whole &= (variable->info.shared ? shared : own).write(schema, *variable, cell, value);
    if (variable->is_body) moves = 0;
  }
  if (is_whole)
    use(user, {base.domain, own.words(), shared.words(), own.tables(), shared.tables(), base.roster, base.user,
               base.world, moves});
  own.release(layout, schema.allocator);
  shared.release(schema.layout, schema.allocator);
  return is_whole;
}

}  // namespace dandori::detail
