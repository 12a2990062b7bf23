// The preferences that are present in one query, and what they charge as a plan unfolds.
#pragma once

#include "search/machine.hpp"

namespace dandori::detail {

// A Machine's marks hold two bits for each instance: its Phase, or 0 once it has been decided. The step counters
// follow. The calls that charge return false if a `require` is broken.
class Judge {
 public:
  struct Options {
    bool soft = true;             // otherwise only the requires count
    bool ends_with_step = false;  // the trace has no point after its one primitive's two
    const Word* history = nullptr;
  };

  Judge(const DomainData& domain, const Options& options, Arena& arena);

  // Evaluates `when` and `weight`, as far as the fuel goes. True when it has finished.
  bool gather(Machine& machine);
  // Gives the Machine its marks, and sees the first point.
  bool begin(Machine& machine, Score& spent);

  // The way's arguments are in the Machine's locals.
  bool see_start(const WayCode& way, Machine& machine, Score& spent) const {
    return way.at_start.empty() || see(way.at_start, way, machine.map().starting, machine, spent);
  }
  bool see_finish(const WayCode& way, Machine& machine, Score& spent) const {
    return way.at_finish.empty() || see(way.at_finish, way, machine.map().finishing, machine, spent);
  }

  // The marks of the instances that nothing in `reach` affects.
  const Word* unaffected(Reach reach) const;
  // Decides those instances as if the trace ended here.
  bool settle(const Word* unaffected, Machine& machine, Score& spent) const;
  bool end(Machine& machine, Score& spent) const;

  // A penalty that is sure to come if no more than `steps` primitives follow. kNever if a require cannot be met.
  Score unpayable(std::uint32_t steps, const Machine& machine) const {
    return steps >= debt_groups_ ? Score() : sum_unpayable(steps, machine);
  }

  std::uint32_t mark_words() const { return mark_words_; }
  bool has_soft() const { return has_soft_; }

 private:
  struct Instance {
    const PreferenceCode* code;
    const Word* arguments;
    double weight;
    std::int64_t points;
    std::uint32_t counter;  // its word among the marks, if it has one
  };
  struct Range {
    std::uint32_t first = 0;
    std::uint32_t end = 0;
  };
  struct Debt {
    std::uint32_t group;
    std::uint32_t word;
    Word mask;
    Word owing;
    std::int64_t points;
  };

  bool see(std::span<const Watch> watches, const WayCode& way, Slot event, Machine& machine, Score& spent) const;
  bool step(std::uint32_t index, const Watch& watch, const WayCode& way, Slot event, Machine& machine,
            Score& spent) const;
  bool decide(Word open, std::uint32_t word, Machine& machine, Score& spent) const;
  Score sum_unpayable(std::uint32_t steps, const Machine& machine) const;
  void list_debts();
  static void enter(const Instance& instance, Machine& machine);
  static Letter letter(const Instance& instance, Machine& machine);
  static bool judge(const Instance& instance, Machine& machine, Score& spent);
  static bool charge(const Instance& instance, Score& spent);

  const DomainData& domain_;
  Options options_;
  Arena& arena_;
  List<Instance> instances_;
  std::span<Range> ranges_;  // by preference
  std::uint32_t gathering_ = 0;
  std::optional<Combinations> combinations_;
  std::uint32_t phase_words_ = 0;
  std::uint32_t mark_words_ = 0;
  bool has_soft_ = false;
  List<Debt> debts_;  // by group
  std::uint32_t debt_groups_ = 0;
  std::int64_t* group_sums_ = nullptr;
};

}  // namespace dandori::detail
