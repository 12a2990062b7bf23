// A Portfolio runs several SatisficingSearches in turn, since no one strategy suits all problems.
//
// Each has a Lane, with its own share of the work and the memory. Those that shuffle begin again now and then, in
// another order.
#pragma once

#include "search/satisficing/satisficing_search.hpp"

namespace dandori::detail {

class Portfolio {
 public:
  enum class Result : std::uint8_t { Going, Found, NoPlan, OutOfRoom };

  // Preferences, watches and the host's answers are left to the other engines.
  static bool suits(const DomainData& domain) {
    return domain.program.is_problem() && domain.code.preferences.empty() && domain.code.watches.empty() &&
           domain.program.externs.empty();
  }

  // It takes all of the SearchContext's free memory.
  explicit Portfolio(SearchContext& context);

  // Goes as far as the fuel. Unless it is still going, it gives back all memory but the plan's.
  Result run(std::int64_t& fuel);
  const Solution* solution() const { return solution_; }
  const Score& score() const { return score_; }
  std::size_t unused_memory() const;

 private:
  static constexpr std::size_t kLanes = 5;

  struct Lane {
    Arena* arena = nullptr;  // null once it has run out
    SatisficingSearch* search = nullptr;
    std::uint64_t runs = 0;
    std::int64_t work_left = 0;  // until it begins again
    std::int64_t least_to_go = std::numeric_limits<std::int64_t>::max();
    std::int64_t boost = 1;
  };

  Arena* take_arena(std::size_t size);
  bool run_lane(Lane& lane, std::int64_t fuel);
  void end_turn(Lane& lane);
  void begin_run(Lane& lane);
  Result end(Result result);

  SearchContext& context_;
  Escape escape_;
  std::size_t plan_start_ = 0;  // in the SearchContext's memory
  Arena* plan_arena_ = nullptr;
  std::array<Lane, kLanes> lanes_;
  std::size_t turn_ = 0;
  std::int64_t turn_work_ = 0;
  bool has_ended_ = false;
  const Solution* solution_ = nullptr;
  Score score_;
};

}  // namespace dandori::detail
