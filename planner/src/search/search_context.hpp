// What the engines of one search share: the query, the preferences, the best plan so far, and the two moves that they
// all make, which are to start a method and to take a step.
#pragma once

#include "search/continuations.hpp"
#include "search/incumbent.hpp"

namespace dandori::detail {

// When each technique sets in, in units of work. Tests change these so that small domains reach them all.
struct Tuning {
  std::int64_t first_plan_work = 500;   // a query with nothing to weigh has a FirstPlanSearch for this long
  std::uint32_t memo_after = 48;        // choices before depth-first search begins to remember
  std::uint32_t relatives = 24;         // visits with other phases that each one is compared with
  std::int64_t tabled_after = 2000;     // a recursive query has depth-first search alone for this long
  std::int64_t depth_first_turn = 256;  // the shortest turn of each engine
  std::int64_t tabled_turn = 256;
  std::uint64_t breadth_after = 30'000;   // without any plan, before one engine looks for any at all
  std::uint64_t tie_chase = 1'000'000;    // see Search::gives_up_on_order
  std::int64_t portfolio_turn = 4096;     // the shortest turn of each SatisficingSearch
  std::uint64_t heuristics_after = 4000;  // the exact search is alone for at least this long
  std::uint64_t proof_horizon = 200'000;  // and for up to this long, while it looks set to finish
  std::uint64_t heuristic_turn = 2048;
  std::int64_t first_dive_work = 60'000;  // that local search may take for a first plan of its own

  // A Replay of a search's plan evaluates much that the search left out, so it has a limit of its own. It always has
  // this much work, also after an Interrupt.
  std::uint64_t least_replay_work = 10'000'000;
  std::uint64_t replay_limit(std::uint64_t search_limit) const {
    constexpr std::uint64_t kFactor = 16;
    return search_limit > kNoWorkLimit / kFactor ? kNoWorkLimit : std::max(least_replay_work, search_limit * kFactor);
  }
};

struct SearchContext : QueryMemory {
  using QueryMemory::QueryMemory;

  // The methods in the order in which they are tried.
  std::span<const AlternativeCode> alternatives_of(const TaskCode& task) {
    return task.shuffle == kNoIndex ? task.alternatives : shuffle(task);
  }
  Continuations& continuations(const Machine& machine) {
    if (made_continuations == nullptr)
      made_continuations = arena->make(Continuations(*snapshot.domain, *preferences, machine, *arena));
    return *made_continuations;
  }
  // The last quarter of the memory is kept for depth-first search's own path, and for its plans.
  bool has_room_to_remember() const { return arena->room() > arena->used() / 3; }

  // An alternative's Guards have passed. These return false if a `require` is broken, or the step is excluded.
  // A method leaves its subtasks' arguments in `arguments`.
  bool start_method(const AlternativeCode& alternative, Word* arguments, Machine& machine, Score& spent) const {
    DANDORI_ASSERT(!alternative.primitive);
    pay(alternative, machine, spent);
    for (const Slot slot : alternative.arguments) *arguments++ = machine.memory[slot];
    return preferences->see_start(alternative, machine, spent);
  }
  bool take_step(const AlternativeCode& alternative, Machine& machine, Score& spent) const {
    return begin_step(alternative, machine, spent) && preferences->see_finish(alternative, machine, spent);
  }
  // All of it but the preferences' look at its finish.
  bool begin_step(const AlternativeCode& alternative, Machine& machine, Score& spent) const {
    if (!excluded.empty() && is_excluded(alternative, machine.locals)) return false;
    pay(alternative, machine, spent);
    if (!preferences->see_start(alternative, machine, spent)) return false;
    machine.apply_effect(alternative);
    return true;
  }

  Snapshot snapshot;
  ExternAnswers answers;
  Tuning tuning;
  const AlternativeCode** shuffled = nullptr;
  const Call* root = nullptr;
  const Word* root_arguments = nullptr;
  bool is_recursive = false;
  std::span<const Word> excluded;  // as a Log of primitives
  float place_tolerance = 0;

  // Only while scores or preferences count.
  PreferenceTracker* preferences = nullptr;
  Continuations* made_continuations = nullptr;
  Score first_score;
  const Word* first_preference_state = nullptr;
  Incumbent best;

 private:
  static void pay(const AlternativeCode& alternative, Machine& machine, Score& spent) {
    if (alternative.is_free) return;
    if (alternative.prepare != nullptr) machine.run(alternative.prepare);
    spent = spent + (alternative.cost.exists()
                         ? Score{alternative.own.fallback, 0, to_points(machine.number(alternative.cost))}
                         : alternative.own);
  }
  std::span<const AlternativeCode> shuffle(const TaskCode& task);
  bool is_excluded(const AlternativeCode& alternative, const Word* arguments) const;
};

}  // namespace dandori::detail
