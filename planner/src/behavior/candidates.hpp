// Going through a goal's candidates: the combinations of its parameters, or the events that wait for it.
#pragma once

#include "behavior/turn.hpp"

namespace dandori::detail {

// New locals of a goal, with those arguments and with its lets as they are now.
Word* present_locals(Turn& turn, const Goal& goal, const Word* arguments);
// Its `while`s hold, and what it holds is available.
inline bool may_begin(Turn& turn, const Goal& goal, Word* locals) {
  return turn.value(goal.watched, locals) != 0 && turn.value(goal.available, locals) != 0;
}

// Of a goal that `is_plain`, and has no parameters.
struct OnlyCandidate {
  static constexpr bool kDrawsLots = false;

  static constexpr bool kCanBeMany = false;
  bool next_of_any(Word* /*locals*/) { return !std::exchange(is_given, true); }
  bool is_given = false;
};

// Of one that has.
struct PlainCandidates : Combinations {
  static constexpr bool kDrawsLots = false;
  static constexpr bool kCanBeMany = true;
  PlainCandidates(const Turn& turn, const Goal& goal)
      : Combinations(*turn.domain.schema, turn.world.roster(), goal.parameters) {}
  bool next_of_any(Word* locals) { return next(locals); }
};

// Of any goal. It gives those that may begin, with their lets worked out. Events come oldest first.
class Candidates {
 public:
  static constexpr bool kDrawsLots = true;
  static constexpr bool kCanBeMany = true;

  Candidates(Turn& turn, std::uint32_t goal);

  std::uint64_t position() const { return given_; }
  void skip_to(std::uint64_t position) { given_ = position; }
  bool next(Word* locals);
  // Also those that may not begin.
  bool next_of_any(Word* locals);
  // Of equal candidates, the highest lot wins, and then the first. One that has been granted its holds, or asks for
  // them, has the highest. Agents that have asked in vain spread out, or each tick would seat only one of them.
  Word lot_of(const Word* locals) const;

 private:
  void add_combinations(Word* locals, std::size_t parameter);

  Turn& turn_;
  const Goal& goal_;
  // Then they are not listed, since they may be very many.
  bool is_over_types_ = false;
  List<Word> arguments_;  // or else of one candidate after the other
  std::uint32_t count_ = 0;
  std::uint64_t given_ = 0;
};

}  // namespace dandori::detail
