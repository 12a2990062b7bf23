// What depth-first search has learnt from earlier visits to the same Continuation and state: a transposition table.
//
// A Memo holds the least that was spent to get there, and a bound on the rest. Visits that differ only in their
// "marks" are relatives, and form a Family. The marks are the phases of the preferences, and the variables of which
// more or less is never worse. One relative's bound also holds for another that is no better off in those variables,
// less the weights by which their phases differ.
#pragma once

#include "search/search_context.hpp"

namespace dandori::detail {

struct Memo {
  Memo* next = nullptr;        // in its Family
  Score least_spent = kNever;  // on getting here
  Score least_to_go = {};
  const Solution* best = nullptr;  // if known: its Records from `position` on score exactly `least_to_go`
  std::uint32_t position = 0;
};  // its marks follow it

class MemoTable {
 public:
  explicit MemoTable(SearchContext& context);

  // The present visit's Memo, which may be a new one, or null if a relative shows that the visit cannot reach the
  // SearchContext's cutoff. `bound` is then what it shows. The preferences that the Continuation cannot affect must
  // have been settled. With `is_banked`, `spent` includes a `banked_penalty`.
  Memo* find(const Continuation& continuation, Machine& machine, const Score& spent, bool is_banked, Score& bound);

 private:
  // The visits to one Continuation and state, whatever their marks. The latest or most useful is first.
  struct Family : KeyEntry {
    Memo* first = nullptr;
    std::uint32_t id = 0;  // once some have been moved to `distant_`
  };
  struct Distant : KeyEntry {
    Memo* memo = nullptr;
  };

  static constexpr std::uint32_t kMostPhaseWords = 8;
  static constexpr std::uint32_t kMostMarks = kMostPhaseWords + kMostMonotoneVariables;

  bool is_as_well_off(const Word* marks) const;
  std::optional<Score> bound_from(const Memo& relative, const Score& wanted) const;
  Memo* find_distant(Family& family, Memo*& last);
  Memo* add(Family& family);

  SearchContext& context_;
  std::uint32_t phase_words_;  // or 0 if the phases are in the Family's key
  std::uint32_t mark_count_;
  std::array<Word, kMostMarks> marks_;  // of the present visit
  KeyTable<Family> families_;
  KeyTable<Distant> distant_;  // by Family and marks, so that a Family stays short enough to go through
};

}  // namespace dandori::detail
