// Finding out which cells an expression reads, through all its defs.
#pragma once

#include <set>

#include "tools/explain/scratchpad.hpp"

namespace dandori::tools::explain {

using Cell = std::pair<const Variable*, std::uint64_t>;

class ReadRecorder final : public detail::Memory {
 public:
  explicit ReadRecorder(Scratchpad& pad) : pad_(pad), def_locals_(pad.program().def_local_words) {}

  void evaluate(const detail::Term& term, Word* locals) {
    Evaluator(*pad_.start().domain, pad_.start().roster, *this, def_locals_.data()).value(term, locals);
  }

  std::vector<Cell> cells;  // each once

 private:
  Word read(const Variable& variable, std::uint64_t cell) override {
    if (seen_.emplace(&variable, cell).second) cells.emplace_back(&variable, cell);
    return pad_.state().read(variable, cell);
  }
  void write(const Variable& /*variable*/, std::uint64_t /*cell*/, Word /*value*/) override {}
  std::span<const Word> ask(std::uint32_t extern_index, const Word* arguments) override {
    return pad_.state().ask(extern_index, arguments);
  }

  void spend(std::uint64_t work, const detail::Origin& where) override { pad_.state().spend(work, where); }

  Scratchpad& pad_;
  std::set<Cell> seen_;
  Words def_locals_;
};

}  // namespace dandori::tools::explain
