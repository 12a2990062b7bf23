// A Replay carries a decomposition out with the plain Evaluator, and says whether it works and what it scores.
//
// The search keeps only what it needs to compare plans. Everything else about a plan comes from replaying it: its tree,
// each preference's penalty, its warnings, and whether the rest of it still works after the world has changed.
#pragma once

#include "dandori/planner.hpp"
#include "replay/history.hpp"

namespace dandori::detail {

// A decomposition as flat words: for each task, parents first, its alternative and then that alternative's bindings.
using Log = std::span<const Word>;

class Replay {
 public:
  // A preference that is present, with one combination of its parameters.
  struct Instance {
    std::uint32_t preference = 0;
    const Word* arguments = nullptr;
    double weight = 0;
    Progression progression;
    bool kept = true;
    std::int64_t penalty = 0;
  };

  // What it is to find out. Each includes those before it.
  enum class Finds : std::uint8_t {
    Validity,  // whether the plan works. Only the `require`s have instances, and costs and penalties are 0.
    Score,
    Faults,  // also those of the expressions whose values the Log has already
  };

  // Takes `when` and `weight` from the present state, and sees its point. `history` may be null.
  Replay(Evaluator& evaluator, Arena& arena, const Word* history = nullptr, Finds finds = Finds::Faults);

  // For a method that `is_watched` and has started already, with its bindings and lets. The outermost comes first.
  void reopen(std::uint32_t alternative, const Word* locals);
  // Starts a task, and returns the first precondition that fails, or null. For a step, that may be the `while` of a
  // method above it. It goes on either way.
  const Clause* start(std::uint32_t alternative, const Word* bindings);
  // The locals of the task that started last: its bindings, then its lets.
  Word* locals() const { return locals_; }
  // The cost of the task that started last.
  std::int64_t last_cost() const { return last_cost_; }
  // What the planner assumes of the primitive that started last.
  void apply(std::uint32_t alternative) { evaluator_.apply(evaluator_.program().alternatives[alternative], locals_); }
  void finish(std::uint32_t alternative, const Word* bindings) {
    if (watched_depth_ != 0 && evaluator_.program().alternatives[alternative].is_watched &&
        watched_.back().depth == watched_depth_--)
      watched_.pop();
    see({Form::Did, alternative, bindings});
  }
  // Ends the trace, which decides the goals and what is still open.
  void end();

  // Starts, applies and finishes all of a Log's tasks, and calls `started(alternative, bindings, depth, failed
  // clause)`.
  template <class Started>
  void run(Log log, Started&& started) {
    struct Open {
      const Word* record;
      std::size_t children_left;
    };
    List<Open> open(arena_);
    for (const Word* record = log.data(); record != log.data() + log.size();) {
      const Alternative& alternative = evaluator_.program().alternatives[*record];
      started(alternative, record + 1, open.size(), start(*record, record + 1));
      if (alternative.method == nullptr) apply(*record);
      open.push({record, alternative.subtasks.size()});
      DANDORI_ASSERT(record + alternative.bindings.size() < log.data() + log.size());
      record += 1 + alternative.bindings.size();
      while (!open.empty() && open.back().children_left-- == 0) {
        const Word* done = open.pop().record;
        finish(*done, done + 1);
      }
    }
    DANDORI_ASSERT(open.empty());
  }

  // So far. A trajectory's penalty counts from the point at which it is broken.
  const Score& score() const { return score_; }
  // The first `require` that was broken, or null.
  const Instance* broken_require() const { return broken_require_; }
  std::span<const Instance> instances() const { return instances_.span(); }

 private:
  struct Watched {
    const Alternative* method;
    Word* locals;
    std::uint32_t depth;  // among the open methods that have a `while`
  };

  // It counts as equal to an open one that agrees in the locals of the watch `compared`.
  void watch(std::uint32_t alternative, std::uint32_t compared, const Word* locals);
  void add_instances(const Preference& preference, const Word* history);
  // With the arguments in `preference_locals_`.
  void add_instance(const Preference& preference, const Word* history);
  void see(const Event& event) {
    if (has_observers_) show_instances(event);
  }
  void show_instances(const Event& event);
  void charge_if_unmet(Instance& instance, const Preference& preference);
  void charge(Instance& instance, double amount);
  const Preference& enter(const Instance& instance);

  Evaluator& evaluator_;
  Arena& arena_;
  Finds finds_;
  bool has_observers_ = false;  // some instance is no goal, and so has to see each event
  Word* locals_;
  Word* preference_locals_;
  List<Instance> instances_;
  List<Watched> watched_;  // of equal ones only the outermost, or a loop under its own `while` would be quadratic
  std::uint32_t watched_depth_ = 0;
  Score score_;
  std::int64_t last_cost_ = 0;
  const Instance* broken_require_ = nullptr;
};

}  // namespace dandori::detail
