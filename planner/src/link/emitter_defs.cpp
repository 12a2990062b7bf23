// How the Emitter writes defs out, and which values a search works out only once.
#include "link/emitter.hpp"

namespace dandori::detail {

[[gnu::noinline]] Emitter::Locals Emitter::enter_def(const Term& call, Locals locals) {
  const Locals own = this->locals(program_.defs[call.value].local_count);
  for (std::size_t i = 0; i < call.operands.size(); ++i) own[i] = value(call.operands[i], locals);
  return own;
}

[[gnu::noinline]] Slot Emitter::def_into(Slot target, const Term& call, Locals locals) {
  const Term& body = program_.defs[call.value].body;
  const Remembered* kept = remembered(call, locals);
  if (kept == nullptr) return work_out(target, body, enter_def(call, locals));
  Label known;
  jump({.opcode = Opcode::Recall, .a = target, .b = kept->slot, .c = kept->mask}, known);
  value_into(target, body, enter_def(call, locals));
  emit({.opcode = Opcode::Remember, .a = target, .b = kept->slot, .c = kept->mask});
  land(known);
  return target;
}

// True if it has one value throughout a search. It must be a whole word.
bool Emitter::is_fixed(Slot slot) const {
  return slot < changed_bits_.size() ? changed_bits_[slot] == 0 : holds_[slot] != Holds::Anything;
}

// Every search pays for all of the prologue, so it is short. Without preferences there is none: a Sprint would skip it.
bool Emitter::can_hoist() const {
  constexpr std::uint32_t kMostHoisted = 96;
  return !program_.preferences.empty() && prologue_.size() < kMostHoisted;
}

// The instruction reads that table, or is arithmetic. Sound because neither can fail or has any effect, so it does no
// harm to run one that no branch would have reached.
[[gnu::noinline]] Slot Emitter::emit_or_hoist(Instruction instruction, std::uint32_t variable,
                                              std::span<const Slot> operands) {
  if ((variable == kNoIndex || changed_bit(variable) == 0) &&
      std::ranges::all_of(operands, [this](Slot slot) { return is_fixed(slot); })) {
    Word key[limits::kTableIndices + 2] = {variable, static_cast<Word>(instruction.arith)};
    std::ranges::copy(operands, key + 2);
    Slot& slot = hoisted_.find_or_add({key, operands.size() + 2}).entry->slot;
    if (slot == kNoSlot && can_hoist()) {
      slot = instruction.a = add_slot(Holds::Hoisted, 0);
      prologue_.push(instruction);
    }
    if (slot != kNoSlot) return slot;
  }
  emit(instruction);
  return instruction.a;
}

Word Emitter::changed_bit(std::uint32_t variable) const {
  return program_.variables[variable].can_change() ? 1U << variable % 32 : 0;
}

// Sibling methods and preferences tend to ask the same things of the first state. A def qualifies if its arguments are
// constants or plain variables, and it has to look up something that will not be hoisted.
[[gnu::noinline]] const Emitter::Remembered* Emitter::remembered(const Term& term, Locals locals) {
  if (term.form != Form::Def) return nullptr;
  Word key[limits::kParameters + 1] = {term.value};
  Word mask = 0;
  for (std::size_t i = 0; i < term.operands.size(); ++i) {
    const Slot slot = slot_of(term.operands[i], locals).value_or(kNoSlot);
    if (slot == kNoSlot || (slot >= changed_bits_.size() && !is_fixed(slot))) return nullptr;
    if (slot < changed_bits_.size()) mask |= changed_bits_[slot];
    key[i + 1] = slot;
  }
  const auto [entry, added] = remembered_.find_or_add({key, term.operands.size() + 1});
  if (added) {
    const Def& def = program_.defs[term.value];
    footprint_.clear();
    footprint_.add(def.body);
    bool looks_up = !footprint_.externs().empty() || def.extent.steps > def.extent.size;
    const bool hoists = mask == 0 && can_hoist();
    for (const std::uint32_t variable : footprint_.reads()) {
      looks_up |= !program_.variables[variable].axes.empty() && (!hoists || changed_bit(variable) != 0);
      mask |= changed_bit(variable);
    }
    if (looks_up) {
      entry->slot = add_slot(Holds::Anything, 0);
      add_slot(Holds::Anything, 0);
      entry->mask = mask;
      remembered_masks_ |= mask;
    }
  }
  return entry->slot == kNoSlot ? nullptr : entry;
}

Word Emitter::changed_by(const Way& way) {
  if (remembered_masks_ == 0) return 0;
  footprint_.clear();
  footprint_.add(way);
  Word bits = way.duration.term != nullptr ? timer_bits_ : 0;
  for (const std::uint32_t variable : footprint_.writes()) bits |= changed_bit(variable);
  return bits & remembered_masks_;
}

}  // namespace dandori::detail
