// The heuristics look for good plans where the proof cannot finish: a BeamSearch and a LocalSearch, in turns.
//
// They prove nothing. A plan of theirs becomes the Incumbent, so that the exact search prunes by its score, and so that
// there is something good to give when the work runs out. The exact search still has to meet a best plan for itself,
// which is why they never change one that is proven.
//
// They borrow the end of the search's memory, and lose it if the exact search grows into it.
#pragma once

#include "search/heuristics/beam_search.hpp"
#include "search/heuristics/local_search.hpp"
#include "search/heuristics/schedule.hpp"

namespace dandori::detail {

class Heuristics {
 public:
  // Running out of the memory that they have borrowed leaves through the Escape.
  Heuristics(SearchContext& context, Escape& escape);

  // Chooses who goes next. False if neither can do anything at present.
  bool begin_turn();
  // Goes as far as the fuel. False if the turn has ended early.
  bool run(std::int64_t& fuel);
  // Success is noted only here, since how often `run` is called depends on the slices.
  void end_turn() {
    if (std::exchange(successes_, keeper_.successes()) != keeper_.successes()) record_.work_at_success = record_.work;
  }

  const TrackRecord& record() const { return record_; }
  // A lower bound for the whole query, which the first state shows.
  const Score& least_possible() const { return least_possible_; }
  // Null for one that they lack, or that the exact search has grown into.
  std::array<Arena*, 2> loans() const;
  std::size_t memory_in_use() const;

 private:
  // A part of the search's memory.
  struct Loan {
    Arena* arena = nullptr;  // null if it has none
    std::size_t start = 0;
  };

  bool is_clear_of_exact_search(std::size_t start) const;
  Loan borrow(std::size_t start, std::size_t end);
  bool run_beam(std::int64_t& fuel);
  bool run_local(std::int64_t& fuel);
  std::int64_t work_to_set_up() const;

  SearchContext& context_;
  Escape& escape_;
  PlanKeeper keeper_;
  std::size_t capacity_;
  Score least_possible_;
  bool is_beams_turn_ = false;
  TrackRecord record_;
  std::uint64_t successes_ = 0;

  Loan beam_memory_;
  BeamSearch* beam_ = nullptr;
  bool has_beam_ended_ = false;
  std::uint32_t width_ = 1;  // 0 once a wider beam is of no use, or has no room

  Loan local_memory_;
  LocalSearch* local_ = nullptr;
  bool has_local_overflowed_ = false;
  std::optional<Score> too_large_;  // the Incumbent's score, when local search last ran out of memory
};

}  // namespace dandori::detail
