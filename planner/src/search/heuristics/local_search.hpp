// Local search: it makes a small change to a plan, lets a Dive mend the rest, and keeps the result if it is no worse.
//
// It judges whole plans, so it does well where a choice shows its worth only much later. While it has no valid plan it
// works towards one, by the unmet parts of the `require`s. When it has long found nothing better, it shakes its plan up
// with a few changes that it keeps whatever they cost.
#pragma once

#include "search/heuristics/dive.hpp"
#include "search/heuristics/moves.hpp"
#include "search/heuristics/plan_keeper.hpp"

namespace dandori::detail {

class LocalSearch {
 public:
  // With `prefers_incumbent`, it makes no plan of its own if there is one to take up.
  LocalSearch(SearchContext& context, PlanKeeper& keeper, bool prefers_incumbent, Arena& arena);

  Machine& machine() { return walker_.machine; }
  // Goes as far as its Machine's fuel. It never ends.
  void run();

 private:
  void begin_dive();
  bool should_take_up_incumbent() const;
  void begin_with_incumbent();
  void begin_afresh();
  std::uint32_t place_of_next_move();
  void begin_move();
  void accept();
  void list_tasks();
  void keep_bindings();

  Walker walker_;
  PlanKeeper& keeper_;
  Dice dice_;
  Dive dive_;
  Moves moves_;
  bool is_diving_ = false;

  List<Hint> plan_;
  List<Word> bindings_;  // of its Hints
  Merit merit_;
  std::int64_t plan_work_ = 0;   // of a whole Dive
  List<const TaskCode*> tasks_;  // of the plan, those with something to choose
  std::span<bool> is_in_plan_;
  List<Hint> candidate_;
  std::uint32_t first_change_ = 0;  // in the candidate
  std::uint32_t shared_ = 0;        // the Hints of the plan that the last Dive had too
  std::uint32_t sweep_ = 0;         // where the last move was made

  std::uint32_t fresh_starts_;
  std::int64_t fresh_work_;
  Merit best_ever_;
  Score known_best_ = kNever;  // the Incumbent's score, when this last made or took it
  std::uint64_t idle_moves_ = 0;
  std::uint32_t shakes_left_ = 0;
};

}  // namespace dandori::detail
