// A Machine holds the state that a search is in, and interprets the code of lower/instruction.hpp on it.
//
// There is one state, changed in place. Each write leaves its old value on the trail, and backtracking undoes the
// trail.
#pragma once

#include "search/stack.hpp"
#include "search/watch_sets.hpp"
#include "search/watchdog.hpp"
#include "support/assert.hpp"

namespace dandori::detail {

struct Undo {
  const Undo* previous;
  Word* where;
  Word before;
};

// A word of a large table that the search has written to. The Table itself is never changed.
struct Overlay {
  std::uint64_t key = 0;
  Word value = 0;
  Word original = 0;
  std::uint32_t relevance_bit = 0;

  static const Overlay& holding(const Word* value) {
    return *reinterpret_cast<const Overlay*>(reinterpret_cast<const std::byte*>(value) - offsetof(Overlay, value));
  }
};

// The index of the word in the array that begins at `first`. It is larger than any index if the word is elsewhere.
inline std::size_t words_between(const Word* first, const Word* word) {
  return (reinterpret_cast<std::uintptr_t>(word) - reinterpret_cast<std::uintptr_t>(first)) / sizeof(Word);
}

// What all the Machines of one search have in common.
struct QueryMemory {
  explicit QueryMemory(Escape& escape) : watchdog(escape) {}

  WatchSets& watch_sets() {
    if (made_watch_sets == nullptr) made_watch_sets = arena->make(WatchSets(*arena));
    return *made_watch_sets;
  }

  Arena* arena = nullptr;
  std::uint64_t seed = 0;
  WatchSets* made_watch_sets = nullptr;
  Watchdog watchdog;
};

class Machine {
 public:
  Machine() = default;
  // Good for any number of searches of that Domain.
  Machine(const DomainData& domain, const Snapshot& snapshot, ExternAnswers& answers, QueryMemory& query, Arena& arena);
  // Takes the state from the Snapshot.
  void reset();
  // For when the Snapshot's have moved.
  void find_tables() {
    tables_[0] = snapshot_->own_tables;
    tables_[1] = snapshot_->shared_tables;
  }
  // Only the state's inline words.
  void load_words(const Word* own, const Word* shared) {
    const auto copy = [](const Word* from, Word* to) { std::memcpy(to, from, kCopiedWords * sizeof(Word)); };
    copy(own, memory);
    for (Slot at = kCopiedWords; at != state_words_; at += kCopiedWords) {
      copy(at < map_->shared ? own + at : shared + (at - map_->shared), memory + at);
    }
  }

  // For work in a loop that cannot pause. It may end the search; see Watchdog.
  void spend(std::int64_t work) {
    if ((fuel -= work) < 0) [[unlikely]]
      overdraw();
  }

  bool run(const Instruction* code);
  bool passes_rest(const Guard& guard);
  bool passes(const Guard& guard) { return guard.first.passes(memory) && (!guard.has_more || passes_rest(guard)); }
  Word value(const Formula& formula) {
    DANDORI_ASSERT(formula.slot < map_->initial.size());
    if (formula.code != nullptr) run(formula.code);
    return memory[formula.slot];
  }
  double number(const Formula& formula) {
    const Word word = value(formula);
    return formula.is_int ? as_int(word) : static_cast<double>(as_float(word));
  }
  // kNoCell if an index is none.
  std::uint64_t cell_of(const TableUse& use) const;

  void set(Word* where, Word value) {
    const Word before = std::exchange(*where, value);
    if (before != value) trail = new (stack.push<Undo>()) Undo{trail, where, before};
  }
  void apply_effect(const AlternativeCode& alternative) {
    DANDORI_ASSERT(alternative.primitive);
    for (const Write& write : alternative.writes) set(memory + write.slot, write.applied_to(memory[write.slot]));
    if (alternative.effect != nullptr) run(alternative.effect);
  }
  void undo_to(const Undo* mark) {
    for (; trail != mark; trail = trail->previous) {
      DANDORI_ASSERT(trail != nullptr);
      *trail->where = trail->before;
    }
  }

  const Snapshot& snapshot() const { return *snapshot_; }
  const MemoryMap& map() const { return *map_; }
  std::uint64_t seed() const { return query_->seed; }
  // In the order of their first writes.
  std::span<Overlay* const> overlays() const { return {places_ + place_mask_ + 1, overlay_count_}; }

  Word* memory = nullptr;
  Word* arguments = nullptr;         // where those of a Call go; see MemoryMap
  Word* locals = nullptr;            // of the alternative at hand
  Word* preference_state = nullptr;  // how far each preference has come; see PreferenceTracker
  std::int64_t fuel = 0;             // work left before a pause
  const Undo* trail = nullptr;
  Stack stack;

 private:
  static constexpr std::size_t kFirstPlaces = 8;

  void overdraw() const;
  Word dense_word(const TableUse& use, std::uint32_t cell) const;
  Word written_word(const TableUse& use, std::uint32_t cell) const;
  Word load(const TableUse& use) const;
  void store(const TableUse& use, Word value);
  void store_dense(const TableUse& use, Word value);
  Overlay*& place_of_overlay(std::uint64_t key) const;
  Overlay* find_overlay(std::uint64_t key) const;
  Word* overlay_of(const TableUse& use, std::uint64_t position);
  Word* add_overlay(const TableUse& use, std::uint64_t position);
  Word ask(const Instruction& instruction);
  bool next_member(const Instruction& instruction);
  bool next_count(const Instruction& instruction);
  Word member_after(const Instruction& instruction) const;
  Word add_watch(const Instruction& instruction);
  bool watches_hold(Word set);
  void run_down_each(std::span<Word> timers, float seconds);
  void run_down_timers(std::span<Word> timers, float seconds);

  Slot state_words_ = 0;
  const Snapshot* snapshot_ = nullptr;
  const MemoryMap* map_ = nullptr;
  const DomainData* domain_ = nullptr;
  ExternAnswers* answers_ = nullptr;
  QueryMemory* query_ = nullptr;
  Arena* arena_ = nullptr;

  const Table* tables_[2] = {};  // by TableUse::shared
  Word* changed_ = nullptr;      // the search's number follows it
  // The Overlays by key, with open addressing. It is at most half full, and the list of them all follows it.
  Overlay** places_ = nullptr;
  Overlay** first_places_ = nullptr;
  std::size_t place_mask_ = kFirstPlaces - 1;
  std::size_t overlay_count_ = 0;
  Overlay* newest_ = nullptr;  // which is often the only one
};

}  // namespace dandori::detail
