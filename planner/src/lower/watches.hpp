// A watch is a method's `while`, with the values of the locals that it reads. It has to hold before each step below
// that method.
//
// The set of watches that a task is under is passed to it as one more argument, before its own. So the set is a part of
// every key that has a task's arguments, and a method that ends by calling its own task is still a loop. The engines
// need know nothing else: a method adds its watch when it works out its subtasks' arguments, and a step's Guard tests
// them all. search/watch_sets.hpp numbers the sets.
#pragma once

#include "lower/code.hpp"

namespace dandori::detail {

// Sets each task's `may_be_watched`, `parameters` and `argument_count`, and the `locals` of DomainCode::watches.
void find_watches(const Program& program, DomainCode& code, Arena& arena, Arena& scratch);

}  // namespace dandori::detail
