#include "search/heuristics/local_search.hpp"

namespace dandori::detail {
namespace {

constexpr std::uint32_t kFreshStarts = 2;  // before the Incumbent will do
constexpr std::uint64_t kIdleMovesPerChoice = 20;

// By half or more, in the first part of the score in which they differ.
bool is_far_better(const Score& a, const Score& b) {
  if (a.fallback != b.fallback) return a.fallback < b.fallback;
  return a.penalty != b.penalty ? a.penalty <= b.penalty / 2 : a.cost <= b.cost / 2;
}

}  // namespace

LocalSearch::LocalSearch(SearchContext& context, PlanKeeper& keeper, bool prefers_incumbent, Arena& arena)
    : walker_(context, arena),
      keeper_(keeper),
      dive_(walker_, dice_, arena),
      moves_(dice_, arena),
      plan_(arena),
      bindings_(arena),
      tasks_(arena),
      is_in_plan_(arena.array<bool>(context.snapshot.domain->code.tasks.size())),
      candidate_(arena),
      fresh_starts_(prefers_incumbent ? kFreshStarts : 0),
      fresh_work_(context.tuning.first_dive_work) {}

void LocalSearch::run() {
  while (machine().fuel > 0) {
    if (!is_diving_) {
      begin_dive();
      continue;
    }
    const Dive::Result result = dive_.run();
    is_diving_ = result == Dive::Result::Going;
    if (result == Dive::Result::Arrived) accept();
    if (result == Dive::Result::Failed) shared_ = dive_.length() > first_change_ ? first_change_ : 0;
  }
}

void LocalSearch::begin_dive() {
  machine().fuel -= 3;
  const bool has_incumbent = walker_.context.best.solution != nullptr;
  if (plan_.empty() && (fresh_starts_ < kFreshStarts || !has_incumbent)) return begin_afresh();
  if (has_incumbent && should_take_up_incumbent()) return begin_with_incumbent();
  if (idle_moves_ > kIdleMovesPerChoice * (plan_.size() + 2)) {
    idle_moves_ = 0;
    shakes_left_ = 2 + dice_.below(3);
    if (has_incumbent && dice_.one_in(2)) return begin_with_incumbent();
  }
  begin_move();
}

// It keeps to a plan of its own while that gets better. That of depth-first search may be full of detours, and that of
// the beam may be one that no small change improves.
bool LocalSearch::should_take_up_incumbent() const {
  const Score& best = walker_.context.best.score;
  if (plan_.empty() || merit_.unmet != 0) return true;
  return better(best, known_best_) &&
         (idle_moves_ > kIdleMovesPerChoice * plan_.size() || is_far_better(best, best_ever_.score));
}

void LocalSearch::begin_with_incumbent() {
  known_best_ = walker_.context.best.score;
  list_hints(*walker_.context.best.solution, plan_);
  keep_bindings();
  first_change_ = 0;
  merit_ = {};
  dive_.begin(plan_.span(), 0, plan_.size(), {});
  is_diving_ = true;
}

// As the methods are written and by chance, in turns, and with ever more work.
void LocalSearch::begin_afresh() {
  first_change_ = 0;
  dive_.begin({}, 0, 0, {.work = fresh_work_, .by_chance = fresh_starts_++ % 2 == 1});
  fresh_work_ = std::min(fresh_work_ + fresh_work_ / 2 + 1, Dive::kAnyWork);
  is_diving_ = true;
}

// A Dive repeats nothing before the earlier of its own first change and the last one's. So most moves sweep from the
// end of the plan to its start. The others give each task the same chance, or one choice of a weapon would be lost
// among a hundred steps of a walk.
std::uint32_t LocalSearch::place_of_next_move() {
  const std::uint32_t size = plan_.size();
  if (tasks_.size() < 2 || !dice_.one_in(4))
    return sweep_ = (std::min(sweep_, size) + size - 1 - dice_.below(1 + size / 8)) % size;
  const TaskCode* task = tasks_[dice_.below(tasks_.size())];
  std::uint32_t at = dice_.below(size);
  while (plan_[at].method->task != task) at = (at + 1) % size;
  return at;
}

void LocalSearch::begin_move() {
  const std::uint32_t at = place_of_next_move();
  candidate_.clear();
  candidate_.append(plan_.span());
  machine().fuel -= plan_.size() / 32;
  ++idle_moves_;
  if (!moves_.make(candidate_, at)) return;
  while (at + 1 < candidate_.size() && dice_.one_in(4))
    moves_.make(candidate_, at + 1 + dice_.below(candidate_.size() - at - 1));

  if (dice_.one_in(plan_[at].method->task->in_cycle ? 8 : 4)) moves_.reconsider(candidate_, at);

  // A shake leaves a valid plan valid.
  const Merit worst = shakes_left_ == 0 ? merit_ : merit_.unmet == 0 ? Merit{.unmet = 0} : Merit();
  constexpr std::int64_t kWorkForRepairs = 1000;
  constexpr std::uint32_t kDeadEnds = 6;
  first_change_ = at;
  dive_.begin(candidate_.span(), std::min(shared_, at), at, {worst, 2 * plan_work_ + kWorkForRepairs, kDeadEnds});
  is_diving_ = true;
}

void LocalSearch::accept() {
  const Merit before = std::exchange(merit_, dive_.merit());
  if (merit_ < before) idle_moves_ = 0;
  if (shakes_left_ != 0 && before != Merit()) --shakes_left_;
  if (merit_ < best_ever_) {
    best_ever_ = merit_;
    keeper_.note_progress();
  }
  if (first_change_ == 0) plan_work_ = dive_.work();
  plan_.clear();
  for (std::uint32_t i = 0; i < dive_.length(); ++i) plan_.push(dive_.hint_of(i));
  keep_bindings();
  shared_ = plan_.size();
  list_tasks();
  const Incumbent& best = walker_.context.best;
  if (merit_.unmet != 0 || !better(merit_.score, best.score)) return;
  keeper_.offer(walker_);
  known_best_ = best.score;
}

void LocalSearch::list_tasks() {
  for (const TaskCode* task : tasks_) is_in_plan_[task->index] = false;
  tasks_.clear();
  for (const Hint& hint : plan_) {
    const TaskCode* task = hint.method->task;
    if (task->branches && !std::exchange(is_in_plan_[task->index], true)) tasks_.push(task);
  }
}

// What they point to is about to be written over.
void LocalSearch::keep_bindings() {
  std::size_t count = 0;
  for (const Hint& hint : plan_) count += hint.method->binding_count;
  bindings_.clear();
  Word* next = bindings_.extend(count);
  for (Hint& hint : plan_) {
    copy_words(hint.bindings, hint.method->binding_count, next);
    hint.bindings = std::exchange(next, next + hint.method->binding_count);
  }
  machine().fuel -= plan_.size() / 4;
}

}  // namespace dandori::detail
