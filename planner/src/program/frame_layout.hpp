// A frame is the words in which one agent keeps the state of one behaviour node.
//
// Its first word is 0 unless the node runs. The node's own words follow, and then its children's frames. Children that
// never run together share their room, so an agent needs only as much as its widest moment:
//
//   sequence { wait(1)  Swing }     [ which child | wait: runs, deadline            ]
//                                   [             | Swing: outcome, serial, memory  ]
//
// These are the offsets of each kind's own words. A save does not depend on them.
#pragma once

#include "dandori/value.hpp"
#include "program/arithmetic.hpp"

namespace dandori::detail {

namespace frames {
constexpr std::uint32_t kValueWords = sizeof(Value) / sizeof(Word);
// An action's first word is 1 + its Outcome, and its arguments are Values. The serial number is its Ticket's.
enum Action : std::uint32_t { kSerial = 1, kHostMemory, kActionWords = kHostMemory + 2 };
// A behaviour that is called has its locals.
enum Invoke : std::uint32_t { kLocals = 1 };
// `parallel` has a flag for each child.
enum Parallel : std::uint32_t { kHasSucceeded = 1 };
// `wait` and `timeout`.
enum Timed : std::uint32_t { kDeadline = 1, kTimedWords = 3 };
// `repeat` and `retry`.
enum Loop : std::uint32_t { kTurnsLeft = 1, kLoopWords };
// `for` and `find`. The position is a number, an index into the items, or a member. Over a list, it has a copy of the
// items.
enum ForEach : std::uint32_t { kPosition = 1, kLastPosition, kItems };
constexpr Word kAsking = 2;  // its first word while it waits for a query: see loop_items.hpp
// The first word is 1 + the state. The second is that state's Outcome. One that listens has the transitions that events
// have set off and that are still to be taken, each as 1 + its place in the state that the one before leads to.
enum Machine : std::uint32_t { kStateOutcome = 1, kMachineWords, kSignals = kMachineWords };
constexpr std::uint32_t kMostSignals = 4;
// `utility`. The first two are 1 + an option, or 0. The challenger takes over once it has found a plan, and meanwhile
// has the other half of the children's room. Then come the chosen one's Marks, and a bit for each option that was
// possible at the last choice.
enum Choice : std::uint32_t { kChosen = 1, kChallenger, kHalf, kOptionMarks, kPossible, kUtilityWords };
// `random` has kChosen too, and then a flag for each option.
enum Random : std::uint32_t { kHasFailed = kChosen + 1 };
// Then come the task's arguments, those arguments as last seen, a History, and a step's locals and frame.
enum PlanExecution : std::uint32_t {
  kStanding = 1,
  kFlags,
  kReason,
  kLevel,
  kFirstLevel,  // at which the repair began
  kLeniency,    // see left_out.hpp
  kCursor,
  kDepth,
  kSeed,
  kStepAlternative,
  kPlannedPenalty,  // what the search gave for the plan
  kChanged = kPlannedPenalty + 2,
  kNextThought = kChanged + 2,
  kStepDeadline = kNextThought + 2,
  kExecutionWords = kStepDeadline + 2,
};
// A goal's slot. Then come its arguments as Values, its locals, and its node's frame.
enum Slot : std::uint32_t { kSlotWords = 1 };
}  // namespace frames

}  // namespace dandori::detail
