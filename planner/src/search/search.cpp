#include "search/search.hpp"

namespace dandori::detail {

namespace {

struct RecordSink {
  Stack& stack;
  const Record* last = nullptr;

  void method(const WayCode& way, const Word* bindings) { last = push_record(way, bindings, last, stack); }
  bool step(const Cue& cue) { return step(*cue.way, nullptr); }
  bool step(const WayCode& way, const Word* arguments) {
    method(way, arguments);
    return true;
  }
  const Record* mark() const { return last; }
  void rewind(const Record* mark) { last = mark; }
};

}  // namespace

bool Search::advance(std::uint64_t work) {
  if (stage_ == Stage::Idle || stage_ == Stage::Ended) return true;
  const std::uint64_t limit = work_ + std::min(work, work_limit_ - work_);
  if (!escape_.attempt([&] { run_until(limit); })) run_out_of_room();
  if (work_ >= work_limit_) stage_ = Stage::Ended;
  return stage_ == Stage::Ended;
}

// An engine pauses at the first of its own check points where the work has reached the limit, and pausing costs
// nothing. All decisions are taken by the work count, so slicing cannot change them.
template <class Run>
auto Search::spend(Machine& machine, std::uint64_t limit, Run&& run) {
  const auto fuel = static_cast<std::int64_t>(std::min<std::uint64_t>(limit - work_, std::uint64_t{1} << 20));
  machine.fuel = fuel;
  const auto ended = run();
  work_ += static_cast<std::uint64_t>(fuel - machine.fuel);
  return ended;
}

void Search::run_until(std::uint64_t limit) {
  while (work_ < limit && stage_ != Stage::Ended) {
    if (stage_ == Stage::Plain) {
      sprint();
    } else if (stage_ == Stage::Gathering) {
      if (spend(machine_, limit, [&] { return job_.judge->gather(machine_); })) begin_scouting();
    } else if (stage_ == Stage::Scouting) {
      scout(limit);
    } else {
      take_turn(limit);
    }
  }
}

// Being short, it is done in one piece whatever the slice.
[[gnu::cold]] void Search::sprint() {
  machine_.reset();
  RecordSink sink{machine_.stack};
  Sprinted result = Sprinted::GaveUp;
  spend(machine_, std::min(work_limit_, static_cast<std::uint64_t>(job_.tuning.plain_work)), [&] {
    copy_words(job_.root_arguments, job_.root->argument_count, machine_.locals);
    result = Sprint<RecordSink, false>::run(*job_.root->task, machine_, sink);
    return true;
  });
  if (result == Sprinted::GaveUp) return begin_gathering();
  if (result == Sprinted::Found) job_.best.solution = arena_.make(Solution{sink.last});
  is_proven_ = true;
  stage_ = Stage::Ended;
}

void Search::begin_gathering() {
  stage_ = Stage::Gathering;
  stage_was_plain_ = false;
  job_.best = {};
  job_.made_points = nullptr;
  best_chart_ = any_chart_ = nullptr;
  chasing_since_.reset();
  chase_work_ = 0;
  machine_.reset();
  job_.judge = new (arena_.uninitialized<Judge>(1)) Judge(*domain_, judging_, arena_);
}

void Search::begin_scouting() {
  if (!Scouting::suits(*domain_) || ignores_cost_) return begin_weighing();
  stage_ = Stage::Scouting;
  // On Windows, its jmp_buf needs more alignment than an Arena gives.
  std::size_t room = sizeof(Scouting) + alignof(Scouting);
  void* place = arena_.allocate(room);
  scouting_ = new (std::align(alignof(Scouting), sizeof(Scouting), place, room)) Scouting(job_);
}

// Any of a problem's best plans will do, so the one that is found here need only be beaten.
[[gnu::cold]] void Search::scout(std::uint64_t limit) {
  const Scouting::Result result = spend(machine_, limit, [&] { return scouting_->run(machine_.fuel); });
  if (result == Scouting::Result::Going) return;
  if (result == Scouting::Result::Found) job_.best.take(scouting_->solution(), scouting_->score(), !first_);
  if (result == Scouting::Result::NoPlan || (result == Scouting::Result::Found && first_)) return conclude();
  begin_weighing();
}

void Search::begin_weighing() {
  stage_ = Stage::Weighing;
  // A part that starts out saturated makes no difference between plans.
  job_.first_score = {0, first_ ? kMostPoints : 0, ignores_cost_ ? kMostPoints : 0};
  if (!job_.judge->begin(machine_, job_.first_score)) return conclude();
  descent_ = new (arena_.uninitialized<Descent>(1)) Descent(job_, machine_, first_);
  engine_ = Engine::Descent;
  turn_end_ = std::numeric_limits<std::uint64_t>::max();
  if (!traits_.recursive) return;
  job_.first_marks = arena_.copy(std::span(machine_.marks, job_.judge->mark_words())).data();
  turn_end_ = work_ + static_cast<std::uint64_t>(job_.tuning.chart_after);
}

void Search::take_turn(std::uint64_t limit) {
  if (work_ >= turn_end_) next_turn();
  if (gives_up_on_order()) return conclude();
  limit = std::min(limit, turn_end_);
  if (engine_ == Engine::Descent) {
    if (spend(machine_, limit, [&] { return descent_->run(); })) conclude();
    return;
  }
  const bool for_best = engine_ == Engine::BestChart;
  Chart*& chart = for_best ? best_chart_ : any_chart_;
  if (chart == nullptr) {
    chart = new (arena_.uninitialized<Chart>(1)) Chart(job_, for_best ? Chart::Aim::BestPlan : Chart::Aim::AnyPlan);
  }
  const bool ended = spend(chart->machine(), limit, [&] { return chart->run(); });
  if (ended && (for_best || job_.best.solution == nullptr)) return conclude();
  if (!chasing_since_ && work_ >= turn_end_ && chart->has_proven_score()) chasing_since_ = work_;
  if (ended && first_) {
    // Depth-first search may still meet its own first plan, whatever that scores.
    job_.best.cutoff = kNever;
    chasing_since_ = work_;
  }
  if (ended || chart->is_out_of_room()) turn_end_ = work_;
}

// Depth-first search is the quickest where it works, and the Chart ends where it does not. Each gets the share that the
// query's shape suggests. A second Chart ignores scores, so that endless free alternatives cannot hide every plan.
[[gnu::cold]] void Search::next_turn() {
  const bool has_room = job_.has_room_to_remember();
  const bool wants_any =
      has_room && job_.best.solution == nullptr &&
      (first_ || (work_ >= job_.tuning.breadth_after && (traits_.weighted || job_.judge->has_soft())));
  if (engine_ == Engine::Descent && has_room && !first_) {
    engine_ = Engine::BestChart;
  } else {
    engine_ = engine_ != Engine::AnyChart && wants_any ? Engine::AnyChart : Engine::Descent;
  }
  std::int64_t shares = 1;
  if (engine_ == Engine::Descent && !traits_.left_recursive && !descent_->has_choices()) shares = 32;
  if (engine_ != Engine::Descent && traits_.left_recursive) shares = 8;
  turn_end_ = work_ + static_cast<std::uint64_t>(
                          shares * (engine_ == Engine::Descent ? job_.tuning.descent_turn : job_.tuning.chart_turn));
  chase_work_ = chasing_since_ ? work_ - *chasing_since_ : 0;
}

// The score is proven, but endless alternatives are as good, so the Chart cannot finish. Depth-first search then either
// meets a best plan or dives for ever, and nothing can tell which. After this long it is taken to be diving.
bool Search::gives_up_on_order() const {
  if (!chasing_since_) return false;
  if (first_) return chase_work_ > job_.tuning.tie_chase / 32;
  return chase_work_ > job_.tuning.tie_chase &&
         (traits_.left_recursive || descent_->depth() > job_.tuning.tie_chase / 2);
}

// If the best score is saturated, so is that of every rival, and what comes after that part has to decide.
void Search::conclude() {
  const Incumbent& best = job_.best;
  const bool penalty_saturated = judging_.soft && best.score.penalty == kMostPoints;
  const bool cost_saturated = !ignores_cost_ && best.score.cost == kMostPoints;
  if (!penalty_saturated && !cost_saturated) {
    is_proven_ = true;
    stage_ = Stage::Ended;
    return;
  }
  // Any of its Records may be on the Stack, which the next search overwrites.
  earlier_solution_ = arena_.make(Solution{copy_chain(flattened(*best.solution, arena_), nullptr, arena_)});
  leaves_out_score_ = true;
  judging_.soft &= !penalty_saturated;
  ignores_cost_ |= cost_saturated;
  begin_gathering();
}

void Search::run_out_of_room() {
  const Score& score = job_.best.score;
  is_proven_ = chasing_since_.has_value() && (first_ || (score.penalty != kMostPoints && score.cost != kMostPoints));
  out_of_room_ = !is_proven_;
  stage_ = Stage::Ended;
}

Status Search::status() const {
  if (stage_ == Stage::Idle) return refusal_;
  if (solution() == nullptr) return is_proven_ ? Status::NoPlan : Status::Limit;
  return is_proven_ && !(first_ && leaves_out_score_) ? Status::Optimal : Status::Feasible;
}

bool Search::proves_best(const Score& score) const {
  return first_ && (stage_was_plain_ || job_.best.in_order) && score == job_.root->rest.least;
}

Progress Search::progress() const {
  if (sprinted_at_once_)
    return {static_cast<std::uint64_t>(job_.tuning.plain_work - machine_.fuel), arena_.used(), false, Score()};
  const std::size_t unused = stage_ == Stage::Scouting ? scouting_->unused_memory() : 0;
  return {work_, arena_.used() - unused, out_of_room_, solution() == nullptr ? std::nullopt : score()};
}

}  // namespace dandori::detail
