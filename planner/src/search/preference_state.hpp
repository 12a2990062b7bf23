// The preference state is how far each instance of a preference has come in the plan so far.
//
// An instance has two bits: its Phase, or 0 once it has been decided. So 32 of them can be looked at together, in a
// pair of words. The counters of the forms that count steps follow.
#pragma once

#include <cstdint>

namespace dandori::detail {

constexpr std::uint32_t kPhasesPerWord = 16;
constexpr std::uint32_t kWorkPerPair = 4;  // of going through the instances in a pair of words

constexpr std::uint64_t kLowPhaseBits = 0x5555555555555555;

constexpr std::uint32_t phase_shift(std::uint32_t instance) { return instance % kPhasesPerWord * 2; }
// An even number, so that they can be read in pairs.
constexpr std::uint32_t phase_words_for(std::uint32_t instances) {
  return (instances + 2 * kPhasesPerWord - 1) / (2 * kPhasesPerWord) * 2;
}
constexpr std::uint64_t pair_at(const std::uint32_t* words) { return words[0] | std::uint64_t{words[1]} << 32; }

}  // namespace dandori::detail
