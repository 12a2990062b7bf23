// A Note is something that an agent remembers that has no fixed size or no fixed place in a frame: a plan, a promise of
// `expect`, a cooldown. An agent has few, so they lie side by side in flat words and are searched in a row.
#pragma once

#include "library/domain_data.hpp"
#include "support/buffer.hpp"

namespace dandori::detail {

// Nanoseconds on a Crowd's clock.
using Time = std::uint64_t;
constexpr Time kForever = ~Time{0};
constexpr Time kLastTime = Time{1} << 62;

// A millionth early, so that a whole number of ticks is not missed for the rounding of `dt`.
inline Time time_after(Time now, double seconds) {
  if (seconds <= 0) return now;
  return seconds > 1e9 ? kForever : now + std::max(static_cast<Time>(seconds * (1e9 - 1e3)), Time{1});
}

inline std::uint64_t load_pair(const Word* words) { return words[0] | std::uint64_t{words[1]} << 32; }
inline void store_pair(Word* words, std::uint64_t value) {
  words[0] = static_cast<Word>(value);
  words[1] = static_cast<Word>(value >> 32);
}

// Adding or erasing a note moves the others.
class Note {
 public:
  enum class Is : std::uint8_t {
    Plan,  // of the PlanExecution at frame offset `key`: its frame's end, the Log's size, the Log, and the open methods
    Promise,   // what `expect` said in that PlanExecution: a variable, a cell, its value before and after, and the step
    Excluded,  // the alternative `key` failed with these arguments
    DeadEnd,   // the task `key` had no plan: the earliest time to try again, and its arguments
    Rest,      // the goal `key` sits out with these arguments
    Pause,     // so does the site `key`
    Forced,    // the goal `key`, with these arguments
  };
  enum Field : std::uint32_t {
    kFrameEnd = 0,
    kLogSize,
    kLog,
    kVariable = 0,
    kCell,
    kBefore = kCell + 2,
    kAfter,
    kPromiser,
    kPromiseWords,
    kEarliest = 0,
    kDeadEndArguments = 2,
  };
  static constexpr std::uint32_t kHeader = 7;

  explicit Note(Word* words = nullptr) : words_(words) {}
  explicit operator bool() const { return words_ != nullptr; }

  Is is() const { return static_cast<Is>(words_[0]); }
  std::uint32_t size() const { return words_[1]; }
  std::uint32_t key() const { return words_[2]; }
  // It is dropped in the agent's first turn from then on.
  Time until() const { return load_pair(words_ + 3); }
  void set_until(Time time) const { store_pair(words_ + 3, time); }
  // What is a change to a Plan or a DeadEnd.
  DependencyMask dependencies() const { return load_pair(words_ + 5); }
  void set_dependencies(DependencyMask dependencies) const { store_pair(words_ + 5, dependencies); }
  Word* body() const { return words_ + kHeader; }
  std::span<Word> arguments() const { return {body() + (is() == Is::DeadEnd ? 2 : 0), words_ + size()}; }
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

class Notes {
 public:
  Note begin() const { return Note(words_.begin()); }
  Note end() const { return Note(words_.end()); }
  bool empty() const { return words_.empty(); }

  Note find(Note::Is is, std::uint32_t key) const {
    for (const Note note : *this) {
      if (note.is() == is && note.key() == key) return note;
    }
    return Note();
  }
  Note find(Note::Is is, std::uint32_t key, const Word* arguments) const;
  // Null if there is no memory. The body is for the caller to fill.
  Note add(const Allocator& allocator, Note::Is is, std::uint32_t key, Time until, std::size_t body_words);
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
  Buffer<Word> words_;
};

// The types of a note's arguments.
std::span<const TypeId> argument_types(const Program& program, Note::Is is, std::uint32_t key);

// The indices that name a cell.
void indices_of(const Variable& variable, std::uint64_t cell, Word* indices);
// How many words of a History a trajectory preference has.
std::uint32_t history_size(const Schema& schema, const Preference& preference);
// The arguments of the combination at that position among a preference's words in a History.
void history_arguments(const Schema& schema, const Preference& preference, std::uint32_t position, Word* arguments);

}  // namespace dandori::detail
