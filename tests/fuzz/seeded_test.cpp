// A short pass over each target, the same every time. tests/fuzz/run does the long ones.
#include <gtest/gtest.h>

#include "fuzz/fuzz.hpp"

namespace dandori::fuzz {

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t /*capacity*/) {
  static Random random(1);
  if (size == 0) return 0;
  if (random.one_in(8)) return random.below(size);
  data[random.below(size)] ^= 1U << random.below(8);
  return size;
}

namespace {

class Fuzz : public ::testing::TestWithParam<Target> {};

TEST_P(Fuzz, SurvivesMutatedSeeds) {
  constexpr int kInputs = 300;
  const Target& target = GetParam();
  const std::vector<std::string> seeds = target.seeds();
  Random random(1);
  int used = 0;
  int stopped = 0;
  for (int count = 0; count < kInputs; ++count) {
    const std::string& seed = random.among(seeds);
    const std::string input = target.mutate(seed, random.among(seeds), random);
    if (input != seed) ++(target.run(input) == Depth::Used ? used : stopped);
  }
  EXPECT_GE(used, kInputs / 30);
  EXPECT_GE(stopped, kInputs / 30);
}

INSTANTIATE_TEST_SUITE_P(Targets, Fuzz, ::testing::ValuesIn(targets().begin(), targets().end()),
                         [](const auto& test) { return std::string(test.param.name); });

}  // namespace
}  // namespace dandori::fuzz
