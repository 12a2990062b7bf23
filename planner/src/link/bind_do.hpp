// Binding the entries of a `do`. Each `for` and `if` there becomes helper tasks, so no search has to know of them.
//
// A helper's first parameters are the method's locals that it reads, written here as `c`:
//
//   if C { A } else { B }    if(c)          pre C  do A        | pre not C  do B
//   for i in a..b { A }      for(c)         do rounds(c, a, b - a + 1)
//                            rounds(c, i, n)  pre n > 0  do A, rounds(c, i + 1, n - 1)  | pre not n > 0
//   for x in [a, b] { A }    for(c)         do round(c, a), round(c, b)
//                            round(c, x)    do A
//
// A method works out its subtasks' arguments as it starts, so a loop goes through a list as it was at that moment.
#pragma once

#include "link/binder.hpp"

namespace dandori::detail {

Subtask bind_subtask(Environment& environment, Binder& binder, const module::Node& call);
// For a DoFor or a DoIf in that method.
Subtask bind_helper(Environment& environment, Binder& binder, const Placed& entry, const MethodInfo& method);

}  // namespace dandori::detail
