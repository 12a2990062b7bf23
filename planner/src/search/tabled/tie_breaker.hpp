// A TabledSearch proves the best score, but meets equally good plans in an order of its own. The TieBreaker walks its
// graph to find the one that depth-first search would meet first, which is the one that the language promises.
#pragma once

#include "search/tabled/tabled_items.hpp"

namespace dandori::detail {

// It goes forward, and always takes the earliest alternative from which a best plan can still be completed.
class TieBreaker {
 public:
  enum class Result : std::uint8_t { Going, Arrived, Endless };

  TieBreaker(TabledItem& goal, Arena& arena);

  // A bounded piece of work. Endless means that there is always an earlier best plan, so depth-first search meets none.
  Result step();
  // In the plan's order.
  std::span<const TabledEdge* const> edges() const { return edges_.span(); }

 private:
  // A call that the walk is inside of.
  struct Visit {
    TabledCall* table;
    std::uint32_t first_accepted;  // its answers that the caller can go on from, up to those of the next Visit
    TabledItem* waiter;
    std::uint32_t marking = 0;
    std::uint32_t items_passed = 0;
  };

  void enter(TabledCall& table, std::uint32_t first_accepted, TabledItem* waiter);
  void begin_marking();
  void mark(TabledItem& item);
  void follow(const TabledEdge& edge);

  List<Visit> visits_;
  List<TabledItem*> accepted_;
  List<TabledItem*> to_mark_;
  List<const TabledEdge*> edges_;
  TabledItem* at_ = nullptr;
  const TabledItem* returned_ = nullptr;  // the answer that `at_` has just been given
  std::uint32_t markings_ = 0;
};

}  // namespace dandori::detail
