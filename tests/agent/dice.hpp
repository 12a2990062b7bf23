// Seeded chance that is the same with every compiler.
#pragma once

#include <cstdint>
#include <cstdlib>
#include <initializer_list>

namespace dandori::testing_agents {

class Dice {
 public:
  explicit Dice(std::uint64_t seed) : state_(seed * 0x9E3779B97F4A7C15ULL + 1) {}
  std::uint32_t below(std::size_t count) {
    state_ = state_ * 6364136223846793005ULL + 1442695040888963407ULL;
    return static_cast<std::uint32_t>((state_ >> 33) % count);
  }
  const char* one_of(std::initializer_list<const char*> all) { return all.begin()[below(all.size())]; }

 private:
  std::uint64_t state_;
};

// DANDORI_SEEDS=5000 tries more.
inline std::uint64_t seed_count(std::uint64_t usual) {
  const char* wanted = std::getenv("DANDORI_SEEDS");
  return wanted == nullptr ? usual : std::strtoull(wanted, nullptr, 10);
}

}  // namespace dandori::testing_agents
