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

  static bool first(Word* /*locals*/) { return true; }
  static bool next(Word* /*locals*/) { return false; }
};

// Of one that has.
class PlainCandidates {
 public:
  static constexpr bool kDrawsLots = false;

  PlainCandidates(const Turn& turn, const Goal& goal)
      : all_(*turn.domain.schema, turn.world.roster(), goal.parameters) {}

  bool first(Word* locals) { return next(locals); }
  bool next(Word* locals) { return all_.next(locals); }

 private:
  Combinations all_;
};

// Of any goal. It gives those that may begin, with their lets worked out. Events come oldest first.
class Candidates {
 public:
  static constexpr bool kDrawsLots = true;

  Candidates(Turn& turn, std::uint32_t goal);

  bool first(Word* locals) { return next(locals); }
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
  List<Word> arguments_;  // of one candidate after the other
  std::uint32_t count_ = 0;
  std::uint32_t given_ = 0;
};

}  // namespace dandori::detail
