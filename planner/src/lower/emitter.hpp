// The Emitter is the code generator: it turns Terms and Statements into Instructions, and gives out the Slots that they
// use.
#pragma once

#include <optional>

#include "lower/instruction.hpp"
#include "lower/liveness.hpp"
#include "program/footprint.hpp"
#include "support/key_table.hpp"

namespace dandori::detail {

// Writes one piece of code at a time. A Slot that it returns is good until the next piece runs. Defs are written out.
class Emitter {
 public:
  // The Slot of each local of a declaration. Loops fill in their own.
  using Locals = std::span<Slot>;
  // A place that jumps go to, which comes after them.
  struct Label {
    std::uint32_t last_jump = kNoIndex;
    bool is_failure = false;
    std::uint32_t unpaid = 0;  // the most of any jump to it; see `pay_for_code`
  };
  // Where a value is without running any code.
  struct Place {
    Slot slot;
    Word mask;
  };
  // See MemoryMap::facts.
  struct Fact : KeyEntry {
    Word bit = 0;
    Word mask = 0;  // as in MemoryMap::changed: what it reads
  };

  Emitter(const Schema& schema, const Program& program, Arena& arena, Arena& scratch);

  const MemoryMap& map() const { return map_; }
  MemoryMap finish_map();

  // The first `count` are at consecutive Slots.
  Locals locals(std::uint32_t total, Slot first = 0, std::uint32_t count = 0);
  Slot constant(Word value);
  bool is_constant(Slot slot) const { return slot < is_constant_.size() && is_constant_[slot]; }
  Word constant_at(Slot slot) const;
  std::optional<Place> place_of(const Term& term, Locals locals);
  // Only if it is a whole word.
  std::optional<Slot> slot_of(const Term& term, Locals locals);

  // True for a call of a def that is worth working out only once in the first state.
  bool is_remembered(const Term& term, Locals locals) { return remembered(term, locals) != nullptr; }
  // That the term has the value `wanted`. Null if it does not qualify. Only between pieces.
  const Fact* fact(const Term& term, Locals locals, bool wanted);
  // As `jump_if`, where the fact's bit is known to be set.
  void recheck(const Fact& fact, bool outcome, const Term& term, Locals locals, Label& target);
  // What a primitive has to set in MemoryMap::changed and MemoryMap::facts, once all code has been written.
  std::array<Write, 2> change_flags_of(const Alternative& alternative, const FluentSet& live);

  // A primitive's Guard, cost and effect run in a row, so each can use what an earlier one has worked out.
  void begin_alternative(bool primitive);
  void note_write(const Variable& variable) { written_ |= changed_bit(variable); }

  Slot value(const Term& term, Locals locals);
  // Not the variable's own Slot, so that it outlasts a write.
  Slot copy_of(const Term& term, Locals locals);
  void value_into(Slot target, const Term& term, Locals locals);
  void jump_if(bool outcome, const Term& term, Locals locals, Label& target);
  void statements(Statements body, Locals locals);
  // Only at the start of a piece.
  void jump_unless_watches_hold(Label& target) {
    jump({.opcode = Opcode::JumpUnlessWatchesHold, .a = map_.arguments}, target);
  }
  // The set, with the watch of the method that is starting.
  Slot add_watch(Slot set, std::uint32_t watch);
  // The index at `left_out` is the first value of its axis.
  TableUse table_use(const Term& cell, Locals locals, std::uint32_t left_out = kNoIndex);
  void store_time(const Variable& timer, const Term& seconds, Locals locals) { store(timer, 0, time(seconds, locals)); }
  void run_down_timers(Slot seconds);

  // Ends the piece. Null if it is empty. Jumps to `failure` make it fail.
  const Instruction* finish(Label failure);
  const Instruction* finish() { return finish(Label()); }
  Formula formula(const Term& term, Locals locals);
  SourceCode source_code(const Term& source, Locals locals, Slot pick);
  // Counts the parts of a condition that fail, and how far each comparison of ints is off. Nothing if it asks the host,
  // since the parts that guard a question must be tested before it.
  Formula unmet_parts(const Term& condition, Locals locals);

 private:
  struct Constant : KeyEntry {
    Slot slot = 0;
  };
  struct ListItem : KeyEntry {
    const TableUse* table_use = nullptr;
  };

  static constexpr std::uint32_t kReusableSlots = 12;
  // A table or kNoIndex, an Arith, and the Slots of the operands.
  using Operation = std::array<Word, 5>;

  // Its key is the def and the Slots of its arguments.
  struct Remembered : KeyEntry {
    Slot slot = kNoSlot;
    Word mask = 0;
    Word fact = 0;  // the bit of the one that it is true, if there is one yet
  };

  // In emitter_reuse.cpp.
  Locals enter_def(const Term& call, Locals locals);
  Slot def_into(Slot target, const Term& call, Locals locals);
  Word changed_bit(const Variable& variable) const;
  bool list_arguments(const Term& term, Locals locals, Word* slots, Word& mask);
  bool trace_reads(const Term& term, Word& mask);
  Remembered* remembered(const Term& term, Locals locals);
  void test_in_prologue(const Term& term, Locals locals, bool wanted, Word bit);
  Slot emit_or_reuse(Instruction instruction, std::uint32_t table, std::span<const Slot> operands);

  // In emitter_loops.cpp. The first two give the loop's local a Slot, and return the instruction to jump back to.
  std::uint32_t begin_loop(const Term& loop, Locals locals, Label& done);
  std::uint32_t begin_loop(TypeId type, const Term* source, std::uint32_t local, Locals locals, Label& done);
  void total_into(Slot target, const Term& term, Locals locals);
  void best_into(Slot target, const Term& term, Locals locals);

  // In emitter_unmet_parts.cpp.
  void count_unmet(Slot count, const Term& term, Locals locals, bool wanted);

  void emit(const Instruction& instruction);
  void pay_for_code();
  Slot add_slot(Word value = 0, bool never_changes = false);
  Slot temporary();
  void jump(Instruction instruction, Label& target);
  void land(Label& label);
  void jump_back(std::uint32_t target);

  // These return `target`, or else a Slot that nothing in the way overwrites.
  Slot work_out(Slot target, const Term& term, Locals locals);
  Slot compute_into(Slot target, const Term& term, Locals locals);
  void find_row(TableUse& use) const;
  const TableUse* add_table_use(const Term& cell, Locals locals);
  Slot read_into(Slot target, const Term& term, Locals locals);
  void ask_into(Slot target, const Term& term, Locals locals);
  void jump_if_compared(bool outcome, const Term& term, Locals locals, Label& target);
  void jump_if_any(bool decisive, const Term& term, Locals locals, Label& target);
  void jump_unless_event(const Term& term, Locals locals, Label& target);
  Slot time(const Term& seconds, Locals locals);
  void store(const Variable& variable, std::uint64_t cell, Slot source);
  void place_lets(Statements body);
  void block(Statements body, Locals locals);
  void assign(const Statement& statement, Locals locals);
  std::optional<std::uint64_t> fixed_cell(const Term& term, Locals locals);

  const Schema& schema_;
  const Program& program_;
  Arena& arena_;
  Arena& scratch_;
  MemoryMap map_;
  List<Word> initial_;
  List<bool> is_constant_;  // by Slot, like `initial_`
  KeyTable<Constant> constants_;
  List<Slot> temporaries_;
  std::uint32_t temporaries_in_use_ = 0;
  List<Slot> let_slots_;  // by local, for the statements at hand

  KeyTable<ListItem> list_items_;  // by variable and constant index
  List<Slot> slot_lists_;
  List<Instruction> code_;
  std::uint32_t open_labels_ = 0;  // that have been jumped to and have not landed, failures apart
  std::uint32_t unpaid_ = 0;       // instructions since the last Spend, by the longest way here
  Footprint footprint_;
  KeyTable<Remembered> remembered_;
  Word watched_bits_ = 0;  // of MemoryMap::changed
  Word timer_bits_ = 0;
  std::span<Word> changed_bits_;  // by Slot of the state
  List<Instruction> prologue_;
  KeyTable<Fact> facts_;
  List<const Fact*> rechecked_;
  Word next_fact_ = 1;
  bool in_prologue_ = false;
  bool in_primitive_ = false;
  List<Operation> reusable_;  // their results are in the Slots after MemoryMap::facts
  Word written_ = 0;          // by the primitive's effect so far
};

}  // namespace dandori::detail
