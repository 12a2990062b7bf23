#include "search/search.hpp"

#include "search/branch_and_bound/branch_and_bound.hpp"
#include "search/heuristics/heuristics.hpp"
#include "search/satisficing/portfolio.hpp"
#include "search/tabled/tabled_search.hpp"

namespace dandori::detail {

namespace {

struct RecordSink {
  Stack& stack;
  const Record* last = nullptr;

  void method(const AlternativeCode& alternative, const Word* bindings) {
    last = push_record(alternative, bindings, last, stack);
  }
  bool step(const ScriptOp& op) {
    last = new (stack.push<Record>()) Record{last, op.alternative};
    return true;
  }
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
  const std::uint64_t limit = work_ + std::min(work, work_limit_ - std::min(work_, work_limit_));
  if (!escape_.attempt([&] { run_until(limit); })) end_by_escape();
  if (work_ >= work_limit_) mode_ = Mode::Ended;
  if (mode_ != Mode::Ended) hold_if_put_off();
  return mode_ == Mode::Ended;
}

void Search::run_until(std::uint64_t limit) {
  while (work_ < limit && mode_ != Mode::Ended) {
    if (mode_ == Mode::FirstPlan) {
      search_first_plan();
    } else if (mode_ == Mode::Preferences) {
      gather_preferences(limit);
    } else if (mode_ == Mode::Portfolio) {
      run_portfolio(limit);
    } else if (mode_ == Mode::Heuristics) {
      run_heuristics(limit);
    } else if (work_ >= std::min(turn_end_, heuristics_due_) || engine_ != Engine::BranchAndBound || chasing_since_) {
      take_turn(limit);
    } else {
      run_depth_first(limit);
    }
  }
}

// Being short, it is done in one piece whatever the slice.
void Search::search_first_plan() {
  machine_.reset();
  RecordSink sink{machine_.stack};
  FirstPlanResult result = FirstPlanResult::GaveUp;
  spend(machine_, std::min(work_limit_, static_cast<std::uint64_t>(context_.tuning.first_plan_work)), [&] {
    copy_words(context_.root_arguments, context_.root->argument_count, machine_.arguments);
    result = FirstPlanSearch<RecordSink, false>::run(*context_.root->task, machine_, sink);
    return true;
  });
  if (result == FirstPlanResult::GaveUp) return begin_gathering_preferences();
  if (result == FirstPlanResult::Found) context_.best = {arena_.make(Solution{sink.last})};
  is_proven_ = true;
  mode_ = Mode::Ended;
}

void Search::begin_gathering_preferences() {
  mode_ = Mode::Preferences;
  was_first_plan_search_ = false;
  context_.best = {};
  context_.made_continuations = nullptr;
  context_.first_preference_state = nullptr;
  tabled_for_best_ = tabled_for_any_ = nullptr;
  branch_and_bound_ = nullptr;
  heuristics_ = nullptr;
  chasing_since_.reset();
  chase_work_ = 0;
  machine_.reset();
  // For copying the state and the History.
  constexpr std::uint32_t kWordsPerUnit = 256;
  work_ += (machine_.map().state_words() + (tracking_.history == nullptr ? 0 : domain_->program.history_words)) /
           kWordsPerUnit;
  // A part that starts out saturated makes no difference between plans.
  context_.first_score = {0, first_ ? kMostPoints : 0, ignores_cost_ ? kMostPoints : 0};
  context_.preferences =
      new (arena_.uninitialized<PreferenceTracker>(1)) PreferenceTracker(*domain_, tracking_, arena_);
}

void Search::gather_preferences(std::uint64_t limit) {
  using Result = PreferenceTracker::Result;
  const Result result =
      spend(machine_, limit, [&] { return context_.preferences->begin(machine_, context_.first_score); });
  if (result == Result::Broken) conclude();
  if (result == Result::Ready) begin_portfolio();
}

void Search::begin_portfolio() {
  if (!Portfolio::suits(*domain_) || ignores_cost_) return begin_optimizing();
  mode_ = Mode::Portfolio;
  hold_if_put_off();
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
  branch_and_bound_ = new (arena_.uninitialized<BranchAndBound>(1)) BranchAndBound(context_, machine_, first_);
  engine_ = Engine::BranchAndBound;
  turn_end_ = std::numeric_limits<std::uint64_t>::max();
  const bool wants_heuristics = !first_ && !leaves_out_score_ && !domain_->program.is_problem();
  heuristics_due_ = wants_heuristics ? work_ + context_.tuning.heuristics_after / 2 : kNoWorkLimit;
  share_done_ = -1;
  if (!traits_.recursive) return;
  turn_end_ = work_ + static_cast<std::uint64_t>(context_.tuning.tabled_after);
}

void Search::run_depth_first(std::uint64_t limit) {
  if (spend(machine_, std::min({limit, turn_end_, heuristics_due_}), [&] { return branch_and_bound_->run(); }))
    conclude();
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

// By its Watchdog, or for lack of room.
void Search::end_by_escape() {
  context_.answers.abandon_questions();
  mode_ = Mode::Ended;
  const Machine* const spender = std::exchange(spender_, nullptr);
  if (context_.watchdog.stopped_at() != 0) {
    work_ = context_.watchdog.stopped_at();
    // The heuristics may have been at work.
    arena_.fail_through(&escape_);
    arena_.end_at(capacity_);
    return;
  }
  if (spender != nullptr) work_ = context_.watchdog.work_at_no_fuel - static_cast<std::uint64_t>(spender->fuel);
  const Score& score = context_.best.score;
  is_proven_ = chasing_since_.has_value() && (first_ || (score.penalty != kMostPoints && score.cost != kMostPoints));
  out_of_room_ = !is_proven_;
}

Status Search::status() const {
  if (mode_ == Mode::Idle) return refusal_;
  if (solution() == nullptr) return is_proven_ ? Status::NoPlan : Status::Limit;
  return is_proven_ && !(first_ && leaves_out_score_) ? Status::Optimal : Status::Feasible;
}

bool Search::proves_best(const Score& score) const {
  return first_ && (was_first_plan_search_ || context_.best.in_order) && score == context_.root->rest.least;
}

// By the bounds that are quick to look up.
Score Search::least_possible() const {
  Score least = context_.first_score + context_.root->rest.least;
  if (heuristics_ != nullptr) least = worst_of(least, heuristics_->least_possible());
  return tabled_for_best_ == nullptr ? least : worst_of(least, tabled_for_best_->least_left());
}

Score Search::lower_bound() const {
  if (solved_at_once_ || work_ == 0) return {};
  if (first_ || leaves_out_score_ || was_first_plan_search_ || branch_and_bound_ == nullptr)
    return context_.root->rest.least;
  if (is_proven_) return solution() == nullptr ? context_.root->rest.least : context_.best.score;
  return best_of(context_.best.score, worst_of(least_possible(), branch_and_bound_->least_left()));
}

Progress Search::progress() const {
  if (solved_at_once_)
    return {static_cast<std::uint64_t>(context_.tuning.first_plan_work - machine_.fuel), arena_.used(), false, Score()};
  const std::size_t unused = mode_ == Mode::Portfolio ? portfolio_->unused_memory() : 0;
  const std::size_t borrowed = heuristics_ == nullptr ? 0 : heuristics_->memory_in_use();
  return {work_, arena_.used() - unused + borrowed, out_of_room_, solution() == nullptr ? std::nullopt : score()};
}

}  // namespace dandori::detail
