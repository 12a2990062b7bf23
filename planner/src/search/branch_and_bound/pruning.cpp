// How depth-first search cuts branches, what it remembers of them, and how it keeps a plan.
#include "search/branch_and_bound/banked_score.hpp"
#include "search/branch_and_bound/branch_and_bound.hpp"
#include "search/branch_and_bound/write_count_bound.hpp"

namespace dandori::detail {

bool BranchAndBound::open_choice(std::span<const AlternativeCode> alternatives) {
  const Score least = call_->rest.least + frame_->least;
  Score bound = spent_ + least;
  if (!is_promising(bound)) return false;
  Memo* memo = nullptr;
  std::int64_t banked = 0;
  if (++choices_opened_ > context_.tuning.memo_after && context_.has_room_to_remember()) {
    memo = consult_memo(banked);
    if (memo == nullptr) return false;
  }
  const StepCountBound& step_count_bound = context_.preferences->step_count_bound();
  const Shortfall shortfall = step_count_bound.count(add_steps(call_->rest.most_steps, frame_->most_steps), machine_);
  Score around = spent_ + call_[1].rest.least + frame_->least;
  if (memo != nullptr || shortfall.unachievable != 0) {
    std::int64_t sure = shortfall.unachievable;
    if (const DomainCode& code = context_.snapshot.domain->code; memo != nullptr && !code.cellwise_goals.empty())
      sure = add_points(sure, unreachable_penalty(*frame_->latest, code, *context_.preferences, machine_, charges_));
    Score to_go = least;
    add_penalty(to_go, sure);
    if (step_count_bound.rules_out(shortfall)) to_go = kNever;
    if (memo != nullptr) to_go = memo->least_to_go = worst_of(memo->least_to_go, to_go);
    bound = spent_ + to_go;
    add_penalty(bound, banked);
    if (!is_promising(bound)) return false;
    add_penalty(around, add_points(sure, banked));
  }

  void* place = machine_.stack.push<Choice>();
  choice_ = new (place) Choice{choice_,
                               call_,
                               frame_,
                               alternatives.data(),
                               alternatives.data() + alternatives.size(),
                               nullptr,
                               machine_.trail,
                               last_,
                               machine_.stack.top(),
                               spent_,
                               around,
                               shortfall,
                               bound,
                               floor_,
                               frame_->latest,
                               memo,
                               banked,
                               context_.best.solution,
                               length_};
  floor_ = kNever;
  return true;
}

// Only of a method that would end the plan, since its body is then all that is left. Its start triggers no preference.
bool BranchAndBound::is_hopeless(const AlternativeCode& method) {
  const Call& next = call_->is_last ? *frame_->return_call : call_[1];
  if (next.is != Call::Is::End || spent_.fallback + method.least.fallback < context_.best.cutoff.fallback) return false;
  const std::int64_t penalty = context_.preferences->least_penalty(method.body->rest, machine_);
  return !is_promising(spent_ + Score{method.least.fallback, penalty, method.least.cost});
}

// Null if the branch is dealt with.
Memo* BranchAndBound::consult_memo(std::int64_t& banked) {
  Continuations& continuations = context_.continuations(machine_);
  const Continuation& continuation = *present_continuation(continuations);
  if (!context_.preferences->settle(continuations.relevance(continuation, machine_).unaffected, machine_, spent_))
    return nullptr;
  const DomainCode& code = context_.snapshot.domain->code;
  const auto sure =
      code.banked_goals.empty() ? std::nullopt : banked_penalty(continuation, code, *context_.preferences, machine_);
  Score spent = spent_;
  add_penalty(spent, banked = sure.value_or(0));
  Score bound;
  Memo* memo = memos_.find(continuation, machine_, spent, sure.has_value(), bound);
  if (memo != nullptr) bound = spent + memo->least_to_go;
  // Whatever follows from here follows from an earlier visit too, no worse and sooner. This also ends cycles.
  if (memo == nullptr || !better(bound, context_.best.cutoff) || !better(spent, memo->least_spent)) {
    floor_ = best_of(floor_, bound);
    return nullptr;
  }
  if (memo->best != nullptr) {
    keep_plan(bound, memo);
    return nullptr;
  }
  memo->least_spent = spent;
  return memo;
}

Continuation* BranchAndBound::present_continuation(Continuations& continuations) {
  if (Continuation* latest = frame_->latest) {
    if (latest->call == call_) return latest;
    if (latest->call + 1 == call_) return frame_->latest = continuations.after(*latest);
  }
  const auto continuation_of = [&](const Call& call, const Frame& frame) {
    return continuations.at(call, words_after(&frame) + call.first_argument, frame.continuation);
  };
  for (Frame* frame = frame_; frame->continuation == nullptr && frame->return_call != nullptr;
       frame = frame->return_frame) {
    unnamed_frames_.push(frame);
  }
  while (!unnamed_frames_.empty()) {
    Frame* frame = unnamed_frames_.pop();
    frame->continuation = continuation_of(*frame->return_call, *frame->return_frame);
  }
  return frame_->latest = continuation_of(*call_, *frame_);
}

// Every branch below has left its bound or its plan's score in the floor, so the floor bounds them all. If the best
// plan lies below and meets the floor, its rest is the first of the best ways to go on from here.
void BranchAndBound::close_choice(const Choice& choice) {
  DANDORI_ASSERT(&choice == choice_);
  const Incumbent& best = context_.best;
  if (Memo* memo = choice.memo) {
    Score spent = choice.spent;
    add_penalty(spent, choice.banked);
    // A branch that was cut for its fallback levels has not counted what is banked.
    Score to_go = beyond(floor_, spent);
    if (to_go.penalty < 0) to_go = {to_go.fallback};
    memo->least_to_go = worst_of(memo->least_to_go, to_go);
    const bool saturated =
        best.score.penalty == kMostPoints || (best.score.cost == kMostPoints && context_.first_score.cost == 0);
    if (best.solution != choice.best_before && best.in_order && floor_ == best.score && !saturated) {
      memo->best = best.solution;
      memo->position = choice.length;
    }
  }
  floor_ = best_of(choice.outer_floor, floor_);
  choice_ = choice.previous;
}

// True if the search is over. A plan that meets the root's bound ends it: later ones could only tie, and would lose.
bool BranchAndBound::reach_end() {
  if (!context_.preferences->end(machine_, spent_)) return false;
  // A lower bound that is above the score of a real plan could rule the best one out.
  DANDORI_ASSERT(!better(spent_, context_.first_score + context_.root->rest.least));
  DANDORI_ASSERT(choice_ == nullptr || !better(spent_, choice_->bound));
  if (!is_promising(spent_)) return false;
  if (any_plan_ || choice_ == nullptr || !better(context_.first_score + context_.root->rest.least, spent_)) {
    live_solution_ = {last_, length_};
    context_.best.take(&live_solution_, spent_, true);
    return true;
  }
  keep_plan(spent_, nullptr);
  return false;
}

// The first few short plans stay where they are on the Stack, which no Choice then gives back. Otherwise it copies the
// Records that differ from those of the plan that was kept last.
void BranchAndBound::keep_plan(const Score& score, const Memo* rest) {
  DANDORI_ASSERT(kept_intact_ <= kept_length_ && kept_intact_ <= length_);
  constexpr std::uint32_t kRecordsLeftInPlace = 24;
  Arena& arena = *context_.arena;
  if (length_ < kRecordsLeftInPlace - left_in_place_) {
    left_in_place_ += length_ + 1;
    for (Choice* choice = choice_; choice != nullptr; choice = choice->previous) choice->top = machine_.stack.top();
    kept_last_ = last_;
  } else {
    for (; kept_length_ > kept_intact_; --kept_length_) kept_last_ = kept_last_->previous;
    kept_last_ = copy_chain(last_, kept_last_, arena, length_ - kept_length_);
  }
  kept_length_ = kept_intact_ = length_;
  const Solution solution = {kept_last_, length_, rest == nullptr ? 0 : rest->position,
                             rest == nullptr ? nullptr : rest->best};
  context_.best.take(arena.make(solution), score, true);
  floor_ = best_of(floor_, score);
}

}  // namespace dandori::detail
