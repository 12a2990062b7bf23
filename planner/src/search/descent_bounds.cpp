// How depth-first search cuts branches, what it remembers of them, and how it keeps a plan.
#include "search/descent.hpp"

namespace dandori::detail {

// `bound` is no worse than any plan in some branch. One that only ties loses too, since the plan in hand came earlier.
bool Descent::is_promising(const Score& bound) {
  if (better(bound, job_.best.cutoff)) return true;
  floor_ = best_of(floor_, bound);
  return false;
}

bool Descent::open_choice(std::span<const WayCode> ways) {
  const bool remembers = ++choices_opened_ > job_.tuning.memo_after && job_.has_room_to_remember();
  const Score least = call_->rest.least + frame_->least;
  const std::uint32_t steps = add_steps(call_->rest.most_steps, frame_->most_steps);
  Score bound = spent_ + least;
  if (!is_promising(bound)) return false;
  bound = bound + job_.judge->unpayable(steps, machine_);
  Memo* memo = nullptr;
  if (!is_promising(bound) || (remembers && !consult_memo(bound, memo))) return false;

  auto& choice = *machine_.stack.push<WeighedChoice>();
  fill_choice(choice, ways);
  choice.spent = spent_;
  choice.around = spent_ + call_[1].rest.least + frame_->least;
  choice.bound = bound;
  choice.outer_floor = std::exchange(floor_, kNever);
  choice.memo = memo;
  choice.best_before = job_.best.solution;
  choice.length = length_;
  return true;
}

// False if the branch is dealt with. Otherwise it may raise the bound.
bool Descent::consult_memo(Score& bound, Memo*& memo) {
  Points& points = job_.points(machine_);
  const Point& point = *present_point(points);
  const Relevance& relevance = points.relevance(point);
  const Score unsettled = spent_;
  if (!job_.judge->settle(relevance.unaffected, machine_, spent_)) return false;
  if (spent_ != unsettled) {
    bound =
        spent_ + point.least + job_.judge->unpayable(add_steps(call_->rest.most_steps, frame_->most_steps), machine_);
    if (!is_promising(bound)) return false;
  }
  const auto [entry, added] = memos_.find_or_add(points.key({&point.id, 1}, relevance, machine_));
  if (added) {
    entry->least_to_go = beyond(bound, spent_);
  } else {
    bound = worst_of(bound, spent_ + entry->least_to_go);
    if (!is_promising(bound)) return false;
    // Whatever follows from here follows from the earlier visit too, no worse and sooner. This also ends cycles.
    if (!better(spent_, entry->least_spent)) {
      floor_ = best_of(floor_, bound);
      return false;
    }
    if (entry->best != nullptr) {
      entry->least_spent = spent_;
      keep_plan(spent_ + entry->least_to_go, entry);
      return false;
    }
  }
  entry->least_spent = spent_;
  memo = entry;
  return true;
}

Point* Descent::present_point(Points& points) {
  const auto point_of = [&](const Call& call, const Frame& frame) {
    return points.at(call, words_after(&frame) + call.first_argument, frame.point);
  };
  for (Frame* frame = frame_; frame->point == nullptr && frame->return_call != nullptr; frame = frame->return_frame) {
    unnamed_frames_.push(frame);
  }
  while (!unnamed_frames_.empty()) {
    Frame* frame = unnamed_frames_.pop();
    frame->point = point_of(*frame->return_call, *frame->return_frame);
  }
  return point_of(*call_, *frame_);
}

// Every branch below has left its bound or its plan's score in the floor, so the floor bounds them all. If the best
// plan lies below and meets the floor, its rest is the first of the best ways to go on from here.
void Descent::close_choice(const WeighedChoice& choice) {
  const Incumbent& best = job_.best;
  if (Memo* memo = choice.memo) {
    memo->least_to_go = worst_of(memo->least_to_go, beyond(floor_, choice.spent));
    const bool saturated =
        best.score.penalty == kMostPoints || (best.score.cost == kMostPoints && job_.first_score.cost == 0);
    if (best.solution != choice.best_before && best.in_order && floor_ == best.score && !saturated) {
      memo->best = best.solution;
      memo->position = choice.length;
    }
  }
  floor_ = best_of(choice.outer_floor, floor_);
}

// True if the search is over.
bool Descent::reach_end() {
  if (!job_.judge->end(machine_, spent_) || !is_promising(spent_)) return false;
  if (any_plan_ || choice_ == nullptr || !better(job_.first_score + job_.root->rest.least, spent_)) {
    live_solution_ = {last_, length_};
    job_.best.take(&live_solution_, spent_, true);
    return true;
  }
  keep_plan(spent_, nullptr);
  return false;
}

// Copies only the Records that differ from those of the plan that was kept last.
void Descent::keep_plan(const Score& score, const Memo* rest) {
  Arena& arena = *job_.arena;
  for (; kept_length_ > kept_intact_; --kept_length_) kept_last_ = kept_last_->previous;
  kept_last_ = copy_chain(last_, kept_last_, arena, length_ - kept_length_);
  kept_length_ = kept_intact_ = length_;
  const Solution solution = {kept_last_, length_, rest == nullptr ? 0 : rest->position,
                             rest == nullptr ? nullptr : rest->best};
  job_.best.take(arena.make(solution), score, true);
  floor_ = best_of(floor_, score);
}

}  // namespace dandori::detail
