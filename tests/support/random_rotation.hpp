// Domains of the same shape as benchmarks/workloads/rotation-4.htn, with other numbers.
#pragma once

#include <cstdint>
#include <string>

namespace dandori::test_support {

// Its task is `main`. The moves and preferences depend on the seed alone.
std::string random_rotation(std::uint32_t seed, int turns);

}  // namespace dandori::test_support
