#include "search/branch_and_bound/memo_table.hpp"

namespace dandori::detail {

MemoTable::MemoTable(SearchContext& context)
    : context_(context),
      phase_words_(context.preferences->has_soft_trajectory() && context.preferences->phase_words() <= kMostPhaseWords
                       ? context.preferences->phase_words()
                       : 0),
      families_(*context.arena),
      distant_(*context.arena) {}

inline bool MemoTable::is_as_well_off(const Word* marks) const {
  for (std::uint32_t i = phase_words_; i != mark_count_; ++i) {
    if (as_int(marks[i]) < as_int(marks_[i])) return false;
  }
  return true;
}

// Every plan that goes on from this visit also goes on from a relative whose variables are as good. From there it
// scores at most PreferenceTracker::advantage more. So what bounds the relative bounds this visit too, less that. It
// gives up as soon as that falls short of `wanted`.
inline std::optional<Score> MemoTable::bound_from(const Memo& relative, const Score& wanted) const {
  const Score& known = relative.least_to_go;
  if (better(known, wanted) || known.penalty == kMostPoints) return std::nullopt;
  const Word* marks = words_after(&relative);
  if (phase_words_ == 0) return is_as_well_off(marks) ? std::optional(known) : std::nullopt;
  const bool level_decides = known.fallback > wanted.fallback || wanted.penalty < 0;
  const std::int64_t slack = level_decides ? kMostPoints - 1 : known.penalty - wanted.penalty;
  const std::int64_t advantage = context_.preferences->advantage(marks_.data(), marks, slack);
  if (advantage > slack || !is_as_well_off(marks)) return std::nullopt;
  return advantage > known.penalty ? Score{known.fallback}
                                   : Score{known.fallback, known.penalty - advantage, known.cost};
}

Memo* MemoTable::find(const Continuation& continuation, Machine& machine, const Score& spent, bool is_banked,
                      Score& bound) {
  Continuations& continuations = context_.continuations(machine);
  const Word head = continuation.id * 2 + (is_banked ? 1 : 0);
  Family& family =
      *families_.find_or_add(continuations.key({&head, 1}, *continuation.relevance, machine, phase_words_, false))
           .entry;
  mark_count_ = phase_words_ + static_cast<std::uint32_t>(continuations.compared().size());
  if (mark_count_ == 0) return family.first != nullptr ? family.first : add(family);
  copy_words(machine.preference_state, phase_words_, marks_.data());
  continuations.take_goodness(*continuation.relevance, machine, marks_.data() + phase_words_, is_banked);
  const Score wanted = beyond(context_.best.cutoff, spent);
  std::uint32_t left = context_.tuning.relatives;
  const Word first_mark = marks_[0];
  machine.fuel -= phase_words_ == 0 ? 3 : 2;
  for (Memo** link = &family.first; *link != nullptr; link = &(*link)->next) {
    Memo* memo = *link;
    if (words_after(memo)[0] == first_mark && same_words(words_after(memo) + 1, marks_.data() + 1, mark_count_ - 1))
      return memo;
    if (const auto to_go = bound_from(*memo, wanted); to_go && !better(bound = spent + *to_go, context_.best.cutoff)) {
      *link = memo->next;
      memo->next = std::exchange(family.first, memo);
      return nullptr;
    }
    if (--left == 0) return find_distant(family, *link);
  }
  return add(family);
}

// If there is none, the last of the Family makes room for it.
Memo* MemoTable::find_distant(Family& family, Memo*& last) {
  if (family.id == 0) family.id = distant_.size() + 1;
  Word key[1 + kMostMarks] = {family.id};
  copy_words(marks_.data(), mark_count_, key + 1);
  if (const Distant* found = distant_.find({key, 1 + mark_count_})) return found->memo;
  copy_words(words_after(last), mark_count_, key + 1);
  distant_.find_or_add({key, 1 + mark_count_}).entry->memo = std::exchange(last, nullptr);
  return add(family);
}

Memo* MemoTable::add(Family& family) {
  family.first = new (context_.arena->allocate(sizeof(Memo) + mark_count_ * sizeof(Word))) Memo{family.first};
  copy_words(marks_.data(), mark_count_, words_after(family.first));
  return family.first;
}

}  // namespace dandori::detail
