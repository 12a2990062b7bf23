// Best-first search for recursive queries, with tabling, as in Prolog or a chart parser.
//
// A recursive call is solved once for each state that it starts in. Each state that it can end in is an answer, which
// resumes every caller that waits for it. So it ends on left recursion and on cycles, where depth-first search would
// not.
#pragma once

#include "search/join.hpp"
#include "search/tabled/champions.hpp"
#include "search/tabled/tie_breaker.hpp"

namespace dandori::detail {

class TabledSearch {
 public:
  enum class Aim : std::uint8_t { BestPlan, AnyPlan };

  TabledSearch(SearchContext& context, Aim aim);

  Machine& machine() { return machine_; }
  // Goes as far as its Machine's fuel. True when it has ended, with its plan, if any, in the SearchContext.
  bool run();
  // That no plan scores better than the SearchContext's. Which of the equal ones comes first may still be open.
  bool has_proven_score() const { return has_proven_score_; }
  // No plan is better than both this and the SearchContext's. Only for the best plan.
  const Score& least_left() const { return least_left_; }
  bool is_out_of_room() const { return is_out_of_room_; }

 private:
  struct Queued {
    Score bound;
    std::uint64_t serial;
    TabledItem* item;
  };

  struct InnerBound {
    auto operator<=>(const InnerBound&) const = default;

    Score within_call;
    Score spent;  // only if that is saturated
  };
  struct ComesLater;

  bool takes_any_tie() const { return context_.best.in_order || context_.snapshot.domain->program.is_problem(); }
  bool take_next();
  bool is_dominated(const TabledCall& table, const Continuation& continuation, const Score& spent);
  void begin_call(TabledItem& waiter);
  void next_alternative();
  void try_method(const AlternativeCode& alternative);
  void resume(TabledItem& waiter, TabledItem& answer);
  void go_on(TabledEdge edge, Continuation* continuation, Score spent);
  void arrive(const TabledEdge& edge, Continuation& continuation, Score spent);
  void enqueue(TabledItem& item);
  Score bound_of(const TabledCall& table, const Score& spent, const Continuation& continuation) const;
  void record(const AlternativeCode& alternative, TabledEdge& edge);
  void offer_goal();
  bool walk_on();
  const Solution* solution_from(std::span<const TabledEdge* const> edges);

  SearchContext& context_;
  Arena& arena_;
  Aim aim_;
  Machine machine_;
  Continuations& continuations_;
  KeyTable<TabledCall> tables_;
  KeyTable<TabledItem> items_;
  Champions champions_;
  List<Queued> queue_;
  Score least_left_;
  std::uint64_t queued_count_ = 0;
  TabledCall query_;
  TabledItem query_start_;
  TabledItem* goal_ = nullptr;
  bool has_begun_ = false;
  bool has_proven_score_ = false;
  bool is_out_of_room_ = false;
  TieBreaker* walk_ = nullptr;
  List<InnerBound> inner_bounds_;  // by serial, of the Queued whose bounds are saturated
  List<const TabledEdge*> edges_;
  List<const TabledItem*> callers_;

  // The item at hand, with its alternatives that are left, or the answers or waiters that it is yet to meet.
  TabledItem* item_ = nullptr;
  std::span<const AlternativeCode> alternatives_;
  Join* join_ = nullptr;
  std::uint64_t rank_ = 0;
  TabledItem* partner_ = nullptr;
};

}  // namespace dandori::detail
