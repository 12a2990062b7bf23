#include "search/step_count_bound.hpp"

#include "search/preference_state.hpp"

namespace dandori::detail {

StepCountBound::StepCountBound(std::uint32_t groups, std::uint32_t instances, Arena& arena)
    : groups_(groups),
      landmarks_(arena.uninitialized<Landmark>(instances)),
      masks_(arena.array<Masks>(phase_words_for(instances))),
      waiting_groups_(arena.uninitialized<std::uint32_t>(groups)),
      ranked_(arena.uninitialized<std::int64_t>(groups)) {}

void StepCountBound::add(std::uint32_t instance, std::uint32_t group, Phase owing, bool hard, std::int64_t points) {
  DANDORI_ASSERT(group < groups_ && (owing == kFirstPhase || owing == kFirstPhase + 1));
  if (points == 0) return;
  landmarks_[instance] = {hard ? Shortfall::kRequired : points, group};
  if (!hard) soft_total_ = add_points(soft_total_, points);
  Masks& masks = masks_[instance / kPhasesPerWord];
  (owing == kFirstPhase ? masks.in_first : masks.in_second) |= 1U << phase_shift(instance);
  ++count_;
}

// Sound because an owing instance is broken unless a primitive of its group still happens, and each step is in one
// group at most. At best the steps go to the dearest groups. A require counts as the largest sum.
Shortfall StepCountBound::sum_up(std::uint32_t steps, Machine& machine) const {
  // One more, which stays 0, is for the steps that are in no group.
  auto* sums = machine.stack.push<std::int64_t>(2 * std::size_t{groups_});
  std::fill_n(sums, groups_ + 1, 0);
  machine.fuel -= groups_ / 32 + count_ / 32;
  std::uint32_t waiting = 0;
  for (std::uint32_t word = 0; word < masks_.size(); ++word) {
    const Word preference_state = machine.preference_state[word];
    for (Word owing = (preference_state & masks_[word].in_first) | (preference_state >> 1 & masks_[word].in_second);
         owing != 0; owing &= owing - 1) {
      const Landmark& landmark =
          landmarks_[word * kPhasesPerWord + static_cast<std::uint32_t>(std::countr_zero(owing)) / 2];
      if (sums[landmark.group] == 0) waiting_groups_[waiting++] = landmark.group;
      sums[landmark.group] = add_points(sums[landmark.group], landmark.points);
    }
  }
  if (waiting < steps || waiting == 0) return {};

  // The dearest `steps` of them, in a heap with the least on top.
  Shortfall result{.sums = sums};
  for (std::uint32_t i = 0; i < waiting; ++i) {
    std::int64_t sum = sums[waiting_groups_[i]];
    std::uint32_t at = i;
    if (i < steps) {
      for (; at != 0 && sum < ranked_[(at - 1) / 2]; at = (at - 1) / 2) ranked_[at] = ranked_[(at - 1) / 2];
    } else {
      const bool stays_out = steps == 0 || sum <= ranked_[0];
      result.unachievable = add_points(result.unachievable, stays_out ? sum : ranked_[0]);
      if (stays_out) continue;
      for (std::uint32_t child = (at = 0) + 1; child < steps; child = 2 * at + 1) {
        child += child + 1 < steps && ranked_[child + 1] < ranked_[child] ? 1 : 0;
        if (sum <= ranked_[child]) break;
        ranked_[std::exchange(at, child)] = ranked_[child];
      }
    }
    ranked_[at] = sum;
  }
  result.least_achieved = steps == 0 ? 0 : ranked_[0];
  return result;
}

}  // namespace dandori::detail
