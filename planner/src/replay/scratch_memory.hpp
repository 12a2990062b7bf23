// A Snapshot that can be written to without changing what it was taken from.
#pragma once

#include "replay/evaluator.hpp"
#include "state/extern_answers.hpp"

namespace dandori::detail {

class ScratchMemory final : public Memory {
 public:
  struct Noted {
    Fault fault;
    Origin origin;
  };

  ScratchMemory(const Snapshot& snapshot, ExternAnswers& answers, Arena& arena);

  Word read(const Variable& variable, std::uint64_t cell) override;
  void write(const Variable& variable, std::uint64_t cell, Word value) override;
  Word ask(std::uint32_t extern_index, const Word* arguments) override;
  void note(Fault fault, const Origin& origin) override;

  // Once for each fault and place.
  std::span<const Noted> faults() const { return faults_.span(); }

 private:
  struct Cell : KeyEntry {
    Word value = 0;
  };

  Word* words_of(const Variable& variable) const { return variable.info.shared ? shared_words_ : own_words_; }

  Snapshot snapshot_;
  ExternAnswers* answers_;
  Word* own_words_;
  Word* shared_words_;
  KeyTable<Cell> written_;
  List<Noted> faults_;
};

}  // namespace dandori::detail
