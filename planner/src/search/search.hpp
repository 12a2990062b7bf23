// A Search is one query from its start to its result. It runs the engines, and knows when the answer is proven.
//
//   FirstPlanSearch   first, if there is nothing to weigh
//   Portfolio         first, for an HDDL problem, to find any plan
//   BranchAndBound    otherwise, and after those
//   TabledSearch      in turns with BranchAndBound, once a recursive query has taken a while
//   Heuristics        in turns with those two, the "exact search", once that looks like taking long
//
// Work is counted in units, and an engine runs until its "fuel" of them is gone. Whose turn it is depends on that count
// alone, never on time or on the size of a slice. So a search in slices gives the same plan as a whole one. An engine
// pauses only between its steps, so a slice can overrun by one of those; see Watchdog.
#pragma once

#include "lower/decision_tree.hpp"
#include "replay/replay.hpp"

#include "search/first_plan/first_plan_search.hpp"
#include "search/search_context.hpp"

namespace dandori::detail {

class BranchAndBound;
class Heuristics;
class Portfolio;
class TabledSearch;

// A task that is still to do, or a method that has started and is still to finish.
struct PendingTask {
  bool is_finish = false;
  std::uint32_t index = 0;          // of the task, or of the method's Alternative
  const Word* arguments = nullptr;  // the task's; for the finish of a method that `is_watched`, its bindings and lets
};

// It is only read during the call that takes it.
struct Request {
  std::span<const PendingTask> agenda;
  const Word* history = nullptr;  // the start of the trace; see history.hpp
  Log excluded;                   // primitives, with their arguments, that the plan must not have
  bool first = false;
  std::uint64_t seed = 0;
  std::uint64_t work_limit = kNoWorkLimit;
  float place_tolerance = 0;               // for the arguments of those that are excluded
  Surroundings* surroundings = nullptr;    // to use in place of the Search's own; they have to outlast it
  const ExternAnswers* answers = nullptr;  // that a saved search had had; they are read until `forget_told_answers`
  const Snapshot* present = nullptr;  // in which questions are answered, if not the start; it has to outlast the search
  std::optional<std::uint64_t> query_seed = std::nullopt;  // of a query's `shuffle`, if that is not `seed`
  // Its Snapshot stays as it is until the first `advance` returns. If that ends it, it is never held, and so
  // `Search::snapshot` must not be read.
  bool is_advanced_at_once = false;
};

class Search {
 public:
  // Its memory follows it in one piece. Null if the allocator refuses.
  static Search* make(const PlannerOptions& options);
  static void dispose(Search* search);

  // Drops the search before. With `hold`, it keeps what the Snapshot shows; otherwise that must stay as it is until
  // `stop`.
  void start(const Snapshot& snapshot, const Request& request, bool hold);
  // The end of the task's decision tree that the State leads to, if that has a plan. It then counts as a search.
  const Decision* decide_at_once(const StateData& state, const Decision& tree) {
    if (idle_domain_ != state.domain.get()) return nullptr;
    const Decision& end = tree.end_for(state.store.words(), state.world->store.words());
    if (!end.has_plan) return nullptr;
    machine_.fuel = context_.tuning.first_plan_work - end.work;
    solved_at_once_ = true;
    return &end;
  }
  // The whole search, without its set-up, if the task has a script and asks the host nothing. Unless it finds a
  // plan, nothing has happened but to the Sink.
  // Inlining it, with the search's loop, keeps the Sink in registers, which saves a classic query 7% of its
  // instructions.
  template <class Sink>
  [[gnu::always_inline]] bool first_plan_at_once(const StateData& state, const TaskCode& task, const Word* arguments,
                                                 Sink& sink) {
    if (idle_domain_ != state.domain.get()) return false;
    machine_.fuel = context_.tuning.first_plan_work;
    if (task.has_simple_script) {
      machine_.load_words(state.store.words(), state.world->store.words());
      if (FirstPlanSearch<Sink, true>::run(task, machine_, sink) != FirstPlanResult::Found) return false;
    } else {
      if (task.script == nullptr || task.traits.asks_host) return false;
      Sink lent = sink;  // so that the caller's can stay in registers
      if (!first_plan_with_machine(state, task, arguments, lent)) return false;
      sink.rewind(lent.mark());
    }
    solved_at_once_ = true;
    return true;
  }
  // Makes it a search that has ended without a plan.
  void refuse(Status status);
  // True once it has ended.
  bool advance(std::uint64_t work);
  // Lets go of the Snapshot. The result cannot be read after this.
  void stop() {
    if (!held_.empty()) release_held();
    mode_ = Mode::Idle;
    idle_domain_ = domain_.get();
  }

  // If it were to end now. With `first`, a plan is Feasible.
  Status status() const;
  const Solution* solution() const {
    return context_.best.solution != nullptr ? context_.best.solution : earlier_solution_;
  }
  // The plan's score, unless the search left a part of it out; a Replay then gives it.
  std::optional<Score> score() const {
    if (was_first_plan_search_) return Score();
    // A saturated penalty has dropped the cost.
    const Incumbent& best = context_.best;
    return leaves_out_score_ || best.solution == nullptr || best.score.penalty == kMostPoints
               ? std::nullopt
               : std::optional(best.score);
  }
  // True if a plan with that score is the best one, by the order in which it was found and by the root's bound.
  bool proves_best(const Score& score) const;
  Log log(Arena& arena) const {
    DANDORI_ASSERT(solution() != nullptr);
    return log_words(flattened(*solution(), arena), arena);
  }
  const Incumbent& incumbent() const { return context_.best; }
  const Snapshot& snapshot() const { return context_.snapshot; }
  const ExternAnswers& answers() const { return context_.answers; }
  Caught& caught() { return surroundings_.caught; }
  void forget_told_answers() { context_.answers.forget_earlier(); }
  Progress progress() const;
  // As in its Progress, for one that was started.
  std::uint64_t work() const { return work_; }
  // No plan is better. It holds even after `stop`.
  Score lower_bound() const;

  std::size_t capacity() const { return capacity_; }
  Tuning& tuning() { return context_.tuning; }
  // It is asked now and then during a long step, and while a plan's details are worked out.
  void set_interrupt(const Interrupt& interrupt) { context_.watchdog.interrupt = interrupt; }
  // For a Replay of its plan.
  void limit_replay(Watchdog& watchdog) const {
    watchdog.begin(context_.tuning.replay_limit(work_limit_), context_.tuning.least_replay_work);
    watchdog.interrupt = context_.watchdog.interrupt;
  }
  bool wants_details = false;  // kept for the Planner, from `start` to `take`

 private:
  friend class StateCopier;

  enum class Mode : std::uint8_t { Idle, FirstPlan, Preferences, Portfolio, Optimizing, Heuristics, Ended };
  enum class Engine : std::uint8_t { BranchAndBound, TabledForBest, TabledForAny };

  Search(const Allocator& allocator, std::span<std::byte> memory);
  ~Search();

  template <class Sink>
  bool first_plan_with_machine(const StateData& state, const TaskCode& task, const Word* arguments, Sink& sink) {
    const StandardFloatMode mode;
    context_.snapshot = state.view();
    clear_memory();
    context_.watchdog.begin(0);  // a long loop is for the whole search, which can be stopped
    context_.watchdog.work_at_no_fuel = static_cast<std::uint64_t>(machine_.fuel);
    machine_.reset();
    copy_words(arguments, task.parameters.size(), machine_.locals);
    FirstPlanResult result = FirstPlanResult::GaveUp;
    return escape_.attempt([&] { result = FirstPlanSearch<Sink, false>::run(task, machine_, sink); }) &&
           result == FirstPlanResult::Found;
  }

  // In search_start.cpp.
  void clear_memory();
  void set_up(const Request& request, bool hold);
  void prepare_for(const DomainData& domain);
  void hold_snapshot();
  // Also before any other Machine is made, since each keeps where the tables are.
  void hold_if_put_off() {
    if (!std::exchange(puts_off_hold_, false)) return;
    hold_snapshot();
    machine_.find_tables();
  }
  void release_held();
  std::span<const Word> watches_over(std::span<const PendingTask> agenda);
  void make_root(std::span<const PendingTask> agenda);

  void run_until(std::uint64_t limit);
  template <class Run>
  auto spend(Machine& machine, std::uint64_t limit, Run&& run);
  void search_first_plan();
  void begin_gathering_preferences();
  void gather_preferences(std::uint64_t limit);
  void begin_portfolio();
  void run_portfolio(std::uint64_t limit);
  void begin_optimizing();

  void run_depth_first(std::uint64_t limit);
  void conclude();
  void end_by_escape();
  Score least_possible() const;

  // In search_turns.cpp.
  void take_turn(std::uint64_t limit);
  void next_turn();
  void recall_first_preference_state();
  void begin_heuristic_turn();
  bool is_exact_search_near_its_end();

  std::int64_t shares_of(Engine engine) const;
  void run_heuristics(std::uint64_t limit);
  bool gives_up_on_order() const;

  Allocator allocator_;
  std::size_t capacity_;
  Arena arena_;
  Escape escape_;
  Shared<const DomainData> domain_;          // that the Machine is prepared for
  const DomainData* idle_domain_ = nullptr;  // the same, but null during a search
  std::size_t prepared_size_ = 0;
  SearchContext context_{escape_};
  Machine machine_;
  Word* held_words_ = nullptr;
  Table* held_tables_ = nullptr;
  Block** held_blocks_ = nullptr;
  std::span<Block*> held_;
  WorldData* held_world_ = nullptr;
  Surroundings surroundings_{allocator_};

  Mode mode_ = Mode::Idle;
  Status refusal_ = Status::BadQuery;
  bool puts_off_hold_ = false;
  bool solved_at_once_ = false;
  bool is_proven_ = false;
  bool out_of_room_ = false;
  bool was_first_plan_search_ = false;
  bool leaves_out_score_ = false;
  bool first_ = false;
  Traits traits_;
  std::uint64_t work_ = 0;
  std::uint64_t work_limit_ = 0;
  const Machine* spender_ = nullptr;  // so that its work counts even if it runs out of room

  const Solution* earlier_solution_ = nullptr;  // from before a saturated score made it begin again

  PreferenceTracker::Options tracking_;
  bool ignores_cost_ = false;
  Engine engine_ = Engine::BranchAndBound;
  std::uint64_t turn_end_ = 0;
  BranchAndBound* branch_and_bound_ = nullptr;
  TabledSearch* tabled_for_best_ = nullptr;
  TabledSearch* tabled_for_any_ = nullptr;
  Portfolio* portfolio_ = nullptr;
  Heuristics* heuristics_ = nullptr;
  std::uint64_t heuristics_due_ = 0;            // the work at which their next turn begins
  std::uint64_t heuristics_until_ = 0;          // and at which the present one ends
  double share_done_ = 0;                       // by BranchAndBound, when they were last put off
  Escape heuristics_escape_;                    // not in the Arena, whose use would then differ by platform
  std::optional<std::uint64_t> chasing_since_;  // when only the order among equal plans was left to settle
  std::uint64_t chase_work_ = 0;                // since then, as of the start of this turn
};

// An engine pauses at the first of its own check points where the work has reached the limit, and pausing costs
// nothing. All decisions are taken by the work count, so slicing cannot change them.
template <class Run>
auto Search::spend(Machine& machine, std::uint64_t limit, Run&& run) {
  DANDORI_ASSERT(limit >= work_);
  const auto fuel = static_cast<std::int64_t>(std::min<std::uint64_t>(limit - work_, std::uint64_t{1} << 20));
  machine.fuel = fuel;
  context_.watchdog.work_at_no_fuel = work_ + static_cast<std::uint64_t>(fuel);
  spender_ = &machine;
  const auto ended = run();
  spender_ = nullptr;
  work_ += static_cast<std::uint64_t>(fuel - machine.fuel);
  return ended;
}

// A Planner takes its memory at its first search. Null if the allocator refuses.
Search* search_of(Planner& planner);

}  // namespace dandori::detail
