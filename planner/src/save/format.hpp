// The numbers that a save stores, which docs/saves.md describes.
//
// No enum, flag or frame of the runtime is stored as it lies in memory. Each is translated through a list here, and is
// stored as its position in that list. So the runtime's own numbers may change freely, while a list may only grow at
// its end.
#pragma once

#include "behavior/frames.hpp"
#include "dandori/crowd.hpp"

namespace dandori::detail::save_format {

constexpr std::string_view kMagic = "HTNS";
constexpr std::uint32_t kVersion = 1;

// What follows is that kind of value.
enum class ValueTag : std::uint8_t {
  None = 0,
  Bool = 1,
  Int = 2,
  Float = 3,
  String = 4,
  Member = 5,
  Declared = 6,
  Spawned = 7,
};

// Likewise for a loadout's argument to a skill.
enum class ArgumentTag : std::uint8_t { Bool = 0, Int = 1, Float = 2, Text = 3 };

// How a write that waits for the end of the tick changes its cell.
enum class WriteOperation : std::uint8_t { Assign = 0, Add = 1, Subtract = 2 };

constexpr Outcome kOutcomes[] = {Outcome::Running, Outcome::Success, Outcome::Failure, Outcome::Aborted};

constexpr Reason kReasons[] = {Reason::Start,   Reason::Arguments, Reason::StepFailed,
                               Reason::Invalid, Reason::Better,    Reason::Reload};

constexpr PlanExecution::StepState kStepStates[] = {PlanExecution::kPlanning, PlanExecution::kBetween,
                                                    PlanExecution::kActing, PlanExecution::kFinishing,
                                                    PlanExecution::kAwaiting};

// These are stored together, as one bit for each position.
constexpr PlanExecution::Flag kExecutionFlags[] = {
    PlanExecution::kUnchecked,    PlanExecution::kWantsBetter, PlanExecution::kQueued,
    PlanExecution::kChangedSince, PlanExecution::kRestarts,    PlanExecution::kBrokeRequire,
    PlanExecution::kOrphaned,     PlanExecution::kCommitting,  PlanExecution::kPastStep};

// In place of a level, where a plan needs no repair.
constexpr Word kNoRepair = 0xFFFFFFFF;

// The first two are stored with their plan, and never under their own number.
constexpr Note::Is kNoteKinds[] = {Note::Is::Plan, Note::Is::Promise, Note::Is::Excluded, Note::Is::DeadEnd,
                                   Note::Is::Rest, Note::Is::Pause,   Note::Is::Forced};

// A trajectory's progress is its phase's number, plus kProgressPerStep for each step that it has been owing.
struct PhaseNumber {
  Phase phase;
  Word number;
};
constexpr PhaseNumber kPhases[] = {
    {kFirstPhase, 0}, {kKept, 1}, {kFirstPhase + 2, 2}, {kFirstPhase + 1, 3}, {kBroken, 5}};
constexpr Word kProgressPerStep = 8;

// A set of changed variables is stored as a DependencyMask. If its bits come to stand for something else, a save that
// has the old ones has to be read as "everything has changed".
static_assert(dependency_bit(64) == 2 && kRosterDependency == std::uint64_t{1} << 63);

template <class T, std::size_t kCount>
constexpr Word position_in(const T (&list)[kCount], std::type_identity_t<T> item) {
  const auto position = static_cast<Word>(std::ranges::find(list, item) - list);
  DANDORI_ASSERT(position < kCount);
  return position;
}

}  // namespace dandori::detail::save_format
