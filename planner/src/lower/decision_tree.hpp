// A decision tree is a simple task's whole search, done while linking for every state at once. Its forks are tests of
// the state that a query starts in, and its leaves are plans.
//
// A task is simple if it and all below it have no parameters or picks, compare variables only with constants, and only
// set them to constants or add constants.
#pragma once

#include "dandori/planner.hpp"
#include "lower/instruction.hpp"

namespace dandori::detail {

struct DomainCode;

struct Decision {
  Test test;
  bool is_shared = false;    // the test's slot counts from the World's first word
  bool has_plan = false;     // otherwise an end has none, or lies beyond what linking had time for
  std::uint32_t work = 0;    // that a FirstPlanSearch would take to get here
  Decision* next = nullptr;  // two, for where the test fails and passes; null at an end
  std::span<const Step> steps;

  const Decision& end_for(const Word* own, const Word* shared) const {
    const Decision* at = this;
    while (at->next != nullptr) at = at->next + (at->test.passes(at->is_shared ? shared : own) ? 1 : 0);
    return *at;
  }
};

// Fills in the `decisions` of the tasks that have a simple script and that no method calls. It takes time and memory in
// proportion to the Domain, however many plans there are.
void grow_decision_trees(DomainCode& code, Arena& arena, Arena& scratch);

}  // namespace dandori::detail
