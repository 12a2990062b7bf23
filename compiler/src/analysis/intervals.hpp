// The least and the most that a number can be, as far as its expression plainly shows: a distance is never negative,
// and a `ramp` stays from 0 to 1.
#pragma once

#include <limits>

#include "analysis/constants.hpp"

namespace dandori::compiler {

struct Interval {
  double lowest = -std::numeric_limits<double>::infinity();
  double highest = std::numeric_limits<double>::infinity();
};

Interval interval_of(const module::Node& number, const Constants& constants, const Scope* scope);

}  // namespace dandori::compiler
