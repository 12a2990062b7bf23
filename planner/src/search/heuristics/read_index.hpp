// Which instances of the preferences read which words of the state.
//
// Lowering knows only which variables a preference reads, so a step that moves one rover makes every preference about
// `at` look. Once an instance's arguments are known, `at(rover3, hill)` is one bit. The heuristics take the same steps
// many thousands of times, so it pays them to find that out, and then to let the trail say who has to look.
#pragma once

#include "search/preference_tracker.hpp"

namespace dandori::detail {

class ReadIndex {
 public:
  struct Reader {
    Word mask;
    std::uint32_t instance;
  };

  // It lists the goals, or else the trajectory preferences.
  ReadIndex(const DomainData& domain, const PreferenceTracker& preferences, bool goals, Arena& arena);

  // A preference is left out if it reads anything but inline variables, or too many of their words.
  bool lists(std::uint32_t preference) const { return is_listed_[preference]; }
  std::uint32_t listed_instances() const { return listed_instances_; }
  std::span<const Reader> readers_of(Slot slot) const { return readers_[slot].span(); }

  // Calls `visit(instance)` once for each that reads something written since the trail was at `mark`, until it returns
  // false.
  template <class Visit>
  bool for_each_affected(const Machine& machine, const Undo* mark, Visit&& visit) {
    ++visits_;
    for (const Undo* undo = machine.trail; undo != mark; undo = undo->previous) {
      const std::size_t slot = words_between(machine.memory, undo->where);
      if (slot >= readers_.size()) continue;
      const Word changed = undo->before ^ *undo->where;
      for (const Reader& reader : readers_[slot]) {
        if ((reader.mask & changed) == 0 || std::exchange(visited_in_[reader.instance], visits_) == visits_) continue;
        if (!visit(reader.instance)) return false;
      }
    }
    return true;
  }

 private:
  std::span<List<Reader>> readers_;  // by Slot of the state
  std::span<bool> is_listed_;
  std::uint32_t listed_instances_ = 0;
  std::span<std::uint64_t> visited_in_;
  std::uint64_t visits_ = 0;
};

}  // namespace dandori::detail
