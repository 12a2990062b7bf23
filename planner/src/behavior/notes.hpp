// A Note is something that an agent remembers that has no fixed size or no fixed place in a frame: a plan, a promise of
// `expect`, a cooldown. An agent has few, so they lie side by side in flat words and are searched in a row.
#pragma once

#include <cstring>

#include "behavior/clock.hpp"
#include "library/domain_data.hpp"
#include "support/buffer.hpp"

namespace dandori::detail {

inline std::uint64_t load_pair(const Word* words) { return words[0] | std::uint64_t{words[1]} << 32; }
inline void store_pair(Word* words, std::uint64_t value) {
  words[0] = static_cast<Word>(value);
  words[1] = static_cast<Word>(value >> 32);
}

// A header, the fields of its kind, and then its arguments. Adding or erasing a note moves the others.
class Note {
 public:
  enum class Is : std::uint8_t {
    // Of the PlanExecution at the frame offset `key`.
    Plan,     // its Log, and then the open methods
    Promise,  // one cell of an `expect`
    Method,   // the locals of an open method: see open_methods.hpp
    Contest,  // its plan has won closely: see rivals.hpp

    Items,  // of the `for` or the `find` at the frame offset `key`: see loop_items.hpp

    Excluded,  // the step `key` is left out with these arguments
    DeadEnd,   // the task `key` had no plan with these
    Rest,      // the goal `key` sits out with these
    Pause,     // so does the site `key`
    Forced,    // the goal `key`, with these arguments
    Spent,     // the skill `key` has spent the part of its `when` that is the argument: see skill_conditions.hpp
    WonClaim,  // the tick of the last claim that it won on the variable `key`

    Bookmark,  // where the `resume` at the site `key` was aborted, as pairs of a type and a value

    Seeds,  // one for each goal: see seeds.hpp

    // See mail.hpp.
    Mail,  // the event `key` with its payload
    Lost,  // how many of the event `key` have been dropped since the last turn
    Cue,   // an event that waits for the goal `key`

    // See holds.hpp.
    Place,     // it has that cell of the resource `key`
    Asking,    // the tick since which it has been asking for that cell, or 0 if it has lost
    LastHeld,  // when it last gave any cell of that resource back, and how often it has
    Searched,  // the ticks in which its latest search began, and the latest that has ended

    Tally,  // how far the candidates of the goal `key` have been scored, with the best so far: see tally.hpp

    SecondLook,  // when its time is up, all counts as changed: see save/extension.hpp

    // The records of failures.hpp.
    StepFailures,
    Misses,  // of a step whose `expect` did not come true
    GoalFailures,
    OptionFailures,
  };
  enum PlanField : std::uint32_t { kFrameEnd, kLogSize, kWatch, kLog = kWatch + 6 };
  enum PromiseField : std::uint32_t {
    kVariable,
    kCell,
    kBefore = kCell + 2,
    kAfter,
    kPromiser,
    kFate,
    kChanges,  // that its plan has put down to its promises since the agent's last turn
    kPromiseWords,
  };
  enum Fate : Word {
    kOpen,
    kAnswered,  // a change has been put down to it
    kUnmet,
  };
  // What has changed since the last win, a hash of the preferences that the winner broke, and hashes of the losers.
  enum ContestField : std::uint32_t { kChangedSince, kBreaches = 2, kLoserCount, kLosers };
  static constexpr std::uint32_t kMostLosers = 8;
  enum MethodField : std::uint32_t { kRecord, kAlternative, kMethodWords };
  enum ItemsField : std::uint32_t { kOption, kItemWords, kItemsFields };
  enum SeedsField : std::uint32_t { kBaseSeed };
  enum MailField : std::uint32_t { kRemovals, kIsFromHost = 2, kMailWords };  // the World's, when it was sent
  // While its time does not run, a Cue lasts for ever and has what is left of it.
  enum CueField : std::uint32_t { kTimeLeft, kWasDisplaced = 2, kCueWords };
  static constexpr Word kMostLost = 1U << 20;  // each is reported
  enum PlaceField : std::uint32_t { kIsUsed };
  enum LastHeldField : std::uint32_t { kReleasedIn, kWasFull = 2, kTurns, kLastHeldWords };
  enum SearchedField : std::uint32_t { kLatestBegan, kEndedBegan = 2, kSearchedWords = 4 };
  enum TallyField : std::uint32_t { kScored, kPossible = 2, kHasLeader, kIsOutdated, kTallyWords };
  enum DeadEndField : std::uint32_t { kEarliest };  // the time at which a change may lift it
  enum FailureField : std::uint32_t {
    kStreak,     // up to 2
    kDoublings,  // of the retry delay
    kGroup,
    kPicker,  // of a step: the task of the outermost method above it that had a `pick`, or kNoIndex
    kPicks,   // a hash of what that method had picked
    kFailedAt,
    kForgetAt = kFailedAt + 2,
    kFailureWords = kForgetAt + 2,
  };
  static constexpr Word kMostDoublings = 3;
  static constexpr std::uint32_t kHeader = 7;

  static constexpr bool is_failure_record(Is is) { return is >= Is::StepFailures; }
  static constexpr std::uint32_t field_words(Is is) {
    switch (is) {
      case Is::Plan: return kLog;
      case Is::Promise: return kPromiseWords;
      case Is::Contest: return kLosers + kMostLosers;
      case Is::DeadEnd:
      case Is::Asking:
      case Is::WonClaim: return 2;
      case Is::Method: return kMethodWords;
      case Is::Mail: return kMailWords;
      case Is::Cue: return kCueWords;
      case Is::Items: return kItemsFields;
      case Is::Seeds:
      case Is::Lost:
      case Is::Place: return 1;
      case Is::LastHeld: return kLastHeldWords;
      case Is::Searched: return kSearchedWords;
      case Is::Tally: return kTallyWords;
      default: return is_failure_record(is) ? std::uint32_t{kFailureWords} : 0;
    }
  }

  explicit Note(Word* words = nullptr) : words_(words) {}
  explicit operator bool() const { return words_ != nullptr; }

  Is is() const { return static_cast<Is>(words_[0]); }
  bool belongs_to_plan() const { return is() <= Is::Contest; }
  // Then its key is that node's frame offset, and it is saved with the node.
  bool belongs_to_node() const { return is() <= Is::Items; }
  std::uint32_t size() const { return words_[1]; }
  std::uint32_t key() const { return words_[2]; }
  // It is dropped in the agent's first turn from then on.
  Time until() const { return load_pair(words_ + 3); }
  void set_until(Time time) const { store_pair(words_ + 3, time); }
  // What is a change to a Plan, a Contest or a DeadEnd.
  DependencyMask dependencies() const { return load_pair(words_ + 5); }
  void set_dependencies(DependencyMask dependencies) const { store_pair(words_ + 5, dependencies); }
  Word* body() const { return words_ + kHeader; }
  std::span<Word> arguments() const { return {body() + field_words(is()), words_ + size()}; }
  std::span<Word> log() const {
    DANDORI_ASSERT(words_ != nullptr && is() == Is::Plan);
    return {body() + kLog, body()[kLogSize]};
  }

  // So that it is its own iterator.
  Note operator*() const { return *this; }
  void operator++() {
    DANDORI_ASSERT(size() >= kHeader);
    words_ += size();
  }
  bool operator==(const Note&) const = default;

 private:
  friend class Notes;
  Word* words_;
};

// What a running plan sleeps on. It lies in its Plan note, and `set_wake_conditions` works it out.
struct PlanWatch {
  static PlanWatch of(Note plan) {
    PlanWatch watch;
    std::memcpy(static_cast<void*>(&watch), plan.body() + Note::kWatch, sizeof watch);
    return watch;
  }
  void keep_in(Note plan) const { std::memcpy(plan.body() + Note::kWatch, this, sizeof *this); }

  DependencyMask urgent = kAllDependencies;  // a change to anything else can wait for its next thought
  Time think_at = 0;                         // never, while an `uninterrupted` runs in it
  const Behavior* node = nullptr;
};
static_assert(sizeof(PlanWatch) <= (Note::kLog - Note::kWatch) * sizeof(Word));

class Notes {
 public:
  Note begin() const { return Note(words_.begin()); }
  Note end() const { return Note(words_.end()); }
  bool empty() const { return words_.empty(); }
  template <class... Kinds>
  bool has(Kinds... any) const {
    return (kinds_ & (bit_of(any) | ...)) != 0;
  }

  Note find(Note::Is is, std::uint32_t key) const {
    if (!has(is)) return Note();
    for (const Note note : *this) {
      if (note.is() == is && note.key() == key) return note;
    }
    return Note();
  }
  Note find(Note::Is is, std::uint32_t key, const Word* arguments) const {
    return has(is) ? find_by_arguments(is, key, arguments) : Note();
  }
  // Null if there is no memory. Its fields are 0.
  Note add(const Allocator& allocator, Note::Is is, std::uint32_t key, Time until, std::span<const Word> arguments);
  // The same, with a body for the caller to fill.
  Note add_blank(const Allocator& allocator, Note::Is is, std::uint32_t key, Time until, std::size_t body_words);
  bool reserve(const Allocator& allocator, std::size_t more) { return words_.reserve(allocator, words_.size() + more); }
  void erase(Note note);
  template <class Test>
  bool erase_if(Test&& test) {
    const std::uint32_t size = words_.size();
    for (Note note = begin(); note != end();) {
      if (test(note)) {
        erase(note);
      } else {
        ++note;
      }
    }
    return size != words_.size();
  }
  void release(const Allocator& allocator) { words_.release(allocator); }

 private:
  friend class StateCopier;

  static std::uint32_t bit_of(Note::Is is) { return 1U << static_cast<unsigned>(is); }
  Note find_by_arguments(Note::Is is, std::uint32_t key, const Word* arguments) const;

  Buffer<Word> words_;
  std::uint32_t kinds_ = 0;  // those that it has, since most kinds are rare
};

// The types of a note's arguments.
// Those of a Method go by its alternative, and a Bookmark has its own.
std::span<const TypeId> argument_types(const DomainData& domain, Note::Is is, std::uint32_t key);

// The indices that name a cell.
void indices_of(const Variable& variable, std::uint64_t cell, Word* indices);
// How many words of a History a trajectory preference has.
std::uint32_t history_size(const Schema& schema, const Preference& preference);
// The arguments of the combination at that position among a preference's words in a History.
void history_arguments(const Schema& schema, const Preference& preference, std::uint32_t position, Word* arguments);

}  // namespace dandori::detail
