// A Machine's marks hold two bits for each instance of a preference: its Phase, or 0 once it has been decided. The step
// counters follow.
#pragma once

#include <cstdint>

namespace dandori::detail {

constexpr std::uint32_t kPhasesPerWord = 16;

constexpr std::uint32_t kLowPhaseBits = 0x55555555;

constexpr std::uint32_t phase_shift(std::uint32_t instance) { return instance % kPhasesPerWord * 2; }
constexpr std::uint32_t phase_words_for(std::uint32_t instances) {
  return (instances + kPhasesPerWord - 1) / kPhasesPerWord;
}

}  // namespace dandori::detail
