// Whose turn it is in a search that takes a while, and for how long.
#include "search/branch_and_bound/branch_and_bound.hpp"
#include "search/heuristics/heuristics.hpp"

#include "search/search.hpp"
#include "search/tabled/tabled_search.hpp"

namespace dandori::detail {

// For the engines that have Machines of their own. The trail of depth-first search leads back to it.
void Search::recall_first_preference_state() {
  if (context_.first_preference_state != nullptr) return;
  const auto words = arena_.copy(std::span(machine_.preference_state, context_.preferences->state_words()));
  for (const Undo* undo = machine_.trail; undo != nullptr && !words.empty(); undo = undo->previous) {
    if (const std::size_t at = words_between(machine_.preference_state, undo->where); at < words.size())
      words[at] = undo->before;
  }
  context_.first_preference_state = words.data();
}

void Search::take_turn(std::uint64_t limit) {
  hold_if_put_off();
  if (work_ >= heuristics_due_) return begin_heuristic_turn();
  if (work_ >= turn_end_) next_turn();
  if (gives_up_on_order()) return conclude();
  if (engine_ == Engine::BranchAndBound) return run_depth_first(limit);
  limit = std::min({limit, turn_end_, heuristics_due_});
  const bool for_best = engine_ == Engine::TabledForBest;
  TabledSearch*& tabled = for_best ? tabled_for_best_ : tabled_for_any_;
  if (tabled == nullptr) {
    recall_first_preference_state();
    tabled = new (arena_.uninitialized<TabledSearch>(1))
        TabledSearch(context_, for_best ? TabledSearch::Aim::BestPlan : TabledSearch::Aim::AnyPlan);
  }
  const bool ended = spend(tabled->machine(), limit, [&] { return tabled->run(); });
  if (ended && (for_best || context_.best.solution == nullptr)) return conclude();
  // A plan of the heuristics must not cut short the exact search's way to one of its own.
  if (!chasing_since_ && work_ >= turn_end_ && tabled->has_proven_score() && !context_.best.is_heuristic)
    chasing_since_ = work_;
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
  turn_end_ = work_ + static_cast<std::uint64_t>(shares_of(engine_) * (engine_ == Engine::BranchAndBound
                                                                           ? context_.tuning.depth_first_turn
                                                                           : context_.tuning.tabled_turn));
  chase_work_ = chasing_since_ ? work_ - *chasing_since_ : 0;
}

// In a long search, the TabledSearch is the better bet if its bound rises in the part of the score that is at stake.
std::int64_t Search::shares_of(Engine engine) const {
  const bool is_depth_first = engine == Engine::BranchAndBound;
  if (traits_.left_recursive) return is_depth_first ? 1 : 8;
  if (!branch_and_bound_->has_choices()) return is_depth_first ? 32 : 1;
  if (heuristics_ == nullptr || tabled_for_best_ == nullptr || chasing_since_) return 1;
  const Score& bound = tabled_for_best_->least_left();
  const Score first = context_.first_score + context_.root->rest.least;
  const bool is_rising =
      bound.penalty != first.penalty || (bound.cost != first.cost && context_.best.score.penalty <= first.penalty);
  return is_rising != is_depth_first ? 3 : 1;
}

// It looks each time that the work has doubled. Left recursion is the TabledSearch's, which cannot tell.
bool Search::is_exact_search_near_its_end() {
  const double before = std::exchange(share_done_, branch_and_bound_->share_done());
  if (before < 0) return true;
  if (context_.best.solution == nullptr) return false;
  return traits_.left_recursive ? work_ < context_.tuning.proof_horizon / 4
                                : may_finish_soon(share_done_ - before, work_, context_.tuning);
}

void Search::begin_heuristic_turn() {
  if (heuristics_ == nullptr) {
    heuristics_due_ = 2 * work_ + 1;
    if (!branch_and_bound_->has_choices() || is_exact_search_near_its_end() || !context_.has_room_to_remember()) return;
    context_.is_recursive = traits_.recursive;
    recall_first_preference_state();
    heuristics_ = new (arena_.uninitialized<Heuristics>(1)) Heuristics(context_, heuristics_escape_);
  }
  // Once the score is proven, only the exact search can say which plan comes first.
  heuristics_due_ = kNoWorkLimit;
  if (!better(least_possible(), context_.best.score) ||
      (tabled_for_best_ != nullptr && tabled_for_best_->has_proven_score()))
    return;
  heuristics_due_ = heuristics_until_ = work_ + context_.tuning.heuristic_turn;
  if (heuristics_->begin_turn()) mode_ = Mode::Heuristics;
}

// The exact search's own turns go on as if this had not come between.
void Search::run_heuristics(std::uint64_t limit) {
  const std::uint64_t before = work_;
  const bool goes_on =
      spend(machine_, std::min(limit, heuristics_until_), [&] { return heuristics_->run(machine_.fuel); });
  if (turn_end_ != kNoWorkLimit) turn_end_ += work_ - before;
  if (goes_on && work_ < heuristics_until_) return;
  mode_ = Mode::Optimizing;
  heuristics_->end_turn();
  heuristics_due_ = work_ + exact_turn(heuristics_->record(), context_);
}

// The score is proven, but endless alternatives are as good, so the TabledSearch cannot finish. Depth-first search then
// either meets a best plan or dives for ever, and nothing can tell which. After this long it is taken to be diving.
bool Search::gives_up_on_order() const {
  if (!chasing_since_) return false;
  if (first_) return chase_work_ > context_.tuning.tie_chase / 32;
  return chase_work_ > context_.tuning.tie_chase &&
         (traits_.left_recursive || branch_and_bound_->depth() > context_.tuning.tie_chase / 2);
}

}  // namespace dandori::detail
