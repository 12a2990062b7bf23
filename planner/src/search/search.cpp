#include "search/search.hpp"

namespace dandori::detail {

namespace {

struct RecordSink {
  Stack& stack;
  const Record* last = nullptr;

  void method(const AlternativeCode& alternative, const Word* bindings) {
    last = push_record(alternative, bindings, last, stack);
  }
  bool step(const ScriptOp& op) { return step(*op.alternative, nullptr); }
  bool step(const AlternativeCode& alternative, const Word* arguments) {
    method(alternative, arguments);
    return true;
  }
  const Record* mark() const { return last; }
  void rewind(const Record* mark) { last = mark; }
};

}  // namespace

bool Search::advance(std::uint64_t work) {
  if (mode_ == Mode::Idle || mode_ == Mode::Ended) return true;
  const std::uint64_t limit = work_ + std::min(work, work_limit_ - work_);
  if (!escape_.attempt([&] { run_until(limit); })) run_out_of_room();
  if (work_ >= work_limit_) mode_ = Mode::Ended;
  return mode_ == Mode::Ended;
}

// An engine pauses at the first of its own check points where the work has reached the limit, and pausing costs
// nothing. All decisions are taken by the work count, so slicing cannot change them.
template <class Run>
auto Search::spend(Machine& machine, std::uint64_t limit, Run&& run) {
  DANDORI_ASSERT(limit >= work_);
  const auto fuel = static_cast<std::int64_t>(std::min<std::uint64_t>(limit - work_, std::uint64_t{1} << 20));
  machine.fuel = fuel;
  const auto ended = run();
  work_ += static_cast<std::uint64_t>(fuel - machine.fuel);
  return ended;
}

void Search::run_until(std::uint64_t limit) {
  while (work_ < limit && mode_ != Mode::Ended) {
    if (mode_ == Mode::FirstPlan) {
      search_first_plan();
    } else if (mode_ == Mode::Preferences) {
      if (spend(machine_, limit, [&] { return context_.preferences->gather(machine_); })) begin_portfolio();
    } else if (mode_ == Mode::Portfolio) {
      run_portfolio(limit);
    } else {
      take_turn(limit);
    }
  }
}

// Being short, it is done in one piece whatever the slice.
void Search::search_first_plan() {
  machine_.reset();
  RecordSink sink{machine_.stack};
  FirstPlanResult result = FirstPlanResult::GaveUp;
  spend(machine_, std::min(work_limit_, static_cast<std::uint64_t>(context_.tuning.first_plan_work)), [&] {
    copy_words(context_.root_arguments, context_.root->argument_count, machine_.locals);
    result = FirstPlanSearch<RecordSink, false>::run(*context_.root->task, machine_, sink);
    return true;
  });
  if (result == FirstPlanResult::GaveUp) return begin_gathering_preferences();
  if (result == FirstPlanResult::Found) context_.best.solution = arena_.make(Solution{sink.last});
  is_proven_ = true;
  mode_ = Mode::Ended;
}

void Search::begin_gathering_preferences() {
  mode_ = Mode::Preferences;
  was_first_plan_search_ = false;
  context_.best = {};
  context_.made_continuations = nullptr;
  tabled_for_best_ = tabled_for_any_ = nullptr;
  chasing_since_.reset();
  chase_work_ = 0;
  machine_.reset();
  context_.preferences =
      new (arena_.uninitialized<PreferenceTracker>(1)) PreferenceTracker(*domain_, tracking_, arena_);
}

void Search::begin_portfolio() {
  if (!Portfolio::suits(*domain_) || ignores_cost_) return begin_optimizing();
  mode_ = Mode::Portfolio;
  // On Windows, its jmp_buf needs more alignment than an Arena gives.
  std::size_t room = sizeof(Portfolio) + alignof(Portfolio);
  void* place = arena_.allocate(room);
  portfolio_ = new (std::align(alignof(Portfolio), sizeof(Portfolio), place, room)) Portfolio(context_);
}

// Any of a problem's best plans will do, so the one that is found here need only be beaten.
void Search::run_portfolio(std::uint64_t limit) {
  const Portfolio::Result result = spend(machine_, limit, [&] { return portfolio_->run(machine_.fuel); });
  if (result == Portfolio::Result::Going) return;
  if (result == Portfolio::Result::Found) context_.best.take(portfolio_->solution(), portfolio_->score(), !first_);
  if (result == Portfolio::Result::NoPlan || (result == Portfolio::Result::Found && first_)) return conclude();
  begin_optimizing();
}

void Search::begin_optimizing() {
  mode_ = Mode::Optimizing;
  // A part that starts out saturated makes no difference between plans.
  context_.first_score = {0, first_ ? kMostPoints : 0, ignores_cost_ ? kMostPoints : 0};
  if (!context_.preferences->begin(machine_, context_.first_score)) return conclude();
  branch_and_bound_ = new (arena_.uninitialized<BranchAndBound>(1)) BranchAndBound(context_, machine_, first_);
  engine_ = Engine::BranchAndBound;
  turn_end_ = std::numeric_limits<std::uint64_t>::max();
  if (!traits_.recursive) return;
  context_.first_preference_state =
      arena_.copy(std::span(machine_.preference_state, context_.preferences->state_words())).data();
  turn_end_ = work_ + static_cast<std::uint64_t>(context_.tuning.tabled_after);
}

void Search::take_turn(std::uint64_t limit) {
  if (work_ >= turn_end_) next_turn();
  if (gives_up_on_order()) return conclude();
  limit = std::min(limit, turn_end_);
  if (engine_ == Engine::BranchAndBound) {
    if (spend(machine_, limit, [&] { return branch_and_bound_->run(); })) conclude();
    return;
  }
  const bool for_best = engine_ == Engine::TabledForBest;
  TabledSearch*& tabled = for_best ? tabled_for_best_ : tabled_for_any_;
  if (tabled == nullptr) {
    tabled = new (arena_.uninitialized<TabledSearch>(1))
        TabledSearch(context_, for_best ? TabledSearch::Aim::BestPlan : TabledSearch::Aim::AnyPlan);
  }
  const bool ended = spend(tabled->machine(), limit, [&] { return tabled->run(); });
  if (ended && (for_best || context_.best.solution == nullptr)) return conclude();
  if (!chasing_since_ && work_ >= turn_end_ && tabled->has_proven_score()) chasing_since_ = work_;
  if (ended && first_) {
    // Depth-first search may still meet its own first plan, whatever that scores.
    context_.best.cutoff = kNever;
    chasing_since_ = work_;
  }
  if (ended || tabled->is_out_of_room()) turn_end_ = work_;
}

// Depth-first search is the quickest where it works, and the TabledSearch ends where it does not. Each gets the share
// that the query's shape suggests. A second TabledSearch ignores scores, so that endless free alternatives cannot hide
// every plan.
void Search::next_turn() {
  const bool has_room = context_.has_room_to_remember();
  const bool wants_any =
      has_room && context_.best.solution == nullptr &&
      (first_ || (work_ >= context_.tuning.breadth_after && (traits_.weighted || context_.preferences->has_soft())));
  if (engine_ == Engine::BranchAndBound && has_room && !first_) {
    engine_ = Engine::TabledForBest;
  } else {
    engine_ = engine_ != Engine::TabledForAny && wants_any ? Engine::TabledForAny : Engine::BranchAndBound;
  }
  std::int64_t shares = 1;
  if (engine_ == Engine::BranchAndBound && !traits_.left_recursive && !branch_and_bound_->has_choices()) shares = 32;
  if (engine_ != Engine::BranchAndBound && traits_.left_recursive) shares = 8;
  turn_end_ =
      work_ + static_cast<std::uint64_t>(shares * (engine_ == Engine::BranchAndBound ? context_.tuning.depth_first_turn
                                                                                     : context_.tuning.tabled_turn));
  chase_work_ = chasing_since_ ? work_ - *chasing_since_ : 0;
}

// The score is proven, but endless alternatives are as good, so the TabledSearch cannot finish. Depth-first search then
// either meets a best plan or dives for ever, and nothing can tell which. After this long it is taken to be diving.
bool Search::gives_up_on_order() const {
  if (!chasing_since_) return false;
  if (first_) return chase_work_ > context_.tuning.tie_chase / 32;
  return chase_work_ > context_.tuning.tie_chase &&
         (traits_.left_recursive || branch_and_bound_->depth() > context_.tuning.tie_chase / 2);
}

// If the best score is saturated, so is that of every rival, and what comes after that part has to decide.
void Search::conclude() {
  const Incumbent& best = context_.best;
  const bool penalty_saturated = tracking_.soft && best.score.penalty == kMostPoints;
  const bool cost_saturated = !ignores_cost_ && best.score.cost == kMostPoints;
  if (!penalty_saturated && !cost_saturated) {
    is_proven_ = true;
    mode_ = Mode::Ended;
    return;
  }
  // Any of its Records may be on the Stack, which the next search overwrites.
  DANDORI_ASSERT(best.solution != nullptr);
  earlier_solution_ = arena_.make(Solution{copy_chain(flattened(*best.solution, arena_), nullptr, arena_)});
  leaves_out_score_ = true;
  tracking_.soft &= !penalty_saturated;
  ignores_cost_ |= cost_saturated;
  begin_gathering_preferences();
}

void Search::run_out_of_room() {
  const Score& score = context_.best.score;
  is_proven_ = chasing_since_.has_value() && (first_ || (score.penalty != kMostPoints && score.cost != kMostPoints));
  out_of_room_ = !is_proven_;
  mode_ = Mode::Ended;
}

Status Search::status() const {
  if (mode_ == Mode::Idle) return refusal_;
  if (solution() == nullptr) return is_proven_ ? Status::NoPlan : Status::Limit;
  return is_proven_ && !(first_ && leaves_out_score_) ? Status::Optimal : Status::Feasible;
}

bool Search::proves_best(const Score& score) const {
  return first_ && (was_first_plan_search_ || context_.best.in_order) && score == context_.root->rest.least;
}

Progress Search::progress() const {
  if (solved_at_once_)
    return {static_cast<std::uint64_t>(context_.tuning.first_plan_work - machine_.fuel), arena_.used(), false, Score()};
  const std::size_t unused = mode_ == Mode::Portfolio ? portfolio_->unused_memory() : 0;
  return {work_, arena_.used() - unused, out_of_room_, solution() == nullptr ? std::nullopt : score()};
}

}  // namespace dandori::detail
