// How the Emitter avoids working a value out twice: remembered defs, facts, and reuse within a primitive.
#include "lower/emitter.hpp"

namespace dandori::detail {
namespace {

// And without a loop.
bool is_short(const Extent& extent, std::uint32_t most) { return extent.steps <= std::min(extent.size, most); }

}  // namespace

Emitter::Locals Emitter::enter_def(const Term& call, Locals locals) {
  const Locals own = this->locals(program_.defs[call.value].local_count);
  for (std::size_t i = 0; i < call.operands.size(); ++i) own[i] = value(call.operands[i], locals);
  return own;
}

Slot Emitter::def_into(Slot target, const Term& call, Locals locals) {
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

Word Emitter::changed_bit(const Variable& variable) const {
  return variable.can_change() ? 1U << (&variable - program_.variables.data()) % 31 : 0;
}

// False unless they are all constants or plain variables.
bool Emitter::list_arguments(const Term& term, Locals locals, Word* slots, Word& mask) {
  for (const Term& operand : term.operands) {
    const Slot slot = *slots++ = slot_of(operand, locals).value_or(kNoSlot);
    if (slot >= changed_bits_.size() && !is_constant(slot)) return false;
    if (slot < changed_bits_.size()) mask |= changed_bits_[slot];
  }
  return true;
}

// True if it reads a table that plans change.
bool Emitter::trace_reads(const Term& term, Word& mask) {
  footprint_.clear();
  footprint_.add(term);
  bool reads_table = false;
  for (const std::uint32_t index : footprint_.reads()) {
    const Variable& variable = program_.variables[index];
    reads_table |= !variable.axes.empty() && variable.can_change();
    mask |= changed_bit(variable);
  }
  return reads_table;
}

// Sibling methods and preferences tend to ask the same things of the first state. A def qualifies if it is dear enough.
Emitter::Remembered* Emitter::remembered(const Term& term, Locals locals) {
  if (term.form != Form::Def) return nullptr;
  Word key[limits::kParameters + 1] = {term.value};
  Word mask = 0;
  if (!list_arguments(term, locals, key + 1, mask)) return nullptr;
  const auto [entry, added] = remembered_.find_or_add({key, term.operands.size() + 1});
  const Def& def = program_.defs[term.value];
  if (added && (trace_reads(def.body, mask) || !footprint_.externs().empty() || !is_short(def.extent, 24))) {
    entry->slot = add_slot();
    add_slot();
    watched_bits_ |= entry->mask = mask;
  }
  return entry->slot == kNoSlot ? nullptr : entry;
}

// Skills' conditions come back in each of their methods and preferences. What qualifies is a cell or a short def that
// asks the host nothing, by itself or against a constant. That cannot fail or have any effect, so it does no harm to
// test one that the search never comes to. A Domain without preferences has no facts, since a FirstPlanSearch may skip
// the prologue.
const Emitter::Fact* Emitter::fact(const Term& term, Locals locals, bool wanted) {
  if (program_.preferences.empty()) return nullptr;
  const Term* subject = &term;
  constexpr std::size_t kHead = 6;
  Word key[kHead + limits::kParameters] = {};
  for (std::size_t side = 0; side < 2 && term.form == Form::Compute; ++side) {
    if (!term.operands[side].is_constant()) continue;
    subject = &term.operands[1 - side];
    key[3] = static_cast<Word>(side + 1);
    key[4] = static_cast<Word>(term.arith);
    key[5] = term.operands[side].value;
  }
  const bool is_call = subject->form == Form::Def && is_short(program_.defs[subject->value].extent, 64);
  Word mask = 0;
  if ((!is_call && subject->form != Form::Variable) || !list_arguments(*subject, locals, key + kHead, mask))
    return nullptr;
  key[0] = wanted ? 1 : 0;
  key[1] = is_call ? 1 : 0;
  key[2] = subject->value;
  const auto [entry, added] = facts_.find_or_add({key, kHead + subject->operands.size()});
  if (added && next_fact_ != 0) {
    trace_reads(term, mask);
    entry->mask = mask;
    entry->bit = std::exchange(next_fact_, next_fact_ << 1);
    test_in_prologue(term, locals, wanted, entry->bit);
    if (Remembered* kept = wanted ? remembered(term, locals) : nullptr) kept->fact = entry->bit;
  }
  return entry->bit == 0 ? nullptr : entry;
}

void Emitter::test_in_prologue(const Term& term, Locals locals, bool wanted, Word bit) {
  std::swap(code_, prologue_);
  in_prologue_ = true;
  Label otherwise;
  Slot holds = constant(1);
  if (term.form == Form::Variable && wanted) {
    holds = value(term, locals);
  } else if (term.form == Form::Def) {
    jump_if(!wanted, program_.defs[term.value].body, enter_def(term, locals), otherwise);
  } else {
    jump_if(!wanted, term, locals, otherwise);
  }
  emit({.opcode = Opcode::RaiseBit, .a = map_.facts, .b = holds, .c = static_cast<Word>(std::countr_zero(bit))});
  land(otherwise);
  in_prologue_ = false;
  unpaid_ = 0;
  std::swap(code_, prologue_);
}

void Emitter::recheck(const Fact& fact, bool outcome, const Term& term, Locals locals, Label& target) {
  if (fact.mask == 0) return;
  if ((map_.changeable_facts & fact.bit) == 0) rechecked_.push(&fact);
  map_.changeable_facts |= fact.bit;
  watched_bits_ |= fact.mask;
  Label unchanged;
  jump({.opcode = Opcode::JumpBitClear, .a = map_.changed, .b = fact.mask}, unchanged);
  jump_if(outcome, term, locals, target);
  land(unchanged);
}

std::array<Write, 2> Emitter::change_flags_of(const Alternative& alternative, const FluentSet& live) {
  if (watched_bits_ == 0) return {};
  footprint_.clear();
  footprint_.add(alternative);
  Word bits = 0;
  const auto add = [&](std::uint32_t variable) {
    bits |= live.has(variable) ? changed_bit(program_.variables[variable]) : 0;
  };
  std::ranges::for_each(footprint_.writes(), add);
  if (alternative.duration.term != nullptr && (timer_bits_ & watched_bits_) != 0) {
    // Going through very many for each step would make linking quadratic, and a bit too many only costs a look.
    constexpr std::size_t kMostTimersToldApart = 16;
    if (program_.timers.size() > kMostTimersToldApart) {
      bits |= timer_bits_;
    } else {
      std::ranges::for_each(program_.timers, add);
    }
  }
  bits &= watched_bits_;
  Word facts = 0;
  for (const Fact* fact : rechecked_) facts |= (fact->mask & bits) != 0 ? fact->bit : 0;
  return {{{map_.changed, ~bits, bits}, {map_.facts, ~facts, facts}}};
}

void Emitter::begin_alternative(bool primitive) {
  in_primitive_ = primitive;
  reusable_.clear();
  written_ = 0;
}

// The instruction reads that table, or is arithmetic. Sound because a result is only kept where no jump can pass it by,
// and is only used while nothing that it was made from has been written.
Slot Emitter::emit_or_reuse(Instruction instruction, std::uint32_t table, std::span<const Slot> operands) {
  const Slot first = map_.facts + 1;
  const auto is_steady = [&](Slot slot) {
    if (slot < map_.state_words()) return (changed_bits_[slot] & written_) == 0;
    return slot < map_.preference_locals || slot - first < kReusableSlots || is_constant(slot);
  };
  if (in_primitive_ && operands.size() <= 3 && std::ranges::all_of(operands, is_steady) &&
      (table == kNoIndex || (changed_bit(program_.variables[table]) & written_) == 0)) {
    Operation operation = {table, static_cast<Word>(instruction.arith)};
    std::ranges::copy(operands, operation.begin() + 2);
    const auto index = static_cast<std::uint32_t>(std::ranges::find(reusable_, operation) - reusable_.begin());
    if (index != reusable_.size()) return first + index;
    if (open_labels_ == 0 && index != kReusableSlots) {
      reusable_.push(operation);
      instruction.a = first + index;
    }
  }
  emit(instruction);
  return instruction.a;
}

}  // namespace dandori::detail
