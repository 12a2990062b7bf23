// A Join goes through the objects that a method's picks can take, one combination at a time, and can pause in between.
// lower/guards.hpp says how its levels were planned.
#pragma once

#include "search/machine.hpp"

namespace dandori::detail {

// It lives on the Machine's Stack, and may push more onto it.
class Join {
 public:
  enum class Result : std::uint8_t { Found, Exhausted, Paused };

  // The alternative's own Guard has just passed.
  static Join* begin(const AlternativeCode& alternative, Machine& machine);
  // The state and the task's arguments must be as they were at `begin`. Found leaves the picks and lets in the locals.
  Result next(Machine& machine);

 private:
  // An alternative that waits for its turn by `order by`, in a skew heap. Its picks follow it.
  struct Option {
    Option* left;
    Option* right;
    double key;
    std::uint64_t serial;
  };

  explicit Join(const AlternativeCode& alternative) : alternative_(&alternative) {}
  Word* cursors() { return words_after(this); }
  Word* values() { return cursors() + alternative_->picks.size(); }
  Result next_in_member_order(Machine& machine);
  void restore(const Word* picks, std::size_t count, Machine& machine) const;
  static bool draw(const JoinLevel& level, Word& cursor, Machine& machine);
  static bool scan(const JoinLevel& level, Word& cursor, Machine& machine);
  static Option* merge(Option* a, Option* b);

  const AlternativeCode* alternative_;
  Option* options_ = nullptr;
  std::uint64_t option_count_ = 0;
  std::uint32_t depth_ = 0;
  bool locals_intact_ = true;
  bool collected_ = false;
};

}  // namespace dandori::detail
