// What depth-first search has learnt from earlier visits to the same Continuation and state: a transposition table.
//
// A Memo holds the least that was spent to get there, and a bound on the rest. Visits that differ only in their
// preference state are "relatives", and form a Family. One relative's bound also holds for another, less the weights by
// which they differ.
#pragma once

#include "search/search_context.hpp"

namespace dandori::detail {

struct Memo {
  Memo* next = nullptr;        // in its Family
  Score least_spent = kNever;  // on getting here
  Score least_to_go = {};
  const Solution* best = nullptr;  // if known: its Records from `position` on score exactly `least_to_go`
  std::uint32_t position = 0;
};  // its phases follow it, if the Family's key leaves them out

class MemoTable {
 public:
  explicit MemoTable(SearchContext& context);

  // The present visit's Memo, which may be a new one, or null if a relative shows that the visit cannot reach the
  // SearchContext's cutoff. `bound` is then what it shows. The preferences that the Continuation cannot affect must
  // have been settled.
  Memo* find(const Continuation& continuation, Machine& machine, const Score& spent, Score& bound);

 private:
  // The visits to one Continuation and state, whatever their phases. The latest or most useful is first.
  struct Family : KeyEntry {
    Memo* first = nullptr;
    std::uint32_t id = 0;  // once some have been moved to `distant_`
  };
  struct Distant : KeyEntry {
    Memo* memo = nullptr;
  };

  std::optional<Score> bound_from(const Memo& relative, const Word* phases, const Score& wanted) const;
  Memo* find_distant(Family& family, Memo*& last, const Word* phases);
  Memo* add(Family& family, const Word* phases);

  SearchContext& context_;
  std::uint32_t words_;  // of phases, or 0 if relatives are not compared
  KeyTable<Family> families_;
  KeyTable<Distant> distant_;  // by Family and phases, so that a Family stays short enough to go through
};

}  // namespace dandori::detail
