// The processor's floating-point mode: its rounding, whether it flushes tiny numbers to zero, and what traps.
//
// A game may run in any mode, and results must not depend on it. So each entry point that calculates with floats holds
// a StandardFloatMode, and `call_host` gives a callback the host's mode back. Where the mode is standard already, it is
// only read. An entry point that just checks or stores a float looks at its bits instead, and needs no mode.
#pragma once

#include <atomic>
#include <cstdint>

#if defined(__FAST_MATH__) || (defined(__FINITE_MATH_ONLY__) && __FINITE_MATH_ONLY__) || \
    defined(__ASSOCIATIVE_MATH__) || defined(__RECIPROCAL_MATH__) || defined(_M_FP_FAST)
#error "Dandori's results would differ under fast math. Compile it with -fno-fast-math, or /fp:precise."
#endif
#if defined(_MSC_VER) && !defined(__clang__)
#pragma fp_contract(off)  // no flag undoes a game's /fp:contract
#endif

#if !defined(DANDORI_PORTABLE_FLOAT_MODE) && (defined(__x86_64__) || (defined(_M_X64) && !defined(_M_ARM64EC)))
#define DANDORI_HAS_MXCSR
#include <xmmintrin.h>
#elif !defined(DANDORI_PORTABLE_FLOAT_MODE) && defined(__aarch64__)
#define DANDORI_HAS_FPCR
#else
#include <cfenv>
#endif

namespace dandori::detail {

#if defined(DANDORI_HAS_MXCSR)
using FloatMode = std::uint32_t;
constexpr FloatMode kStandardMxcsr = 0x1F80;
inline FloatMode float_mode() { return _mm_getcsr(); }
// The low six bits only record what has happened.
inline bool float_mode_is_standard() { return (float_mode() & ~FloatMode{0x3F}) == kStandardMxcsr; }
#elif defined(DANDORI_HAS_FPCR)
using FloatMode = std::uint64_t;
inline FloatMode float_mode() {
  FloatMode mode = 0;
  __asm__ volatile("mrs %0, fpcr" : "=r"(mode));
  return mode;
}
inline bool float_mode_is_standard() { return float_mode() == 0; }
#else
using FloatMode = std::fenv_t;
inline FloatMode float_mode() {
  FloatMode mode;
  std::fegetenv(&mode);
  return mode;
}
// <cfenv> cannot tell whether tiny numbers are flushed.
inline bool float_mode_is_standard() { return false; }
#endif

// It has a destructor, so no Escape may jump over it: make it before the attempt.
class StandardFloatMode {
 public:
  StandardFloatMode() : has_switched_(!float_mode_is_standard() && enter()) {}
  StandardFloatMode(const StandardFloatMode&) = delete;
  StandardFloatMode& operator=(const StandardFloatMode&) = delete;
  ~StandardFloatMode() {
    if (has_switched_) [[unlikely]]
      leave();
  }

  // For an argument. An optimiser knows no modes, and could begin on one that is in a register before the switch.
  static float after_switch(float value) {
    const volatile float held = value;
    return held;
  }
  // On any thread. Until then a callback need not look at thread-local storage, which is slow on some platforms.
  static bool has_ever_switched() { return has_ever_switched_.load(std::memory_order_relaxed); }

 private:
  friend class HostFloatMode;
  // Both are false if this thread is on that side already.
  static bool enter();
  static bool leave();

  static std::atomic<bool> has_ever_switched_;
  bool has_switched_;
};

// Undoes the thread's StandardFloatMode for a while. Nothing is left in the thread, so a fiber may move meanwhile.
class HostFloatMode {
 public:
  HostFloatMode() : has_switched_(StandardFloatMode::leave()) {}
  HostFloatMode(const HostFloatMode&) = delete;
  HostFloatMode& operator=(const HostFloatMode&) = delete;
  ~HostFloatMode() {
    if (has_switched_) StandardFloatMode::enter();
  }

 private:
  bool has_switched_;
};

}  // namespace dandori::detail
