// Finding shared variables that are used as locks which cannot hold, where a resource would.
//
// To *take* a variable is to test it and then write it so that the test no longer lets as many through: `tokens > 0`
// and `tokens -= 1`, or `owner == none` and `owner = self`. To *give it back* is the opposite change of a count, or the
// assignment of its declared value. Damage such as `health > 0` and `health -= 10` is neither.
#pragma once

#include "analysis/constants.hpp"

namespace dandori::compiler {

class Locks {
 public:
  struct Flaw {
    enum class Kind : std::uint8_t { CheckThenSet, WrittenAfterAction, LeakingClaim };

    Kind kind;
    const module::Node* variable;  // where it is taken
  };

  Locks(const Symbols& symbols, const Dependencies& dependencies, const Constants& constants);

  std::span<const Flaw> flaws_in(const Definition& definition) const;

 private:
  std::unordered_map<const module::Node*, std::vector<Flaw>> flaws_;  // by declaration
};

}  // namespace dandori::compiler
