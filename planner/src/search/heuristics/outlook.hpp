// What it would come to if the plan ended here: the penalty that would still be charged, and how much of the `require`s
// would be unmet.
//
// The exact search learns of an `at_end` only at the end. The heuristics have to tell a good beginning from a poor one,
// and a plan that nearly meets its `require`s from one that is far off. An Outlook is a guess, and never a bound.
#pragma once

#include "search/heuristics/read_index.hpp"

namespace dandori::detail {

struct Outlook {
  std::int64_t penalty = 0;
  std::int64_t unmet = 0;  // parts; 0 only if the plan may end here
};

class OutlookMeter {
 public:
  OutlookMeter(const DomainData& domain, const PreferenceTracker& preferences, Arena& arena);

  Outlook measure(Machine& machine);
  // The same, and quicker, if the last `measure` was when the trail was at `mark`.
  Outlook measure_change(Machine& machine, const Undo* mark);
  // What those two leave out, since the host should not be asked about states in which no plan ends.
  Outlook with_host(Outlook sum, Machine& machine) const;
  const ReadIndex& index() const { return index_; }

 private:
  Outlook of_goal(std::uint32_t instance, Machine& machine) const;
  Outlook with_unlisted(Outlook sum, Machine& machine) const;

  const PreferenceTracker& preferences_;
  ReadIndex index_;
  std::int64_t most_;  // from one instance, so that their sum cannot overflow
  List<std::uint32_t> listed_goals_;
  List<std::uint32_t> unlisted_goals_;
  List<std::uint32_t> host_goals_;
  std::span<std::uint64_t> trajectories_;  // their low bits, by pair of words of the preference state
  std::span<Outlook> measured_;            // by instance
  Outlook measured_sum_;                   // of the listed goals
};

}  // namespace dandori::detail
