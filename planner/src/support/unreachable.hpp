// Tells the optimiser that a place is never reached.
#pragma once

namespace dandori::detail {

[[noreturn]] inline void unreachable() {
#ifdef _MSC_VER
  __assume(false);
#else
  __builtin_unreachable();
#endif
}

}  // namespace dandori::detail
