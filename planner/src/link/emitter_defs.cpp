// How the Emitter writes defs out, and which of them a search remembers.
#include "link/emitter.hpp"

namespace dandori::detail {

[[gnu::noinline]] Emitter::Locals Emitter::enter_def(const Term& call, Locals locals) {
  const Locals own = this->locals(program_.defs[call.value].local_count);
  for (std::size_t i = 0; i < call.operands.size(); ++i) own[i] = value(call.operands[i], locals);
  return own;
}

[[gnu::noinline]] void Emitter::def_into(Slot target, const Term& call, Locals locals) {
  const Remembered* kept = remembered(call, locals);
  Label known;
  if (kept != nullptr) jump({.opcode = Opcode::Recall, .a = target, .b = kept->slot, .c = kept->mask}, known);
  value_into(target, program_.defs[call.value].body, enter_def(call, locals));
  if (kept != nullptr) emit({.opcode = Opcode::Remember, .a = target, .b = kept->slot, .c = kept->mask});
  land(known);
}

Word Emitter::changed_bit(std::uint32_t variable) const {
  return program_.variables[variable].can_change() ? 1U << variable % 32 : 0;
}

// Sibling methods and preferences tend to ask the same things of the first state. A def qualifies if its arguments are
// constants or plain variables, and it has to look something up.
[[gnu::noinline]] const Emitter::Remembered* Emitter::remembered(const Term& term, Locals locals) {
  if (term.form != Form::Def) return nullptr;
  Word key[limits::kParameters + 1] = {term.value};
  Word mask = 0;
  for (std::size_t i = 0; i < term.operands.size(); ++i) {
    const Slot slot = slot_of(term.operands[i], locals).value_or(kNoSlot);
    if (slot >= changed_bits_.size() && !constant_in(slot)) return nullptr;
    if (slot < changed_bits_.size()) mask |= changed_bits_[slot];
    key[i + 1] = slot;
  }
  const auto [entry, added] = remembered_.find_or_add({key, term.operands.size() + 1});
  if (added) {
    const Def& def = program_.defs[term.value];
    footprint_.clear();
    footprint_.add(def.body);
    bool looks_up = !footprint_.externs().empty() || def.extent.steps > def.extent.size;
    for (const std::uint32_t variable : footprint_.reads()) {
      looks_up |= !program_.variables[variable].axes.empty();
      mask |= changed_bit(variable);
    }
    if (looks_up) {
      entry->slot = initial_.size();
      entry->mask = mask;
      initial_.resize(initial_.size() + 2);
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
