// A Join goes through the values that a method's picks can take, one combination at a time, and can pause in between.
// lower/guards.hpp says how its levels were planned.
#pragma once

#include "search/ranking.hpp"
#include "search/shuffle.hpp"

namespace dandori::detail {

// It lives on the Machine's Stack, and may push more onto it.
class Join {
 public:
  enum class Result : std::uint8_t { Found, Exhausted, Paused };

  // How far one level has come. It begins with `at` as 0.
  struct Cursor {
    Word at;
    // Of Items, so that their Source is worked out only once. A shuffled level has `count` whatever it draws from.
    Word first;
    Word count;
    bool is_sparse;  // of a shuffled Index or Line: it has few true cells
  };

  // The alternative's own Guard has just passed.
  static Join* begin(const AlternativeCode& alternative, Machine& machine);
  // For a heuristic, which cannot wait for `order by` to rank a great many. It looks at the first thousand or so.
  static Join* begin_hastily(const AlternativeCode& alternative, Machine& machine);
  // The state and the task's arguments must be as they were at `begin`. Found leaves the picks and lets in the locals.
  Result next(Machine& machine);
  // A guess at how much of it is done, if `within` of what lies below the latest combination is.
  double share_done(double within, const Machine& machine);

  // Puts a level's next candidate in its Slot, without testing its Guard.
  static bool draw(const JoinLevel& level, Cursor& cursor, Machine& machine);
  // The same for one value of its type, if that is among the candidates.
  static bool can_draw(const JoinLevel& level, Word member, Machine& machine);
  // Before the first candidate of a level of Items.
  static Cursor open_items(const SourceCode& items, Machine& machine);

 private:
  enum class Drawn : std::uint8_t { Candidate, Blank, Nothing };
  static constexpr std::size_t kCursorWords = sizeof(Cursor) / sizeof(Word);

  explicit Join(const AlternativeCode& alternative) : alternative_(&alternative) {}
  Cursor* cursors() { return reinterpret_cast<Cursor*>(this + 1); }
  Word* values() { return words_after(this) + kCursorWords * alternative_->picks.size(); }
  Result next_unranked(Machine& machine);
  template <class Draw>
  Result walk(Draw draw_next, Machine& machine);
  Result next_by_rank(Machine& machine);
  void restore(const Word* picks, std::size_t count, Machine& machine) const;

  static Drawn draw_shuffled(const JoinLevel& level, Cursor& cursor, std::uint64_t key, Machine& machine);
  static Cursor open_shuffled(const JoinLevel& level, Machine& machine);
  static bool draw_sparse(const JoinLevel& level, Cursor& cursor, const Permutation& order, Machine& machine);
  static bool draw_item(const JoinLevel& level, Cursor& cursor, Machine& machine);
  static bool has_item(const JoinLevel& level, Word item, Machine& machine);
  static bool scan(const JoinLevel& level, Word& cursor, Machine& machine);

  const AlternativeCode* alternative_;
  Ranking* ranking_ = nullptr;  // with `order by`
  std::uint64_t shuffle_ = 0;   // its key, or 0 if the task is not shuffled
  std::uint32_t depth_ = 0;
  bool locals_intact_ = true;
  bool is_hasty_ = false;
};

}  // namespace dandori::detail
