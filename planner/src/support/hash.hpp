// Hashes that are the same on every platform. Shuffles, saves and their fingerprints depend on them, so they never
// change.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

namespace dandori::detail {

constexpr std::uint64_t kGoldenRatio = 0x9E3779B97F4A7C15ULL;

constexpr std::uint64_t scramble(std::uint64_t value) {
  value = (value ^ (value >> 32)) * kGoldenRatio;
  value = (value ^ (value >> 29)) * kGoldenRatio;
  return value ^ (value >> 32);
}

constexpr std::uint32_t hash_text(std::string_view text) {
  std::uint64_t hash = text.size();
  for (const char letter : text) hash = (hash + static_cast<unsigned char>(letter)) * kGoldenRatio;
  return static_cast<std::uint32_t>(scramble(hash));
}

constexpr std::uint32_t hash_words(std::span<const std::uint32_t> words) {
  std::uint64_t hash = words.size();
  for (const std::uint32_t word : words) hash = ((hash ^ (hash >> 32)) + word) * kGoldenRatio;
  return static_cast<std::uint32_t>(hash >> 32);
}

}  // namespace dandori::detail
