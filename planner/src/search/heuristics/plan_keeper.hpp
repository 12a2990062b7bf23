// Hands the heuristics' plans to the Incumbent.
//
// They find many, each a little better than the last, so each one is written over the one before. Nothing else holds on
// to such a plan: the memo keeps only those that depth-first search has met in order.
#pragma once

#include "search/heuristics/walker.hpp"

namespace dandori::detail {

class PlanKeeper {
 public:
  // The Walker is at the End, with all its steps recorded. Its plan is taken if it is a valid one, and the best so far.
  void offer(Walker& walker);

  // For progress that has not yet led to a better plan.
  void note_progress() { ++successes_; }
  // Each better plan counts too.
  std::uint64_t successes() const { return successes_; }

 private:
  std::uint64_t successes_ = 0;

  Solution solution_;
  std::span<std::byte> memory_;
};

}  // namespace dandori::detail
