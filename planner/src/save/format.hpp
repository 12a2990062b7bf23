// The numbers that a save stores, which docs/saves.md describes.
//
// No enum, flag or frame of the runtime is stored as it lies in memory. Each is translated through a list here, and is
// stored as its position in that list. So the runtime's own numbers may change freely, while a list may only grow at
// its end.
#pragma once

#include "behavior/frames.hpp"
#include "behavior/shared_writes.hpp"
#include "dandori/crowd.hpp"

namespace dandori::detail::save_format {

constexpr std::string_view kMagic = "HTNS";
constexpr std::string_view kAgentMagic = "HTNA";  // of one that is exported
constexpr std::uint32_t kVersion = 2;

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
  Vector = 8,
  Listed = 9,  // only in an exported agent, where it takes the place of Declared and Spawned
};

// What an entry in an exported agent's list of objects is.
enum class ListedTag : std::uint8_t { Declared = 0, Spawned = 1, Gone = 2 };

// Likewise for a loadout's argument to a skill.
enum class ArgumentTag : std::uint8_t { Bool = 0, Int = 1, Float = 2, Text = 3, List = 4, Vector = 5 };

// How a write that waits for the end of the tick changes its cell.
enum class WriteOperation : std::uint8_t { Assign = 0, Add = 1, Subtract = 2, Push = 3, Remove = 4, Clear = 5 };
constexpr module::Op kListEdits[] = {module::Op::Push, module::Op::Remove, module::Op::Clear};  // from Push on

constexpr Message::To kAddresses[] = {Message::To::All, Message::To::Object, Message::To::Agent, Message::To::Circle};

constexpr Outcome kOutcomes[] = {Outcome::Running, Outcome::Success, Outcome::Failure, Outcome::Aborted};

constexpr Reason kReasons[] = {Reason::Start,  Reason::Arguments, Reason::StepFailed, Reason::Invalid,
                               Reason::Better, Reason::Reload,    Reason::Unmet};

// A claim lasts only within a tick, so a step that is Claiming is stored as Between, and claims again.
constexpr StepState kStepStates[] = {StepState::Planning,  StepState::Between,  StepState::Acting,
                                     StepState::Finishing, StepState::Awaiting, StepState::Stopping};

constexpr Standing kStandings[] = {Standing::Sound, Standing::Unchecked, Standing::Broken, Standing::Doomed,
                                   Standing::Superseded};

constexpr Note::Fate kFates[] = {Note::kOpen, Note::kAnswered, Note::kUnmet};

// These are stored as one flag each.
constexpr PlanExecution::Flag kExecutionFlags[] = {PlanExecution::kWantsBetter,    PlanExecution::kQueued,
                                                   PlanExecution::kHasLetOthersIn, PlanExecution::kBlocked,
                                                   PlanExecution::kSeeksBlocked,   PlanExecution::kIsHard};
constexpr Priority kPriorities[] = {Priority::Low, Priority::Normal, Priority::High};
constexpr Word kMarks[] = {Marks::kWonNarrowly, Marks::kHasActed, Marks::kStranded, Marks::kHasCue};
// What a goal or an option of format 1 is taken to have.
constexpr Word kFormat1Marks = Marks::kHasActed;

// A plan's state in format 1.
enum class Format1Flag : std::uint16_t {
  Unchecked = 1,
  WantsBetter = 2,
  Queued = 4,
  ChangedSince = 8,
  Restarts = 16,
  BrokeRequire = 32,
  Orphaned = 64,
  PastStep = 256,
};
// In place of a level, where a plan needs no repair.
constexpr Word kFormat1NoRepair = 0xFFFFFFFF;

// The first two are stored with their plan, and never under their own number.
constexpr Note::Is kNoteKinds[] = {
    Note::Is::Plan,           Note::Is::Promise, Note::Is::Excluded,     Note::Is::DeadEnd,   Note::Is::Rest,
    Note::Is::Pause,          Note::Is::Forced,  Note::Is::StepFailures, Note::Is::Misses,    Note::Is::GoalFailures,
    Note::Is::OptionFailures, Note::Is::Spent,   Note::Is::WonClaim,     Note::Is::Bookmark,  Note::Is::Mail,
    Note::Is::Lost,           Note::Is::Cue,     Note::Is::Place,        Note::Is::Asking,    Note::Is::LastHeld,
    Note::Is::Searched,       Note::Is::Seeds,   Note::Is::Tally,        Note::Is::SecondLook};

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
