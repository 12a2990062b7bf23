#include "tools/explain/paper_state.hpp"

#include <algorithm>
#include <new>

namespace dandori::tools::explain {
namespace {

detail::Store copy_of(const detail::Store& store, const detail::Layout& layout, detail::Arena& arena) {
  return {layout, arena.allocate(detail::Store::bytes_for(layout)), &store};
}

}  // namespace

PaperState::PaperState(const DomainData& domain, const Snapshot& view, const detail::Store& own,
                       const detail::Store& shared)
    : own_(copy_of(own, domain.program.layout, arena_)),
      shared_(copy_of(shared, domain.schema->layout, arena_)),
      snapshot_{&domain, own_.words(), shared_.words(), own_.tables(), shared_.tables(), view.roster, view.user},
      evaluator_(domain, view.roster, *this, arena_.uninitialized<Word>(domain.program.def_local_words)) {}

PaperState::PaperState(const DomainData& domain, const detail::StateData& original)
    : PaperState(domain, original.view(), original.store, original.world->store) {}

PaperState::PaperState(const DomainData& domain, const PaperState& original)
    : PaperState(domain, original.snapshot_, original.own_, original.shared_) {}

PaperState::~PaperState() {
  const detail::Schema& schema = *snapshot_.domain->schema;
  own_.release(program().layout, schema.allocator);
  shared_.release(schema.layout, schema.allocator);
}

void PaperState::write(const Variable& variable, std::uint64_t cell, Word value) {
  const Word before = read(variable, cell);
  if (before == value) return;
  trail_.push_back({&variable, cell, before});
  put(variable, cell, value);
}

void PaperState::undo_to(std::size_t trail_size) {
  for (; trail_.size() > trail_size; trail_.pop_back())
    put(*trail_.back().variable, trail_.back().cell, trail_.back().before);
}

void PaperState::put(const Variable& variable, std::uint64_t cell, Word value) {
  const std::uint64_t place = detail::scramble(detail::scramble(variable.info.handle.id + 1) + cell);
  hash_ ^= detail::scramble(place + read(variable, cell)) ^ detail::scramble(place + value);
  detail::Store& store = variable.info.shared ? shared_ : own_;
  if (!store.write(*snapshot_.domain->schema, variable, cell, value)) throw std::bad_alloc();
}

Word PaperState::ask(std::uint32_t extern_index, const Word* arguments) {
  return answers_.ask(snapshot_, extern_index, arguments);
}

void PaperState::note(detail::Fault fault, const detail::Origin& origin) {
  const auto same = [&](const Noted& noted) { return noted.fault == fault && noted.origin.node == origin.node; };
  if (std::ranges::none_of(faults_, same)) faults_.push_back({fault, origin});
}

}  // namespace dandori::tools::explain
