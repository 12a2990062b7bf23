// Beam search: it carries the best few beginnings of a plan forward side by side, and drops the rest.
//
// It does well where a good choice shows at once, and where many orders lead to the same state. Beginnings can only be
// compared if they have come equally far, so they compete at a Place: a call in the decomposition, within a certain
// round of each loop around it. The Places form a tree, and are dealt with in the order of the plan. Now and then a
// Dive completes the best beginning, so that there is a plan long before the beam has come to the end.
//
// One BeamSearch is one pass with one width.
#pragma once

#include "search/heuristics/beam_pool.hpp"
#include "search/heuristics/dive.hpp"
#include "search/heuristics/expansion.hpp"
#include "search/heuristics/plan_keeper.hpp"

namespace dandori::detail {

struct BeamPlace {
  BeamPool pool;
  const TaskCode* task = nullptr;
  std::uint32_t id = 0;
  std::uint32_t order = 0;     // among the Places within `outer`
  BeamPlace* outer = nullptr;  // whose methods make this call
  BeamPlace* inner = nullptr;  // the first
  BeamPlace* next = nullptr;
  BeamPlace* first_round = this;
  std::uint32_t round = 0;
  std::uint32_t first_exit = kNoIndex;  // the round in which the loop was first left; kept in the first
  std::uint32_t idle = 0;               // recursive calls since there was last any progress
  std::pair<std::int64_t, std::int64_t> progress = {kMostPoints, 0};
};

class BeamSearch {
 public:
  BeamSearch(SearchContext& context, PlanKeeper& keeper, std::uint32_t width, Arena& arena);

  Machine& machine() { return walker_.machine; }
  // Goes as far as its Machine's fuel. True when it has ended.
  bool run();
  // Otherwise a wider one would find nothing more.
  bool has_dropped_any() const { return is_cut_; }

 private:
  using Place = BeamPlace;

  void step();
  void begin();
  void open_next_place();
  bool is_worth_going_on(Place& place, const BeamEntry& best);
  void take_entry();
  const BeamNode* redo(const BeamEntry& entry);
  void try_method(const AlternativeCode& method, std::span<const Word> picks);
  BeamEntry* arrive(Place* place);
  bool walk(const AlternativeCode& method, Place*& place);
  Place& place_at_hand();
  std::uint64_t hash_of_rest() const;
  std::int64_t resources_used() const;
  void complete(const BeamNode& node);
  void end_dive(Dive::Result result);

  Arena& arena_;
  Walker walker_;
  PlanKeeper& keeper_;
  Dice dice_;
  Dive dive_;
  StateHash state_hash_;
  Stack frames_;
  BeamEntries entries_;
  List<Place*> places_;  // by a WalkFrame's tag
  bool is_cut_ = false;

  enum class Next : std::uint8_t { Begin, Place, Sort, Entry, Alternative, Dive, End } next_ = Next::Begin;
  Place* place_ = nullptr;

  BeamEntry* sorted_ = nullptr;  // of `place_`, with the best first
  const BeamNode* node_ = nullptr;
  Expansion expansion_;

  BeamEntry* finished_ = nullptr;  // the best that has come to the End, until a Dive has made a plan of it
  List<Hint> hints_;
  std::int64_t work_until_dive_ = 0;
  std::int64_t dive_work_ = 256;  // that the next may take
};

}  // namespace dandori::detail
