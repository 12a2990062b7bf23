#include "search/branch_and_bound/memo_table.hpp"

namespace dandori::detail {
namespace {

constexpr std::uint32_t kMostPhaseWords = 8;

}  // namespace

MemoTable::MemoTable(SearchContext& context)
    : context_(context),
      words_(context.preferences->has_soft_trajectory() && context.preferences->phase_words() <= kMostPhaseWords
                 ? context.preferences->phase_words()
                 : 0),
      families_(*context.arena),
      distant_(*context.arena) {}

// The same plans go on from two visits that differ only in phases, and each scores at most PreferenceTracker::advantage
// more from the one than from the other. So what bounds a relative bounds this visit too, less that. It gives up as
// soon as that falls short of `wanted`.
inline std::optional<Score> MemoTable::bound_from(const Memo& relative, const Word* phases, const Score& wanted) const {
  const Score& known = relative.least_to_go;
  if (better(known, wanted) || known.penalty == kMostPoints) return std::nullopt;
  const bool level_decides = known.fallback > wanted.fallback || wanted.penalty < 0;
  const std::int64_t slack = level_decides ? kMostPoints - 1 : known.penalty - wanted.penalty;
  const std::int64_t advantage = context_.preferences->advantage(phases, words_after(&relative), slack);
  if (advantage > slack) return std::nullopt;
  return advantage > known.penalty ? Score{known.fallback}
                                   : Score{known.fallback, known.penalty - advantage, known.cost};
}

Memo* MemoTable::find(const Continuation& continuation, Machine& machine, const Score& spent, Score& bound) {
  const auto key = context_.continuations(machine).key({&continuation.id, 1}, *continuation.relevance, machine, words_);
  Family& family = *families_.find_or_add(key).entry;
  const Word* phases = machine.preference_state;
  if (words_ == 0) return family.first != nullptr ? family.first : add(family, phases);
  const Score wanted = beyond(context_.best.cutoff, spent);
  std::uint32_t left = context_.tuning.relatives;
  machine.fuel -= 2;
  for (Memo** link = &family.first; *link != nullptr; link = &(*link)->next) {
    Memo* memo = *link;
    if (pair_at(phases) == pair_at(words_after(memo)) && same_words(phases + 2, words_after(memo) + 2, words_ - 2))
      return memo;
    if (const auto to_go = bound_from(*memo, phases, wanted);
        to_go && !better(bound = spent + *to_go, context_.best.cutoff)) {
      *link = memo->next;
      memo->next = std::exchange(family.first, memo);
      return nullptr;
    }
    if (--left == 0) return find_distant(family, *link, phases);
  }
  return add(family, phases);
}

// If there is none, the last of the Family makes room for it.
Memo* MemoTable::find_distant(Family& family, Memo*& last, const Word* phases) {
  if (family.id == 0) family.id = distant_.size() + 1;
  DANDORI_ASSERT(words_ <= kMostPhaseWords);
  Word key[1 + kMostPhaseWords] = {family.id};
  copy_words(phases, words_, key + 1);
  if (const Distant* found = distant_.find({key, 1 + words_})) return found->memo;
  copy_words(words_after(last), words_, key + 1);
  distant_.find_or_add({key, 1 + words_}).entry->memo = std::exchange(last, nullptr);
  return add(family, phases);
}

Memo* MemoTable::add(Family& family, const Word* phases) {
  family.first = new (context_.arena->allocate(sizeof(Memo) + words_ * sizeof(Word))) Memo{family.first};
  copy_words(phases, words_, words_after(family.first));
  return family.first;
}

}  // namespace dandori::detail
