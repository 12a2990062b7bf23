// libFuzzer's way in. DANDORI_FUZZ_TARGET names the target, and DANDORI_FUZZ_SEEDS a folder to write its seeds to.
#include <algorithm>
#include <cstdlib>
#include <fstream>

#include "fuzz/fuzz.hpp"

namespace dandori::fuzz {
namespace {

const Target* chosen_target = nullptr;
std::vector<std::string> chosen_seeds;

std::string_view as_input(const std::uint8_t* data, std::size_t size) {
  return {reinterpret_cast<const char*>(data), size};
}

std::size_t mutate_into(std::span<std::uint8_t> out, std::string_view input, std::string_view donor, Random& random) {
  const std::string mutated = chosen_target->mutate(input, donor, random);
  const std::size_t size = std::min(mutated.size(), out.size());
  std::copy_n(mutated.begin(), size, out.begin());
  return size;
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming)
extern "C" int LLVMFuzzerInitialize(int* /*count*/, char*** /*arguments*/) {
  const char* name = std::getenv("DANDORI_FUZZ_TARGET");
  for (const Target& target : targets()) {
    if (name != nullptr && target.name == name) chosen_target = &target;
  }
  expect(chosen_target != nullptr, "DANDORI_FUZZ_TARGET names a target");
  chosen_seeds = chosen_target->seeds();
  if (const char* folder = std::getenv("DANDORI_FUZZ_SEEDS")) {
    for (std::size_t at = 0; at < chosen_seeds.size(); ++at) {
      std::ofstream(std::string(folder) + "/seed-" + std::to_string(at), std::ios::binary) << chosen_seeds[at];
    }
  }
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  chosen_target->run(as_input(data, size));
  return 0;
}

extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size, std::size_t capacity,
                                               unsigned seed) {
  Random random(seed);
  return mutate_into({data, capacity}, as_input(data, size), random.among(chosen_seeds), random);
}

extern "C" std::size_t LLVMFuzzerCustomCrossOver(const std::uint8_t* data, std::size_t size, const std::uint8_t* donor,
                                                 std::size_t donor_size, std::uint8_t* out, std::size_t capacity,
                                                 unsigned seed) {
  Random random(seed);
  return mutate_into({out, capacity}, as_input(data, size), as_input(donor, donor_size), random);
}
// NOLINTEND(readability-identifier-naming)

}  // namespace dandori::fuzz
