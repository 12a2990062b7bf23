#include "search/chart.hpp"

namespace dandori::detail {
namespace {

// Equal bounds take their turns in order, so an endless run of free alternatives starves none of its equals.
constexpr auto kComesLater = [](const auto& a, const auto& b) {
  return a.bound == b.bound ? a.serial > b.serial : better(b.bound, a.bound);
};

}  // namespace

[[gnu::cold]] Chart::Chart(Job& job, Aim aim)
    : job_(job),
      arena_(*job.arena),
      aim_(aim),
      machine_(*job.snapshot.domain, job.snapshot, job.answers, arena_),
      points_(job.points(machine_)),
      tables_(arena_),
      items_(arena_),
      queue_(arena_),
      edges_(arena_),
      callers_(arena_) {
  machine_.reset();
  machine_.marks = arena_.copy(std::span(job.first_marks, job.judge->mark_words())).data();
  query_.start = &query_start_;
  query_.answer_count = 1;
  query_start_.table = &query_;
  go_on({&query_start_}, points_.at(*job.root, job.root_arguments, nullptr), job.first_score);
}

bool Chart::run() {
  // A goal counts even if it took the last of the fuel, since a Chart for any plan gets no turn once there is one.
  while (aim_ != Aim::AnyPlan || goal_ == nullptr) {
    if (machine_.fuel <= 0) return false;
    if (partner_ != nullptr) {
      ChartItem& partner = *std::exchange(partner_, partner_->next);
      item_->point->call->tabled ? resume(*item_, partner) : resume(partner, *item_);
    } else if (!ways_.empty()) {
      next_alternative();
    } else if (walk_ != nullptr) {
      if (walk_on()) return true;
    } else if (!take_next()) {
      if (goal_ == nullptr || takes_any_tie()) return true;
      walk_ = arena_.make(ChartWalk(*goal_, arena_));
    } else if (!job_.has_room_to_remember()) {
      is_out_of_room_ = true;
      return false;
    }
  }
  return true;
}

// A bound never falls along an Edge, and so an Item is taken with the least that it can spend, and a Table is made by
// the caller with the least outside. False when nothing is left that could matter.
bool Chart::take_next() {
  --machine_.fuel;
  const Incumbent& best = job_.best;
  if (aim_ == Aim::BestPlan) has_proven_score_ |= queue_.empty() || !better(queue_[0].bound, best.score);
  if (queue_.empty() || (has_proven_score_ && (takes_any_tie() || better(best.score, queue_[0].bound)))) return false;
  std::pop_heap(queue_.begin(), queue_.end(), kComesLater);
  item_ = queue_.pop().item;
  if (std::exchange(item_->closed, true) || item_ == goal_) return true;

  const Call& call = *item_->point->call;
  if (call.is == Call::Is::End) {
    item_->next = std::exchange(item_->table->answers, item_);
    ++item_->table->answer_count;
    partner_ = item_->table->waiters;
    return true;
  }
  points_.load(item_->state(), machine_);
  machine_.stack.clear();
  machine_.trail = nullptr;
  if (call.tabled) {
    begin_call(*item_);
  } else {
    ways_ = job_.ways_of(*call.task);
  }
  return true;
}

// A Table knows nothing of its callers' bounds but the least outside, so no caller's bound prunes what another needs.
void Chart::begin_call(ChartItem& waiter) {
  const Call& call = *waiter.point->call;
  Point& start = *points_.at(*call.task->alone, waiter.point->arguments(), points_.unknown_rest(job_.root->rest.reach));
  const auto [table, added] = tables_.find_or_add(points_.key({&start.id, 1}, points_.relevance(start), machine_));
  if (added) {
    table->id = tables_.size();
    table->outside = waiter.table->outside + waiter.spent + points_.after(*waiter.point)->least;
    const Word head[] = {table->id, start.id};
    ChartItem& item = *items_.find_or_add(points_.key(head, points_.relevance(start), machine_)).entry;
    item.spent = {0, 0, job_.first_score.cost};
    item.table = table;
    item.point = &start;
    table->start = &item;
    table->item_count = 1;
    enqueue(item);
  }
  waiter.next = std::exchange(table->waiters, &waiter);
  partner_ = table->answers;
}

void Chart::next_alternative() {
  const WayCode& way = ways_.front();
  copy_words(item_->point->arguments(), item_->point->call->argument_count, machine_.locals);
  if (join_ == nullptr) {
    --machine_.fuel;
    const bool applies = machine_.passes(way.guard);
    if (!applies || way.picks.empty()) {
      ways_ = ways_.subspan(1);
      if (applies) try_method(way);
      return;
    }
    join_ = Join::begin(way, machine_);
  }
  const Join::Result result = join_->next(machine_);
  if (result == Join::Result::Found) try_method(way);
  if (result != Join::Result::Exhausted) return;
  join_ = nullptr;
  ways_ = ways_.subspan(1);
}

[[gnu::noinline]] void Chart::record(const WayCode& way, ChartEdge& edge) {
  edge.last = push_record(way, machine_.locals, edge.last, machine_.stack);
}

void Chart::try_method(const WayCode& way) {
  std::byte* const top = machine_.stack.top();
  ChartEdge edge{.from = item_, .rank = rank_++};
  record(way, edge);
  Word* arguments = words_after(machine_.stack.push<std::uint64_t>(way.arguments.size()));
  if (Score spent = item_->spent; job_.start_method(way, arguments, machine_, spent)) {
    go_on(edge, points_.at(*way.body, arguments, points_.after(*item_->point)), spent);
  }
  machine_.undo_to(nullptr);
  machine_.stack.pop_to(top);
}

void Chart::resume(ChartItem& waiter, ChartItem& answer) {
  points_.load(answer.state(), machine_);
  machine_.stack.clear();
  machine_.trail = nullptr;
  go_on({.from = &waiter, .answer = &answer}, points_.after(*waiter.point), waiter.spent + answer.spent);
}

void Chart::go_on(ChartEdge edge, Point* point, Score spent) {
  for (;; point = points_.after(*point)) {
    --machine_.fuel;
    const Call& call = *point->call;
    if (call.is == Call::Is::Compound || call.is == Call::Is::End) return arrive(edge, *point, spent);
    copy_words(point->arguments(), call.argument_count, machine_.locals);
    if (call.is == Call::Is::Finish) {
      if (!job_.judge->see_finish(*call.way, machine_, spent)) return;
    } else {
      if (!machine_.passes(call.way->guard) || !job_.take_step(*call.way, machine_, spent)) return;
      record(*call.way, edge);
    }
  }
}

[[gnu::noinline]] Score Chart::bound_of(const ChartTable& table, const Score& spent, const Point& point) const {
  return aim_ == Aim::AnyPlan ? Score() : table.outside + spent + point.least;
}

// At the query's End nothing is relevant any more, so that settles every preference, and all plans meet in one Item.
void Chart::arrive(const ChartEdge& edge, Point& point, Score spent) {
  constexpr std::int64_t kWorkOfAnItem = 2;
  machine_.fuel -= kWorkOfAnItem;
  ChartTable& table = *edge.from->table;
  const Relevance& relevance = points_.relevance(point);
  if (!job_.judge->settle(relevance.unaffected, machine_, spent)) return;
  // No plan through here beats the bound. One that only ties is kept, since it may come first in order.
  if (better(job_.best.score, bound_of(table, spent, point))) return;
  const Word head[] = {table.id, point.id};
  const auto [item, added] = items_.find_or_add(points_.key(head, relevance, machine_));
  // The same plans go on from each arrival, so a dearer one is in no best plan. Equal ones are kept for ChartWalk.
  const bool improves = added || (!item->closed && better(spent, item->spent));
  if (!improves && (spent != item->spent || aim_ == Aim::AnyPlan)) return;

  ChartEdge* kept = arena_.make(edge);
  kept->last = copy_chain(edge.last, nullptr, arena_);
  kept->to = item;
  kept->next_arrival = improves ? nullptr : item->arrivals;
  item->arrivals = kept;
  if (!improves) return;
  table.item_count += added ? 1 : 0;
  item->spent = spent;
  item->table = &table;
  item->point = &point;
  item->first_arrival = kept;
  enqueue(*item);
  if (&table == &query_ && point.call->is == Call::Is::End) {
    goal_ = item;
    offer_goal();
  }
}

void Chart::enqueue(ChartItem& item) {
  queue_.push({bound_of(*item.table, item.spent, *item.point), queued_count_++, &item});
  std::push_heap(queue_.begin(), queue_.end(), kComesLater);
}

// First arrivals come from Items that were closed earlier, so following them back ends.
[[gnu::cold]] void Chart::offer_goal() {
  if (!better(goal_->spent, job_.best.score)) return;
  edges_.clear();
  for (const ChartItem* item = goal_; item->first_arrival != nullptr || !callers_.empty(); --machine_.fuel) {
    const ChartEdge* edge = item->first_arrival;
    if (edge == nullptr) {
      item = callers_.pop();
      continue;
    }
    edges_.push(edge);
    if (edge->answer != nullptr) callers_.push(edge->from);
    item = edge->answer != nullptr ? edge->answer : edge->from;
  }
  std::ranges::reverse(edges_);
  job_.best.take(solution_from(edges_.span()), goal_->spent, false);
}

[[gnu::cold]] bool Chart::walk_on() {
  --machine_.fuel;
  const ChartWalk::Result result = walk_->step();
  if (result == ChartWalk::Result::Arrived) job_.best.take(solution_from(walk_->edges()), goal_->spent, true);
  return result != ChartWalk::Result::Going;
}

[[gnu::cold]] const Solution* Chart::solution_from(std::span<const ChartEdge* const> edges) {
  Solution* solution = arena_.make(Solution());
  for (const ChartEdge* edge : edges) solution->last = copy_chain(edge->last, solution->last, arena_);
  return solution;
}

}  // namespace dandori::detail
