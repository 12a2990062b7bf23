#include "search/debts.hpp"

#include "search/marks.hpp"

namespace dandori::detail {

Debts::Debts(std::uint32_t groups, std::uint32_t instances, Arena& arena)
    : groups_(groups),
      debts_(arena.uninitialized<Debt>(instances)),
      masks_(arena.array<Masks>(phase_words_for(instances))),
      owed_groups_(arena.uninitialized<std::uint32_t>(groups)),
      ranked_(arena.uninitialized<std::int64_t>(groups)) {}

void Debts::add(std::uint32_t instance, std::uint32_t group, Phase owing, bool hard, std::int64_t points) {
  if (points == 0) return;
  debts_[instance] = {hard ? Owed::kRequired : points, group};
  if (!hard) soft_total_ = add_points(soft_total_, points);
  Masks& masks = masks_[instance / kPhasesPerWord];
  (owing == kFirstPhase ? masks.in_first : masks.in_second) |= 1U << phase_shift(instance);
  ++count_;
}

// Sound because an owing instance is broken unless a primitive of its group still happens, and each step is in one
// group at most. At best the steps go to the dearest groups. A require counts as the largest sum.
Owed Debts::sum_up(std::uint32_t steps, Machine& machine) const {
  // One more, which stays 0, is for the steps that are in no group.
  auto* sums = machine.stack.push<std::int64_t>(2 * std::size_t{groups_});
  std::fill_n(sums, groups_ + 1, 0);
  machine.fuel -= groups_ / 32 + count_ / 32;
  std::uint32_t owed = 0;
  for (std::uint32_t word = 0; word < masks_.size(); ++word) {
    const Word marks = machine.marks[word];
    for (Word owing = (marks & masks_[word].in_first) | (marks >> 1 & masks_[word].in_second); owing != 0;
         owing &= owing - 1) {
      const Debt& debt = debts_[word * kPhasesPerWord + static_cast<std::uint32_t>(std::countr_zero(owing)) / 2];
      if (sums[debt.group] == 0) owed_groups_[owed++] = debt.group;
      sums[debt.group] = add_points(sums[debt.group], debt.points);
    }
  }
  if (owed < steps || owed == 0) return {};

  // The dearest `steps` of them, in a heap with the least on top.
  Owed result{.sums = sums};
  for (std::uint32_t i = 0; i < owed; ++i) {
    std::int64_t sum = sums[owed_groups_[i]];
    std::uint32_t at = i;
    if (i < steps) {
      for (; at != 0 && sum < ranked_[(at - 1) / 2]; at = (at - 1) / 2) ranked_[at] = ranked_[(at - 1) / 2];
    } else {
      const bool stays_out = steps == 0 || sum <= ranked_[0];
      result.unpayable = add_points(result.unpayable, stays_out ? sum : ranked_[0]);
      if (stays_out) continue;
      for (std::uint32_t child = (at = 0) + 1; child < steps; child = 2 * at + 1) {
        child += child + 1 < steps && ranked_[child + 1] < ranked_[child] ? 1 : 0;
        if (sum <= ranked_[child]) break;
        ranked_[std::exchange(at, child)] = ranked_[child];
      }
    }
    ranked_[at] = sum;
  }
  result.least_payable = steps == 0 ? 0 : ranked_[0];
  return result;
}

}  // namespace dandori::detail
