#include "behavior/clock.hpp"

#include <cmath>

namespace dandori::detail {

double meant_seconds(float dt) {
  const double seconds = dt;
  if (seconds < 1e-6) return seconds;
  for (const double meant : {1 / std::max(std::round(1 / seconds), 1.0), std::round(seconds * 1e6) / 1e6}) {
    if (static_cast<float>(meant) == dt) return meant;
  }
  return seconds;
}

}  // namespace dandori::detail
