// One state, changed in place with a trail to undo it, and the interpreter that works on it.
#pragma once

#include "search/stack.hpp"
#include "state/extern_answers.hpp"
#include "support/unreachable.hpp"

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
  std::uint32_t reach_bit = 0;
};

class Machine {
 public:
  Machine() = default;
  // Good for any number of searches of that Domain.
  Machine(const DomainData& domain, const Snapshot& snapshot, ExternAnswers& answers, Arena& arena);
  // Takes the state from the Snapshot.
  void reset();
  // Only its inline words.
  [[gnu::always_inline]] void load_words(const Word* own, const Word* shared) {
    const auto copy = [](const Word* from, Word* to) { std::memcpy(to, from, kCopiedWords * sizeof(Word)); };
    copy(own, memory);
    for (Slot at = kCopiedWords; at != state_words_; at += kCopiedWords) {
      copy(at < map_->shared ? own + at : shared + (at - map_->shared), memory + at);
    }
  }

  bool run(const Instruction* code);
  bool passes_rest(const Guard& guard);
  bool passes(const Guard& guard) { return guard.first.passes(memory) && (!guard.has_more || passes_rest(guard)); }
  Word value(const Formula& formula) {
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
    if (*where == value) return;
    trail = new (stack.push<Undo>()) Undo{trail, where, *where};
    *where = value;
  }
  void apply_effect(const WayCode& way) {
    for (const Write& write : way.writes) set(memory + write.slot, write.applied_to(memory[write.slot]));
    if (way.effect != nullptr) run(way.effect);
  }
  void undo_to(const Undo* mark) {
    for (; trail != mark; trail = trail->previous) *trail->where = trail->before;
  }

  const Snapshot& snapshot() const { return *snapshot_; }
  const MemoryMap& map() const { return *map_; }
  // In the order of their first writes.
  std::span<Overlay* const> overlays() const {
    return overlays_ == nullptr ? std::span<Overlay*>() : overlays_->all.span();
  }

  Word* memory = nullptr;
  Word* locals = nullptr;  // of the way at hand
  Word* marks = nullptr;   // how far each preference has come; see Judge
  std::int64_t fuel = 0;   // work left before a pause
  const Undo* trail = nullptr;
  Stack stack;

 private:
  struct Overlays {
    std::span<Overlay*> by_key;  // open addressing, at most half full
    List<Overlay*> all;
  };

  std::uint32_t short_cell_of(const TableUse& use) const;
  Word load_dense(const TableUse& use) const;
  Word load(const TableUse& use) const;
  Overlay** place_of_overlay(std::uint64_t key) const;
  void store(const TableUse& use, Word value);
  Word* overlay_of(const Variable& variable, std::uint64_t position);
  Word ask(const Instruction& instruction);
  bool next_member(const Instruction& instruction);
  void run_down_timers(float seconds);

  Slot state_words_ = 0;
  const Snapshot* snapshot_ = nullptr;
  const MemoryMap* map_ = nullptr;
  const DomainData* domain_ = nullptr;
  ExternAnswers* answers_ = nullptr;
  Arena* arena_ = nullptr;
  Overlays* overlays_ = nullptr;
};

}  // namespace dandori::detail
