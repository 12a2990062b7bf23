// A plan as the heuristics hold it: a list of Hints, one for each compound task, with parents first.
//
// A Hint says where it belongs by its depth and by its task's position in the caller's body. A method that ends by
// calling its own task again makes a loop, and each time through is a "round". Rounds do not nest. They lie side by
// side at the same depth and position, so that one can be left out or moved without touching the others:
//
//   depth  position
//     0       0      main: fetch(p1)     a round, with its "block" of the Hints below it
//     1       0        go: there
//     0       0      main: fetch(p2)     the next round
//     1       0        go: drive
//     0       0      main: done
#pragma once

#include "search/incumbent.hpp"

namespace dandori::detail {

struct Hint {
  enum class Is : std::uint8_t {
    Choice,
    Verbatim,  // a choice that is known to fit, wherever the one before it leads; it has no depth or position
    // These ask for something else than the method and its picks.
    OtherPick,
    OtherChoice,
    NewRound,
    Greedy,  // the one with the best Outlook just after it
  };

  const AlternativeCode* method = nullptr;
  const Word* bindings = nullptr;
  std::uint32_t depth = 0;
  std::uint32_t position = 0;
  Is is = Is::Choice;

  const Word* picks() const { return bindings + method->task->parameters.size(); }
  bool is_beside(const Hint& other) const { return depth == other.depth && position == other.position; }
};

// Where the block that begins at `first` ends.
inline std::uint32_t end_of_block(std::span<const Hint> hints, std::uint32_t first) {
  std::uint32_t end = first + 1;
  while (end < hints.size() && hints[end].depth > hints[first].depth) ++end;
  return end;
}

// Fills the List with Verbatim Hints, which point into the Solution's Records.
inline void list_hints(const Solution& solution, List<Hint>& hints) {
  hints.clear();
  std::uint32_t count = kNoIndex;
  for (const Solution* part = &solution; part != nullptr; part = part->rest) {
    const std::uint32_t first = hints.size();
    for (const Record* record = part->last; record != nullptr && count != 0; record = record->previous, --count) {
      if (!record->alternative->primitive)
        hints.push({.method = record->alternative, .bindings = words_after(record), .is = Hint::Is::Verbatim});
    }
    std::reverse(hints.begin() + first, hints.end());
    if (part->rest != nullptr) count = part->rest->length - part->skipped;
  }
}

}  // namespace dandori::detail
