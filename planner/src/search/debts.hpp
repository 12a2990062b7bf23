// A lower bound from counting: with k steps left, at most k of the preferences that wait for different steps can be
// met.
#pragma once

#include "search/machine.hpp"

namespace dandori::detail {

// What is owed at one Choice.
struct Owed {
  static constexpr std::int64_t kRequired = kMostPoints;

  std::int64_t unpayable = 0;          // a penalty that is sure to come; kRequired if there can be no plan
  std::int64_t least_payable = 0;      // the smallest sum among those that the steps could still pay
  const std::int64_t* sums = nullptr;  // by payer group, unless `least_payable` is 0

  // A first step that pays less than that still uses up one of the steps.
  std::int64_t wasted_by(const WayCode& way) const {
    if (least_payable == 0 || way.first_payers == kNoIndex) return 0;
    return std::max<std::int64_t>(least_payable - sums[way.first_payers], 0);
  }
};

class Debts {
 public:
  Debts() = default;
  Debts(std::uint32_t groups, std::uint32_t instances, Arena& arena);

  bool has_room() const { return groups_ != 0; }
  void add(std::uint32_t instance, std::uint32_t group, Phase owing, bool hard, std::int64_t points);
  // As opposed to a penalty so large that it saturates.
  bool rules_out(const Owed& owed) const { return owed.unpayable == Owed::kRequired && soft_total_ != kMostPoints; }
  // It may push onto the Machine's Stack.
  Owed count(std::uint32_t steps, Machine& machine) const { return steps > count_ ? Owed() : sum_up(steps, machine); }

 private:
  struct Debt {
    std::int64_t points;
    std::uint32_t group;
  };
  // The low bits of the instances in one word of marks that owe in phase 1, and in phase 2.
  struct Masks {
    Word in_first = 0;
    Word in_second = 0;
  };

  Owed sum_up(std::uint32_t steps, Machine& machine) const;

  std::uint32_t groups_ = 0;
  std::uint32_t count_ = 0;
  std::int64_t soft_total_ = 0;
  Debt* debts_ = nullptr;  // by instance
  std::span<Masks> masks_;
  std::uint32_t* owed_groups_ = nullptr;
  std::int64_t* ranked_ = nullptr;
};

}  // namespace dandori::detail
