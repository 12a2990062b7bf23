// Putting the thread in a floating-point mode that a game might have. It shares no code with the runtime.
#pragma once

#include <cfenv>
#include <cstdint>

#ifdef __x86_64__
#include <xmmintrin.h>
#endif

namespace dandori::test_support {

// The processor's control register, without the bits that only record what has happened.
inline std::uint64_t float_controls() {
#if defined(__x86_64__)
  return _mm_getcsr() & ~0x3FU;
#elif defined(__aarch64__)
  std::uint64_t controls = 0;
  __asm__ volatile("mrs %0, fpcr" : "=r"(controls));
  return controls;
#else
  return static_cast<std::uint64_t>(std::fegetround());
#endif
}

struct FloatSettings {
  int rounding = FE_TONEAREST;
  bool flushes = false;  // tiny results and tiny operands are 0
  bool traps = false;    // on an overflow, a division by zero or a NaN; on x86-64 only
};

class OddFloatMode {
 public:
  explicit OddFloatMode(const FloatSettings& settings) {
    std::fegetenv(&before_);
    std::fesetround(settings.rounding);
#if defined(__x86_64__)
    _mm_setcsr((_mm_getcsr() | (settings.flushes ? 0x8040U : 0U)) & ~(settings.traps ? 0x06BFU : 0U));
#elif defined(__aarch64__)
    if (settings.flushes) __asm__ volatile("msr fpcr, %0" : : "r"(float_controls() | 1U << 24));
#endif
  }
  OddFloatMode(const OddFloatMode&) = delete;
  OddFloatMode& operator=(const OddFloatMode&) = delete;
  ~OddFloatMode() { std::fesetenv(&before_); }

 private:
  std::fenv_t before_ = {};
};

}  // namespace dandori::test_support
