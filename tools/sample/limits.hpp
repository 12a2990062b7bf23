// docs/limits.md explains these.
#pragma once

#include <cstddef>

namespace dandori::tools::sample {

constexpr std::size_t kModelBytes = std::size_t{1} << 30;  // with its buffers
constexpr std::size_t kBoneDepth = 256;
constexpr std::size_t kSpareNumbers = 16'000'000;  // in channels, beyond one for each byte of the buffers
constexpr std::size_t kBonePoses = 20'000'000;     // for one model
constexpr double kClipSeconds = 3600;
constexpr double kMetres = 1'000'000;
constexpr std::size_t kPathKeys = 16;

}  // namespace dandori::tools::sample
