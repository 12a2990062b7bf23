// What the parts of one search share, and the moves that they all make.
#pragma once

#include "search/incumbent.hpp"
#include "search/points.hpp"

namespace dandori::detail {

// When each technique sets in, in units of work. Tests change these so that small domains reach them all.
struct Tuning {
  std::int64_t plain_work = 500;    // a query with nothing to weigh has a Sprint for this long
  std::uint32_t memo_after = 48;    // choices before depth-first search begins to remember
  std::uint32_t relatives = 24;     // visits with other phases that each one is compared with
  std::int64_t chart_after = 2000;  // a recursive query has depth-first search alone for this long
  std::int64_t descent_turn = 256;  // the shortest turn of each engine
  std::int64_t chart_turn = 256;
  std::uint64_t breadth_after = 30'000;  // without any plan, before one engine looks for any at all
  std::uint64_t tie_chase = 1'000'000;   // see Search::gives_up_on_order
  std::int64_t scout_turn = 4096;        // the shortest turn of each Scout
};

struct Job {
  // The methods in the order in which they are tried.
  std::span<const WayCode> ways_of(const TaskCode& task) {
    return task.shuffle == kNoIndex ? task.ways : shuffle(task);
  }
  Points& points(const Machine& machine) {
    if (made_points == nullptr) made_points = arena->make(Points(*snapshot.domain, *judge, machine, *arena));
    return *made_points;
  }
  // The last quarter of the memory is kept for depth-first search's own path, and for its plans.
  bool has_room_to_remember() const { return arena->room() > arena->used() / 3; }

  // A way's Guards have passed. These return false if a `require` is broken, or the step is excluded.
  // A method leaves its subtasks' arguments in `arguments`.
  bool start_method(const WayCode& way, Word* arguments, Machine& machine, Score& spent) const {
    pay(way, machine, spent);
    // As in `copy_words`, they are too few for vector code.
    for (const volatile Slot& slot : way.arguments) *arguments++ = machine.memory[slot];
    return judge->see_start(way, machine, spent);
  }
  [[gnu::always_inline]] bool take_step(const WayCode& way, Machine& machine, Score& spent) const {
    if (!excluded.empty() && is_excluded(way, machine.locals)) return false;
    pay(way, machine, spent);
    if (!judge->see_start(way, machine, spent)) return false;
    machine.apply_effect(way);
    return judge->see_finish(way, machine, spent);
  }

  Snapshot snapshot;
  ExternAnswers answers;
  Arena* arena = nullptr;
  Tuning tuning;
  std::uint64_t seed = 0;
  const WayCode** shuffled = nullptr;
  const Call* root = nullptr;
  const Word* root_arguments = nullptr;
  std::span<const Word> excluded;  // as a Log of primitives

  // Only while scores or preferences count.
  Judge* judge = nullptr;
  Points* made_points = nullptr;
  Score first_score;
  const Word* first_marks = nullptr;
  Incumbent best;

 private:
  static void pay(const WayCode& way, Machine& machine, Score& spent) {
    if (way.is_free) return;
    if (way.prepare != nullptr) machine.run(way.prepare);
    spent = spent + (way.cost.exists() ? Score{way.own.fallback, 0, to_points(machine.number(way.cost))} : way.own);
  }
  std::span<const WayCode> shuffle(const TaskCode& task);
  bool is_excluded(const WayCode& way, const Word* arguments) const;
};

}  // namespace dandori::detail
