// What an explanation needs to try steps out: the runtime's ScratchState, with its memory and an Evaluator for it.
#pragma once

#include "query/extern_answers.hpp"
#include "query/query_report.hpp"
#include "replay/scratch_state.hpp"
#include "throwing_arena.hpp"
#include "tools/explain/decision_query.hpp"

namespace dandori::tools::explain {

// What lies below it must outlive it, and must not change meanwhile.
class Scratchpad {
 public:
  // On top of a character's state. `domain` is that state's own, or a variant of it.
  Scratchpad(const DomainData& domain, const DecisionQuery& query) : Scratchpad(domain, query.state->view(), nullptr) {
    answers_.set_seed(query.query_seed);
    answers_.tell_work_to(query.watcher);
  }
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
  Value value(const Variable& variable, std::uint64_t cell) {
    return cell_value(start_, variable, cell,
                      [this](const Variable& part, std::uint64_t at) { return state_.read(part, at); });
  }
  std::vector<Value> items(const Variable& list) {
    return items_of(start_, list, [this](const Variable& part, std::uint64_t at) { return state_.read(part, at); });
  }

  // The rest is for one that lies right on a character's state. A report needs one without writes, and notes its
  // faults. Those that it, or one on top of it, has asked.
  std::vector<AskedQuestion> asked_queries() const { return queries_among(answers_, program()); }
  std::span<const detail::OptionReport> report(const AskedQuestion& asked) {
    detail::Asker asker = {start_, state_, surroundings_, arena_};
    asker.seed = answers_.seed();
    return detail::report_query(asker, program().queries[program().externs[asked.question].subject],
                                asked.arguments.data());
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
