// The search's instruction set, for a register machine whose registers are one array of words:
//
//   [ own state | shared state | watches | the task's locals | a preference's locals | flags | constants, temporaries ]
//
// Most conditions need no instructions at all: a Test is one mask and one comparison on one word. opcodes.def lists the
// instructions, and search/machine.cpp runs them.
#pragma once

#include "program/schema.hpp"

namespace dandori::detail {

// A position in the search's one array of words: variables, locals, constants and temporaries alike.
using Slot = std::uint32_t;
constexpr Slot kNoSlot = ~Slot{0};

enum class Opcode : std::uint8_t {
#define DANDORI_OPCODE(name) name,
#include "lower/opcodes.def"
#undef DANDORI_OPCODE
};

// A table, and the Slots that hold its indices.
struct TableUse {
  struct Index {
    Slot slot;
    Word first;
    std::uint32_t count;
  };
  const Variable* variable = nullptr;
  std::span<const Index> indices;
  Slot words = 0;  // where the inline words of its State or World begin
  // For speed, the indices again, and some of the variable. In a row, all indices but `inner` are constants, and the
  // cell is `base + stride * inner`. Otherwise there are two, and `outer` is the first.
  Index outer = {};
  Index inner = {};
  std::uint32_t stride = 1;
  std::uint32_t base = 0;
  bool is_row = false;
  Word initial = 0;
  std::uint32_t place = 0;
  std::uint32_t shared = 0;  // 1 or 0
  // What tells its Overlays from those of other tables, of which a link's memory allows fewer than 2^19.
  std::uint32_t tag = 0;
};

struct Instruction {
  Opcode opcode = Opcode::Succeed;
  Arith arith = Arith::Equal;
  std::uint32_t a = 0;
  std::uint32_t b = 0;
  std::uint32_t c = 0;
  std::uint32_t d = 0;
  const TableUse* table = nullptr;
};

// Bools that share a word, or one comparison with a constant. The default always passes.
struct Test {
  Slot slot = 0;
  Word mask = 0;
  Word low = 0;
  Word span = 0;

  bool passes(const Word* memory) const { return (memory[slot] & mask) - low <= span; }
};

// Tests and Writes count as no work, so a Guard or an effect has no more than this many. The rest is code.
constexpr std::uint32_t kMostUnpaid = 128;

// The number of the empty set; see watches.hpp.
constexpr Word kNoWatches = 0;

// Of MemoryMap::changed.
constexpr Word kAlwaysChanged = 1U << 31;

// A condition: all of the tests, and then the code, if there is any.
struct Guard {
  Test first;
  bool has_more = false;
  Word code_after = 0;  // the code cannot fail, and is skipped, until MemoryMap::changed has one of these bits
  std::span<const Test> others;
  const Instruction* code = nullptr;
};

// A value, which is in `slot` once the code has run, if there is any.
struct Formula {
  const Instruction* code = nullptr;
  Slot slot = kNoSlot;
  bool is_int = false;

  bool exists() const { return slot != kNoSlot; }
};

// How many items a Source has that counts from `first` to `last`.
constexpr Word count_items(Word first, Word last, std::uint32_t most) {
  return static_cast<Word>(std::clamp<std::int64_t>(std::int64_t{as_int(last)} - as_int(first) + 1, 0, most));
}

// The Source of a pick.
struct SourceCode {
  Formula first;
  Formula last;
  Formula item;  // with the counter in the pick's own Slot
  std::uint32_t most = 0;
  bool is_range = false;  // the items are the counter's values
};

// Sets some bits of a word to constants, or, keeping them all, adds a constant to an int.
struct Write {
  Slot slot = 0;
  Word keep = 0;
  Word added = 0;

  Word applied_to(Word word) const { return add_ints(word & keep, added); }
};

// The state's words come first, then those of the World.
struct MemoryMap {
  Slot shared = 0;
  // Where a Call's arguments go, just after the state. In a Domain with watches, their set comes before the locals.
  Slot arguments = 0;
  Slot task_locals = 0;
  Slot preference_locals = 0;  // or those of a watch
  Slot starting = 0;           // the alternative that starts at this point, or kNoIndex
  Slot finishing = 0;
  Slot changed = 0;        // a bit, of 31 that they share, for each variable that the plan so far may have changed
  Slot search_number = 0;  // the next Slot
  // A fact is a condition that the prologue tests in the first state. Its bit here is set if it held, or if the plan so
  // far may have changed it.
  Slot facts = 0;
  Word changeable_facts = 0;
  const Instruction* prologue = nullptr;
  std::span<const Word> initial;  // all of it; only the constants matter

  std::span<const Slot> slot_lists;

  Slot state_words() const { return arguments; }
  Slot words_of(const Variable& variable) const { return variable.info.shared ? shared : 0; }
};

}  // namespace dandori::detail
