#include "support/float_mode.hpp"

#include <optional>

namespace dandori::detail {
namespace {

// The host's, while this thread runs in the standard mode in its place.
constinit thread_local std::optional<FloatMode> displaced_mode;

#if defined(DANDORI_HAS_MXCSR)
void set_float_mode(FloatMode mode) { _mm_setcsr(mode); }
void set_standard_float_mode() { set_float_mode(kStandardMxcsr); }
#elif defined(DANDORI_HAS_FPCR)
void set_float_mode(FloatMode mode) { __asm__ volatile("msr fpcr, %0" : : "r"(mode) : "memory"); }
void set_standard_float_mode() { set_float_mode(0); }
#else
void set_float_mode(const FloatMode& mode) { std::fesetenv(&mode); }
void set_standard_float_mode() { std::fesetenv(FE_DFL_ENV); }
#endif

}  // namespace

constinit std::atomic<bool> StandardFloatMode::has_ever_switched_ = false;

// Inlining these two would let an optimiser move arithmetic across them, or keep one thread's address over a callback.
[[gnu::noinline]] bool StandardFloatMode::enter() {
  if (displaced_mode) return false;
  // Writing each time would make threads fight over the cache line.
  if (!has_ever_switched()) has_ever_switched_.store(true, std::memory_order_relaxed);
  displaced_mode = float_mode();
  set_standard_float_mode();
  return true;
}

[[gnu::noinline]] bool StandardFloatMode::leave() {
  if (!displaced_mode) return false;
  set_float_mode(*displaced_mode);
  displaced_mode.reset();
  return true;
}

}  // namespace dandori::detail
