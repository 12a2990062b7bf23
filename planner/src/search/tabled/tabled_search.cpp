#include "search/tabled/tabled_search.hpp"

namespace dandori::detail {

// Equal bounds take their turns in order, so an endless run of free alternatives starves none of its equals. Saturated
// ones only seem equal, and within a TabledCall the one that has spent less still has to come first. Its bound there
// may be saturated too.
struct TabledSearch::ComesLater {
  const List<InnerBound>& inner_bounds;

  bool operator()(const Queued& a, const Queued& b) const {
    if (a.bound != b.bound) return better(b.bound, a.bound);
    if (is_saturated(a.bound) && inner_bounds[a.serial] != inner_bounds[b.serial]) [[unlikely]]
      return inner_bounds[b.serial] < inner_bounds[a.serial];
    return a.serial > b.serial;
  }
};

TabledSearch::TabledSearch(SearchContext& context, Aim aim)
    : context_(context),
      arena_(*context.arena),
      aim_(aim),
      machine_(*context.snapshot.domain, context.snapshot, context.answers, context, arena_),
      continuations_(context.continuations(machine_)),
      tables_(arena_),
      items_(arena_),
      champions_(continuations_, arena_),
      queue_(arena_),
      inner_bounds_(arena_),
      edges_(arena_),
      callers_(arena_) {
  machine_.reset();
  machine_.preference_state =
      arena_.copy(std::span(context.first_preference_state, context.preferences->state_words())).data();
  query_.start = &query_start_;
  query_.answer_count = 1;
  query_start_.table = &query_;
}

bool TabledSearch::run() {
  if (!std::exchange(has_begun_, true))
    go_on({&query_start_}, continuations_.at(*context_.root, context_.root_arguments, nullptr), context_.first_score);
  // A goal counts even if it took the last of the fuel, since a TabledSearch for any plan gets no turn once there is
  // one.
  while (aim_ != Aim::AnyPlan || goal_ == nullptr) {
    if (machine_.fuel <= 0) return false;
    if (partner_ != nullptr) {
      TabledItem& partner = *std::exchange(partner_, partner_->next);
      item_->continuation->call->tabled ? resume(*item_, partner) : resume(partner, *item_);
    } else if (!alternatives_.empty()) {
      next_alternative();
    } else if (walk_ != nullptr) {
      if (walk_on()) return true;
    } else if (!take_next()) {
      if (goal_ == nullptr || takes_any_tie()) return true;
      walk_ = arena_.make(TieBreaker(*goal_, arena_));
    } else if (!context_.has_room_to_remember()) {
      is_out_of_room_ = true;
      return false;
    }
  }
  return true;
}

// A bound never falls along an edge, and so an item is taken with the least that it can spend, and a TabledCall is made
// by the caller with the least outside. False when nothing is left that could matter.
bool TabledSearch::take_next() {
  --machine_.fuel;
  const Incumbent& best = context_.best;
  if (aim_ == Aim::BestPlan) has_proven_score_ |= queue_.empty() || !better(queue_[0].bound, best.score);
  if (queue_.empty() || (has_proven_score_ && (takes_any_tie() || better(best.score, queue_[0].bound)))) return false;
  least_left_ = queue_[0].bound;
  std::pop_heap(queue_.begin(), queue_.end(), ComesLater{inner_bounds_});
  item_ = queue_.pop().item;
  if (std::exchange(item_->closed, true) || item_ == goal_) return true;

  const Call& call = *item_->continuation->call;
  if (call.is == Call::Is::End) {
    item_->next = std::exchange(item_->table->answers, item_);
    ++item_->table->answer_count;
    partner_ = item_->table->waiters;
    return true;
  }
  continuations_.load(item_->state(), machine_);
  if (is_dominated(*item_->table, *item_->continuation, item_->spent)) return true;
  machine_.stack.clear();
  machine_.trail = nullptr;
  if (call.tabled) {
    begin_call(*item_);
  } else {
    alternatives_ = context_.alternatives_of(*call.task);
  }
  return true;
}

// A TabledCall knows nothing of its callers' bounds but the least outside, so no caller's bound prunes what another
// needs.
void TabledSearch::begin_call(TabledItem& waiter) {
  const Call& call = *waiter.continuation->call;
  Continuation& start = *continuations_.at(*call.task->alone, waiter.continuation->arguments(),
                                           continuations_.unknown_rest(context_.root->rest.relevant));
  const auto [table, added] =
      tables_.find_or_add(continuations_.key({&start.id, 1}, continuations_.relevance(start, machine_), machine_));
  if (added) {
    table->id = tables_.size();
    table->outside = waiter.table->outside + waiter.spent + continuations_.after(*waiter.continuation)->least;
    const Word head[] = {table->id, start.id};
    TabledItem& item =
        *items_.find_or_add(continuations_.key(head, continuations_.relevance(start, machine_), machine_)).entry;
    item.spent = {0, 0, context_.first_score.cost};
    item.table = table;
    item.continuation = &start;
    table->start = &item;
    table->item_count = 1;
    enqueue(item);
  }
  waiter.next = std::exchange(table->waiters, &waiter);
  partner_ = table->answers;
}

void TabledSearch::next_alternative() {
  const AlternativeCode& alternative = alternatives_.front();
  copy_words(item_->continuation->arguments(), item_->continuation->call->argument_count, machine_.arguments);
  if (join_ == nullptr) {
    --machine_.fuel;
    const bool applies = machine_.passes(alternative.guard);
    if (!applies || alternative.picks.empty()) {
      alternatives_ = alternatives_.subspan(1);
      if (applies) try_method(alternative);
      return;
    }
    join_ = Join::begin(alternative, machine_);
  }
  const Join::Result result = join_->next(machine_);
  if (result == Join::Result::Found) try_method(alternative);
  if (result != Join::Result::Exhausted) return;
  join_ = nullptr;
  alternatives_ = alternatives_.subspan(1);
}

void TabledSearch::record(const AlternativeCode& alternative, TabledEdge& edge) {
  edge.last = push_record(alternative, machine_.locals, edge.last, machine_.stack);
}

void TabledSearch::try_method(const AlternativeCode& alternative) {
  std::byte* const top = machine_.stack.top();
  TabledEdge edge{.from = item_, .rank = rank_++};
  record(alternative, edge);
  Word* arguments = words_after(machine_.stack.push<std::uint64_t>(alternative.arguments.size()));
  if (Score spent = item_->spent; context_.start_method(alternative, arguments, machine_, spent)) {
    go_on(edge, continuations_.at(*alternative.body, arguments, continuations_.after(*item_->continuation)), spent);
  }
  machine_.undo_to(nullptr);
  machine_.stack.pop_to(top);
}

void TabledSearch::resume(TabledItem& waiter, TabledItem& answer) {
  DANDORI_ASSERT(waiter.continuation->call->tabled && answer.continuation->call->is == Call::Is::End);
  continuations_.load(answer.state(), machine_);
  machine_.stack.clear();
  machine_.trail = nullptr;
  go_on({.from = &waiter, .answer = &answer}, continuations_.after(*waiter.continuation), waiter.spent + answer.spent);
}

void TabledSearch::go_on(TabledEdge edge, Continuation* continuation, Score spent) {
  for (;; continuation = continuations_.after(*continuation)) {
    machine_.spend(1);
    const Call& call = *continuation->call;
    if (call.is == Call::Is::Compound || call.is == Call::Is::End) return arrive(edge, *continuation, spent);
    copy_words(continuation->arguments(), call.argument_count, machine_.arguments);
    if (call.is == Call::Is::Finish) {
      if (!context_.preferences->see_finish(*call.alternative, machine_, spent)) return;
    } else {
      if (!machine_.passes(call.alternative->guard) || !context_.take_step(*call.alternative, machine_, spent)) return;
      record(*call.alternative, edge);
    }
  }
}

Score TabledSearch::bound_of(const TabledCall& table, const Score& spent, const Continuation& continuation) const {
  return aim_ == Aim::AnyPlan ? Score() : table.outside + spent + continuation.least;
}

// At the query's End nothing is relevant any more, so that settles every preference, and all plans meet in one item.
void TabledSearch::arrive(const TabledEdge& edge, Continuation& continuation, Score spent) {
  constexpr std::int64_t kWorkOfAnItem = 2;
  machine_.fuel -= kWorkOfAnItem;
  TabledCall& table = *edge.from->table;
  const RelevantState& relevance = continuations_.relevance(continuation, machine_);
  if (!context_.preferences->settle(relevance.unaffected, machine_, spent)) return;
  // No plan through here beats the bound. One that only ties is kept, since it may come first in order.
  if (better(context_.best.score, bound_of(table, spent, continuation))) return;
  if (is_dominated(table, continuation, spent)) return;
  const Word head[] = {table.id, continuation.id};
  const auto [item, added] = items_.find_or_add(continuations_.key(head, relevance, machine_));
  // The same plans go on from each arrival, so a dearer one is in no best plan. Equal ones are kept for TieBreaker.
  DANDORI_ASSERT(aim_ == Aim::AnyPlan || !item->closed || !better(spent, item->spent));
  const bool improves = added || (!item->closed && better(spent, item->spent));
  if (!improves && (spent != item->spent || aim_ == Aim::AnyPlan)) return;

  TabledEdge* kept = arena_.make(edge);
  kept->last = copy_chain(edge.last, nullptr, arena_);
  kept->to = item;
  kept->next_arrival = improves ? nullptr : item->arrivals;
  item->arrivals = kept;
  if (!improves) return;
  table.item_count += added ? 1 : 0;
  item->spent = spent;
  item->table = &table;
  item->continuation = &continuation;
  item->first_arrival = kept;
  enqueue(*item);
  if (&table == &query_ && continuation.call->is == Call::Is::End) {
    goal_ = item;
    offer_goal();
  }
}

inline bool TabledSearch::is_dominated(const TabledCall& table, const Continuation& continuation, const Score& spent) {
  if (continuation.relevance->compared == 0 || aim_ == Aim::AnyPlan) return false;
  const Word head[] = {table.id, continuation.id};
  return champions_.dominate(head, *continuation.relevance, spent, machine_);
}

void TabledSearch::enqueue(TabledItem& item) {
  const Score bound = bound_of(*item.table, item.spent, *item.continuation);
  queue_.push({bound, is_saturated(bound) ? inner_bounds_.size() : queued_count_++, &item});
  if (is_saturated(bound)) {
    const Score inner = item.spent + item.continuation->least;
    inner_bounds_.push({inner, is_saturated(inner) ? item.spent : Score()});
  }
  std::push_heap(queue_.begin(), queue_.end(), ComesLater{inner_bounds_});
}

// First arrivals come from items that were closed earlier, so following them back ends.
void TabledSearch::offer_goal() {
  const Incumbent& best = context_.best;
  if (!better(goal_->spent, best.is_heuristic ? best.cutoff : best.score)) return;
  edges_.clear();
  for (const TabledItem* item = goal_; item->first_arrival != nullptr || !callers_.empty(); --machine_.fuel) {
    const TabledEdge* edge = item->first_arrival;
    if (edge == nullptr) {
      item = callers_.pop();
      continue;
    }
    edges_.push(edge);
    if (edge->answer != nullptr) callers_.push(edge->from);
    item = edge->answer != nullptr ? edge->answer : edge->from;
  }
  std::ranges::reverse(edges_);
  context_.best.take(solution_from(edges_.span()), goal_->spent, false);
}

bool TabledSearch::walk_on() {
  --machine_.fuel;
  const TieBreaker::Result result = walk_->step();
  if (result == TieBreaker::Result::Arrived) context_.best.take(solution_from(walk_->edges()), goal_->spent, true);
  return result != TieBreaker::Result::Going;
}

const Solution* TabledSearch::solution_from(std::span<const TabledEdge* const> edges) {
  Solution* solution = arena_.make(Solution());
  for (const TabledEdge* edge : edges) solution->last = copy_chain(edge->last, solution->last, arena_);
  return solution;
}

}  // namespace dandori::detail
