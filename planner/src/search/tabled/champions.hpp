// Dominance for the TabledSearch. Two items may differ only in variables of which more or less is never worse, such as
// fuel. If one has spent less and is no worse off in those, no best plan passes through the other.
//
// For each such family it knows only the item that has spent the least. That is all it takes where the cost and the
// fuel go together.
#pragma once

#include "search/continuations.hpp"

namespace dandori::detail {

class Champions {
 public:
  Champions(Continuations& continuations, Arena& arena) : continuations_(continuations), champions_(arena) {}

  // The Machine is in the item's state, and `head` is the start of its key. If it is not dominated, it is taken to be
  // searched, and may become the champion.
  bool dominate(std::span<const Word> head, const RelevantState& relevance, const Score& spent, Machine& machine) {
    machine.fuel -= 2;
    Champion& champion = *champions_.find_or_add(continuations_.key(head, relevance, machine, 0, false)).entry;
    Goodness goodness = {};
    continuations_.take_goodness(relevance, machine, goodness.data());
    if (better(spent, champion.spent)) {
      champion.spent = spent;
      champion.goodness = goodness;
    }
    const auto is_as_good = [](Word a, Word b) { return as_int(a) >= as_int(b); };
    return better(champion.spent, spent) && std::ranges::equal(champion.goodness, goodness, is_as_good);
  }

 private:
  using Goodness = std::array<Word, kMostMonotoneVariables>;
  struct Champion : KeyEntry {
    Score spent = kNever;
    Goodness goodness = {};
  };

  Continuations& continuations_;
  KeyTable<Champion> champions_;
};

}  // namespace dandori::detail
