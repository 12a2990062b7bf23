// Spreads independent jobs over the machine's cores.
#pragma once

#include <cstdint>
#include <functional>

#include "tools/common/monitor.hpp"

namespace dandori::tools {

// Its Monitor only says whether to cancel.
using Trial = std::function<bool(std::uint64_t number, Monitor& monitor)>;

// The lowest number below `count` whose trial gives false or throws, or else `count`. It does not depend on the number
// of threads, unless `monitor` cancels.
std::uint64_t first_failure(std::uint64_t count, const Trial& trial, Monitor& monitor);

}  // namespace dandori::tools
