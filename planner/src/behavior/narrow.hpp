// The one measure behind the rule against dithering, for goals, options and plans: a narrow win takes over, but then
// only a clear one can displace it.
#pragma once

#include <cmath>

namespace dandori::detail {

// True if the better of two numbers leads by less than 5% of itself.
inline bool is_narrow(double better, double worse) { return std::abs(better - worse) * 20 < std::abs(better); }

}  // namespace dandori::detail
