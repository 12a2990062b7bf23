// Best-first search for recursive queries. As in a chart parser, a recursive call is solved once for each state that it
// starts in, and each of its end states resumes all who wait for it. So it ends where depth-first search would not.
#pragma once

#include "search/chart_walk.hpp"
#include "search/join.hpp"

namespace dandori::detail {

class Chart {
 public:
  enum class Aim : std::uint8_t { BestPlan, AnyPlan };

  Chart(Job& job, Aim aim);

  Machine& machine() { return machine_; }
  // Goes as far as its Machine's fuel. True when it has ended, with its plan, if any, in the Job.
  bool run();
  // That no plan scores better than the Job's. Which of the equal ones comes first may still be open.
  bool has_proven_score() const { return has_proven_score_; }
  bool is_out_of_room() const { return is_out_of_room_; }

 private:
  struct Queued {
    Score bound;
    std::uint64_t serial;
    ChartItem* item;
  };

  bool takes_any_tie() const { return job_.best.in_order || job_.snapshot.domain->program.is_problem(); }
  bool take_next();
  void begin_call(ChartItem& waiter);
  void next_alternative();
  void try_method(const WayCode& way);
  void resume(ChartItem& waiter, ChartItem& answer);
  void go_on(ChartEdge edge, Point* point, Score spent);
  void arrive(const ChartEdge& edge, Point& point, Score spent);
  void enqueue(ChartItem& item);
  Score bound_of(const ChartTable& table, const Score& spent, const Point& point) const;
  void record(const WayCode& way, ChartEdge& edge);
  void offer_goal();
  bool walk_on();
  const Solution* solution_from(std::span<const ChartEdge* const> edges);

  Job& job_;
  Arena& arena_;
  Aim aim_;
  Machine machine_;
  Points& points_;
  KeyTable<ChartTable> tables_;
  KeyTable<ChartItem> items_;
  List<Queued> queue_;
  std::uint64_t queued_count_ = 0;
  ChartTable query_;
  ChartItem query_start_;
  ChartItem* goal_ = nullptr;
  bool has_proven_score_ = false;
  bool is_out_of_room_ = false;
  ChartWalk* walk_ = nullptr;
  List<const ChartEdge*> edges_;
  List<const ChartItem*> callers_;

  // The Item at hand, with its alternatives that are left, or the answers or waiters that it is yet to meet.
  ChartItem* item_ = nullptr;
  std::span<const WayCode> ways_;
  Join* join_ = nullptr;
  std::uint64_t rank_ = 0;
  ChartItem* partner_ = nullptr;
};

}  // namespace dandori::detail
