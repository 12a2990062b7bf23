// A lower bound on the penalty from counting steps.
//
// A preference such as `sometime(did(roar))` is a landmark: it is broken unless one of certain primitives, its
// achievers, still happens. Landmarks that share an achiever form a group, so one step serves one group at most. With k
// steps left, all but the k dearest groups will be charged. If three of weights 5, 3 and 2 wait for different steps and
// two steps are left, 2 is sure.
#pragma once

#include "search/machine.hpp"

namespace dandori::detail {

// What the steps that are left cannot achieve, at one Choice.
struct Shortfall {
  static constexpr std::int64_t kRequired = kMostPoints;

  std::int64_t unachievable = 0;       // a penalty that is sure to come; kRequired if there can be no plan
  std::int64_t least_achieved = 0;     // the smallest sum among those that the steps could still achieve
  const std::int64_t* sums = nullptr;  // by achiever group, unless `least_achieved` is 0

  // A first step that achieves less than that still uses up one of the steps.
  std::int64_t wasted_by(const AlternativeCode& alternative) const {
    if (least_achieved == 0 || alternative.first_achievers == kNoIndex) return 0;
    return std::max<std::int64_t>(least_achieved - sums[alternative.first_achievers], 0);
  }
};

class StepCountBound {
 public:
  StepCountBound() = default;
  StepCountBound(std::uint32_t groups, std::uint32_t instances, Arena& arena);

  bool has_room() const { return groups_ != 0; }
  void add(std::uint32_t instance, std::uint32_t group, Phase owing, bool hard, std::int64_t points);
  // As opposed to a penalty so large that it saturates.
  bool rules_out(const Shortfall& shortfall) const {
    return shortfall.unachievable == Shortfall::kRequired && soft_total_ != kMostPoints;
  }
  // It may push onto the Machine's Stack.
  Shortfall count(std::uint32_t steps, Machine& machine) const {
    return steps > count_ ? Shortfall() : sum_up(steps, machine);
  }

 private:
  struct Landmark {
    std::int64_t points;
    std::uint32_t group;
  };
  // The low bits of the instances in one word of the preference state that owe in phase 1, and in phase 2.
  struct Masks {
    Word in_first = 0;
    Word in_second = 0;
  };

  Shortfall sum_up(std::uint32_t steps, Machine& machine) const;

  std::uint32_t groups_ = 0;
  std::uint32_t count_ = 0;
  std::int64_t soft_total_ = 0;
  Landmark* landmarks_ = nullptr;  // by instance
  std::span<Masks> masks_;
  std::uint32_t* waiting_groups_ = nullptr;
  std::int64_t* ranked_ = nullptr;
};

}  // namespace dandori::detail
