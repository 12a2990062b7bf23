// Finding, among the equally good plans of a finished Chart, the one that depth-first search would meet first.
#pragma once

#include "search/chart_items.hpp"

namespace dandori::detail {

// It goes forward, and always takes the earliest alternative from which a best plan can still be completed.
class ChartWalk {
 public:
  enum class Result : std::uint8_t { Going, Arrived, Endless };

  ChartWalk(ChartItem& goal, Arena& arena);

  // A bounded piece of work. Endless means that there is always an earlier best plan, so depth-first search meets none.
  Result step();
  // In the plan's order.
  std::span<const ChartEdge* const> edges() const { return edges_.span(); }

 private:
  // A call that the walk is inside of.
  struct Visit {
    ChartTable* table;
    std::uint32_t first_accepted;  // its answers that the caller can go on from, up to those of the next Visit
    ChartItem* waiter;
    std::uint32_t marking = 0;
    std::uint32_t items_passed = 0;
  };

  void enter(ChartTable& table, std::uint32_t first_accepted, ChartItem* waiter);
  void begin_marking();
  void mark(ChartItem& item);
  void follow(const ChartEdge& edge);

  List<Visit> visits_;
  List<ChartItem*> accepted_;
  List<ChartItem*> to_mark_;
  List<const ChartEdge*> edges_;
  ChartItem* at_ = nullptr;
  const ChartItem* returned_ = nullptr;  // the answer that `at_` has just been given
  std::uint32_t markings_ = 0;
};

}  // namespace dandori::detail
