// A copy of a character's state and its world's, on which steps can be tried and taken back.
#pragma once

#include "throwing_arena.hpp"
#include "tools/explain/decision_query.hpp"

namespace dandori::tools::explain {

class PaperState final : public detail::Memory {
 public:
  struct Write {
    const Variable* variable;
    std::uint64_t cell;
    Word before;
  };
  struct Noted {
    detail::Fault fault;
    detail::Origin origin;
  };

  // `domain` is the original's own, or a variant of it.
  PaperState(const DomainData& domain, const detail::StateData& original);
  PaperState(const DomainData& domain, const PaperState& original);
  PaperState(const PaperState&) = delete;
  PaperState& operator=(const PaperState&) = delete;
  ~PaperState();

  // It shows later writes too.
  const Snapshot& snapshot() const { return snapshot_; }
  const Program& program() const { return snapshot_.domain->program; }
  Evaluator& evaluator() { return evaluator_; }
  const detail::Store& store_of(const Variable& variable) const { return variable.info.shared ? shared_ : own_; }

  // The writes that changed something, oldest first.
  const std::vector<Write>& trail() const { return trail_; }
  void undo_to(std::size_t trail_size);
  std::uint64_t hash() const { return hash_; }
  // Once for each fault and place.
  const std::vector<Noted>& faults() const { return faults_; }

  Word read(const Variable& variable, std::uint64_t cell) override { return snapshot_.read(variable, cell); }
  void write(const Variable& variable, std::uint64_t cell, Word value) override;
  Word ask(std::uint32_t extern_index, const Word* arguments) override;
  void note(detail::Fault fault, const detail::Origin& origin) override;

 private:
  PaperState(const DomainData& domain, const Snapshot& view, const detail::Store& own, const detail::Store& shared);
  void put(const Variable& variable, std::uint64_t cell, Word value);

  compiler::ThrowingArena arena_;
  detail::Store own_;
  detail::Store shared_;
  Snapshot snapshot_;
  detail::ExternAnswers answers_{arena_};
  Evaluator evaluator_;
  std::vector<Write> trail_;
  std::vector<Noted> faults_;
  std::uint64_t hash_ = 0;
};

}  // namespace dandori::tools::explain
