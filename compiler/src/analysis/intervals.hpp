// The least and the most that a number can be, as far as its expression plainly shows: a distance is never negative,
// and a `ramp` stays from 0 to 1.
#pragma once

#include <limits>

#include "analysis/constants.hpp"

namespace dandori::compiler {

struct Interval {
  // What changes the number by 1 or more for each of its own units, and so takes it from 0 to 1 in a single one.
  enum class Measure : std::uint8_t { None, LengthOrAngle, Int };

  double lowest = -std::numeric_limits<double>::infinity();
  double highest = std::numeric_limits<double>::infinity();
  Measure measure = Measure::None;
};

class Intervals {
 public:
  Intervals(const Symbols& symbols, const Dependencies& dependencies, const Constants& constants);

  Interval of(const module::Node& number, const Scope* scope) const;

 private:
  void note_signed_layers(const module::Node& node, const Definition& in);
  bool has_minus(const module::Node& node, const Scope* scope) const;
  Interval named(const module::Node& use, const Scope* scope) const;

  const Symbols& symbols_;
  const Constants& constants_;
  std::unordered_set<std::string_view> signed_layers_;  // those that a stamp or a statement seems to take below 0
  std::vector<Interval> defs_;                          // for each symbol
};

}  // namespace dandori::compiler
