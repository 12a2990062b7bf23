// A watch is a method's `while`, with the values of the locals that it reads. It has to hold before each step below
// that method.
//
// The set of watches that a task is under is passed to it as one more argument, before its own. So the set is a part of
// every key that has a task's arguments, and a method that ends by calling its own task is still a loop. The engines
// need know nothing else: a method adds its watch when it works out its subtasks' arguments, and a step's Guard tests
// them all. search/watch_sets.hpp numbers the sets.
//
// A search tests a `while` when its method starts, so it watches only the parts that a plan can break. If it watched
// the others, a recursion with `pick x: T  while safe(x)` would meet each subset of T. A method that started before the
// search did, as in a repair, is watched whole.
#pragma once

#include "lower/code.hpp"

namespace dandori::detail {

using Conditions = std::span<const Term* const>;

// DomainCode::watches has each alternative's whole watch at its own index, and then these.
inline std::uint32_t breakable_watch(const DomainCode& code, std::uint32_t alternative) {
  return static_cast<std::uint32_t>(code.alternatives.size()) + alternative;
}

// Sets each task's `may_be_watched`, `parameters` and `argument_count`, and the `locals` of DomainCode::watches. Gives
// what each of those has to test.
std::span<const Conditions> find_watches(const Program& program, DomainCode& code, Arena& arena, Arena& scratch);

}  // namespace dandori::detail
