// What an explanation needs to try steps out: the runtime's ScratchState, with its memory and an Evaluator for it.
#pragma once

#include "query/extern_answers.hpp"
#include "replay/scratch_state.hpp"
#include "throwing_arena.hpp"
#include "tools/explain/decision_query.hpp"

namespace dandori::tools::explain {

// What lies below it must outlive it, and must not change meanwhile.
class Scratchpad {
 public:
  // On top of a character's state. `domain` is that state's own, or a variant of it.
  Scratchpad(const DomainData& domain, const detail::StateData& original)
      : Scratchpad(domain, original.view(), nullptr) {}
  // On top of another.
  explicit Scratchpad(Scratchpad* below) : Scratchpad(*below->start_.domain, below->start_, &below->state_) {}
  Scratchpad(const Scratchpad&) = delete;
  Scratchpad& operator=(const Scratchpad&) = delete;

  // The character's state, without any of the writes.
  const Snapshot& start() const { return start_; }
  const Program& program() const { return start_.domain->program; }
  detail::ScratchState& state() { return state_; }
  const detail::ScratchState& state() const { return state_; }
  Evaluator& evaluator() { return evaluator_; }
  std::vector<Value> items(const Variable& list) {
    return items_of(start_, list,
                    [this](const Variable& variable, std::uint64_t cell) { return state_.read(variable, cell); });
  }

 private:
  Scratchpad(const DomainData& domain, const Snapshot& start, detail::Memory* below)
      : start_(with_domain(start, domain)),
        state_(below != nullptr ? *below : original_, arena_),
        evaluator_(domain, start.roster, state_, arena_.uninitialized<Word>(domain.program.def_local_words)) {
    state_.keep_trail();
  }

  static Snapshot with_domain(Snapshot snapshot, const DomainData& domain) {
    snapshot.domain = &domain;
    return snapshot;
  }

  compiler::ThrowingArena arena_;
  Snapshot start_;
  detail::Surroundings surroundings_{start_.domain->allocator};
  detail::ExternAnswers answers_{arena_, surroundings_};
  detail::SnapshotMemory original_{start_, answers_};
  detail::ScratchState state_;
  Evaluator evaluator_;
};

}  // namespace dandori::tools::explain
