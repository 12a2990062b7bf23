// How far depth-first search has come.
#include "search/branch_and_bound/branch_and_bound.hpp"

namespace dandori::detail {

double BranchAndBound::share_done() const {
  double share = 0;
  for (const Choice* choice = choice_; choice != nullptr; choice = choice->previous) {
    const auto methods = static_cast<double>(choice->call->task->alternatives.size());
    const auto left = static_cast<double>(choice->end - choice->alternative);
    share =
        (methods - left + (choice->join != nullptr ? choice->join->share_done(share, machine_) : share - 1)) / methods;
  }
  return share;
}

// Every plan that is still to be looked at lies below the outermost Choice with an alternative left, or else below the
// innermost one. So the bounds of that Choice and of those around it hold for them all.
Score BranchAndBound::least_left() const {
  Score least;
  for (const Choice* choice = choice_; choice != nullptr; choice = choice->previous)
    least = choice->alternative != choice->end ? choice->bound : worst_of(least, choice->bound);
  return least;
}

}  // namespace dandori::detail
