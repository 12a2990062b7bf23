// Stating an invariant where the code relies on it.
//
// DANDORI_ASSERT is on unless NDEBUG is defined: in debug, sanitizer and fuzz builds. It is for our own mistakes alone.
// What a host, a module or a save gets wrong is an Error, in every build.
#pragma once

namespace dandori::detail {

#ifdef NDEBUG
constexpr bool kAssertionsAreOn = false;
#else
constexpr bool kAssertionsAreOn = true;
#endif

// Prints the condition with its place, and aborts.
[[noreturn]] void assertion_failed(const char* condition, const char* file, int line);

// A place that is never reached. Without assertions, the optimiser may count on that.
[[noreturn]] inline void unreachable(const char* file = __builtin_FILE(), int line = __builtin_LINE()) {
  if constexpr (kAssertionsAreOn) assertion_failed("unreachable", file, line);
#ifdef _MSC_VER
  __assume(false);
#else
  __builtin_unreachable();
#endif
}

}  // namespace dandori::detail

// The condition is compiled in every build, so that it cannot go stale, but only evaluated where assertions are on.
#define DANDORI_ASSERT(...)                              \
  (!::dandori::detail::kAssertionsAreOn || (__VA_ARGS__) \
       ? static_cast<void>(0)                            \
       : ::dandori::detail::assertion_failed(#__VA_ARGS__, __FILE__, __LINE__))
