// The PreferenceTracker follows the preferences as a search builds a plan, and charges their penalties.
//
// An instance is one preference with one combination of its parameters. Those whose `when` holds at the start are
// present throughout the query. Their progress is the Machine's preference state, so backtracking undoes it with all
// the rest.
#pragma once

#include "replay/history.hpp"
#include "search/preference_state.hpp"
#include "search/step_count_bound.hpp"

namespace dandori::detail {

// The calls that charge return false if a `require` is broken.
class PreferenceTracker {
 public:
  struct Options {
    bool soft = true;             // otherwise only the requires count
    bool ends_with_step = false;  // the trace has no point after its one primitive's two
    const Word* history = nullptr;
  };

  struct Instance {
    const PreferenceCode* code;
    const Word* arguments;
    double weight;
    std::int64_t points;
    std::uint32_t counter;  // its word in the preference state, or 0
    bool hard;
    bool is_goal;
  };
  struct Range {
    std::uint32_t first = 0;
    std::uint32_t end = 0;
    std::int64_t points = 0;  // of the last of them
  };

  PreferenceTracker(const DomainData& domain, const Options& options, Arena& arena);

  // Finds the instances, gives the Machine its preference state, and sees the first point, as far as the fuel goes.
  enum class Result : std::uint8_t { Paused, Ready, Broken };
  Result begin(Machine& machine, Score& spent);

  // The alternative's arguments are in the Machine's locals.
  bool see_start(const AlternativeCode& alternative, Machine& machine, Score& spent) const {
    return alternative.at_start.empty() ||
           see(alternative.at_start, alternative, machine.map().starting, machine, spent);
  }
  bool see_finish(const AlternativeCode& alternative, Machine& machine, Score& spent) const {
    return alternative.at_finish.empty() ||
           see(alternative.at_finish, alternative, machine.map().finishing, machine, spent);
  }

  // The bits, in the preference state, of the instances that nothing in `relevant` affects, or null if there are none.
  const Word* unaffected(RelevanceSet relevant) const;
  // Decides those instances as if the trace ended here.
  bool settle(const Word* unaffected, Machine& machine, Score& spent) const {
    return unaffected == nullptr || settle_some(unaffected, machine, spent);
  }
  bool end(Machine& machine, Score& spent) const;
  // No more than the penalty that `end` will charge, if those tasks are all that is left.
  std::int64_t least_penalty(const TaskBounds& rest, Machine& machine) const;

  // Adds what the `before` preferences are sure to charge if that alternative starts in this state.
  std::int64_t with_first_step_penalties(std::int64_t penalty, const AlternativeCode& alternative,
                                         const Machine& machine) const {
    for (const FirstStepPenalty& first_step : alternative.first_step_penalties) {
      if (!first_step.test.passes(machine.memory)) penalty = add_points(penalty, ranges_[first_step.preference].points);
    }
    return penalty;
  }

  const StepCountBound& step_count_bound() const { return step_count_bound_; }
  // How much less penalty the same rest of a plan can bring from these phases than from the others. kMostPoints if it
  // is more than `enough`, or a require is at stake. In every form, a higher phase is never the better one.
  std::int64_t advantage(const Word* phases, const Word* others, std::int64_t enough) const {
    std::int64_t sum = 0;
    for (std::uint32_t word = 0; word < phase_words_; word += 2) {
      const std::uint64_t above = pair_at(others + word) & ~pair_at(phases + word);
      const std::uint64_t below = pair_at(phases + word) & ~pair_at(others + word);
      const std::int64_t* stakes = stakes_ + std::size_t{word} * kPhasesPerWord;
      for (auto worse = (above >> 1 | (above & ~(below >> 1))) & kLowPhaseBits; worse != 0; worse &= worse - 1) {
        const std::int64_t stake = stakes[static_cast<unsigned>(std::countr_zero(worse)) / 2];
        if (stake > enough - sum) return kMostPoints;
        sum += stake;
      }
    }
    return sum;
  }

  std::uint32_t phase_words() const { return phase_words_; }
  bool has_soft_trajectory() const { return has_soft_trajectory_; }
  std::uint32_t state_words() const { return state_words_; }
  bool has_soft() const { return has_soft_; }

  // For the heuristics, which work out for themselves which instances have to look.
  std::span<const Instance> instances() const { return instances_.span(); }
  const Range& range_of(std::uint32_t preference) const { return ranges_[preference]; }
  // The low bits of the instances in a pair of words that could be charged if the trace ended here.
  std::uint64_t liable_in(std::uint32_t word, const Machine& machine) const {
    return liable_[word / 2].among(pair_at(machine.preference_state + word));
  }
  bool is_open(std::uint32_t index, const Machine& machine) const {
    return (machine.preference_state[index / kPhasesPerWord] >> phase_shift(index) & 3) != kKept;
  }
  // The step has changed what that trajectory reads. The trajectory names no task, and counts no steps.
  bool see_change(std::uint32_t index, const AlternativeCode& alternative, Machine& machine, Score& spent) const {
    return !is_open(index, machine) ||
           step(index, {.at_event = PreferenceTrigger::kAsQuiet}, alternative, machine.map().finishing, machine, spent);
  }
  const Instance& first_of(std::uint64_t due, std::uint32_t word) const {
    return instances_[word * kPhasesPerWord + static_cast<std::uint32_t>(std::countr_zero(due)) / 2];
  }
  bool see(std::span<const PreferenceTrigger> triggers, const AlternativeCode& alternative, Slot event,
           Machine& machine, Score& spent) const;
  static void enter(const Instance& instance, Machine& machine);
  static bool charge_if_unmet(const Instance& instance, Machine& machine, Score& spent);

 private:
  // Of the instances in a pair of words of the preference state, the low bits of those that could be charged if the
  // trace ended in phase 1, and in phase 2. No form that can owe has a phase 3, so one bit tells the two apart.
  struct Liable {
    std::uint64_t in_first = 0;
    std::uint64_t in_second = 0;

    std::uint64_t among(std::uint64_t open) const { return (open & in_first) | (open >> 1 & in_second); }
  };

  bool gather(Machine& machine);
  void make_state(Machine& machine);
  bool see_first_point(std::uint32_t index, Machine& machine, Score& spent);
  bool next_combination(std::span<const TypeId> parameters, Machine& machine);
  void admit(const PreferenceCode& code, Range& range, Machine& machine);
  Progression first_progression(const Instance& instance, Machine& machine) const;
  static Range narrowed(Range range, const PreferenceTrigger& trigger, const List<Instance>& all, Machine& machine);
  bool see_narrowly(const PreferenceTrigger& trigger, const AlternativeCode& alternative, Slot event, Machine& machine,
                    Score& spent) const;
  bool see_before(const Range& range, const PreferenceTrigger& trigger, const AlternativeCode& alternative, Slot event,
                  Machine& machine, Score& spent) const;
  bool step(std::uint32_t index, const PreferenceTrigger& trigger, const AlternativeCode& alternative, Slot event,
            Machine& machine, Score& spent) const;
  bool settle_some(const Word* unaffected, Machine& machine, Score& spent) const;
  bool decide(std::uint64_t open, std::uint32_t word, Machine& machine, Score& spent) const;
  // For a pair of words of the preference state. The first comes with the caller's unit, and the others must not make
  // that long.
  static void count_work(std::uint32_t word, Machine& machine) {
    if (word != 0) machine.spend(kWorkPerPair);
  }
  static Letter letter(const Instance& instance, Machine& machine);
  static bool charge(const Instance& instance, Score& spent);

  const DomainData& domain_;
  Options options_;
  Arena& arena_;
  List<Instance> instances_;  // those that have a phase
  List<Instance> befores_;
  std::span<Range> ranges_;  // by preference, in one of the two Lists
  std::size_t gathering_ = 0;
  std::uint32_t begun_ = 0;  // the instances that have seen the first point
  std::optional<Combinations> combinations_;
  std::uint32_t phase_words_ = 0;
  std::uint32_t state_words_ = 0;
  bool has_soft_ = false;
  bool has_soft_trajectory_ = false;
  Liable* liable_ = nullptr;
  std::int64_t* stakes_ = nullptr;  // by instance: the most that it can charge
  StepCountBound step_count_bound_;
};

}  // namespace dandori::detail
