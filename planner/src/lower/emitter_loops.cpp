// The Emitter's code for loops, over the members of a type or the items of a Source.
#include "lower/emitter.hpp"

namespace dandori::detail {

std::uint32_t Emitter::begin_loop(const Term& loop, Locals locals, Label& done) {
  return begin_loop(loop.over, loop.source(), loop.value, locals, done);
}

std::uint32_t Emitter::begin_loop(TypeId type, const Term* source, std::uint32_t local, Locals locals, Label& done) {
  const Slot member = temporary();
  const Slot counter = temporary();
  if (source == nullptr) {
    locals[local] = member;
    emit({.opcode = Opcode::Move, .a = counter, .b = constant(0)});
    jump({.opcode = Opcode::NextMember, .a = member, .b = counter, .c = type}, done);
    return code_.size() - 1;
  }
  DANDORI_ASSERT(source->form == Form::Source);
  const Slot left = temporary();
  value_into(counter, source->operands[0], locals);
  emit({.opcode = Opcode::CountItems,
        .a = left,
        .b = counter,
        .c = value(source->operands[1], locals),
        .d = source->over});
  const std::uint32_t again = code_.size();
  jump({.opcode = Opcode::NextCount, .a = member, .b = counter, .c = left}, done);
  locals[source->value] = member;
  // A copy, since the body of a `for` may write to where the item came from.
  for (const Term& word : source->item()) locals[local++] = source->is_range() ? member : copy_of(word, locals);
  return again;
}

void Emitter::total_into(Slot target, const Term& term, Locals locals) {
  Label done;
  emit({.opcode = Opcode::Move, .a = target, .b = constant(0)});
  const std::uint32_t again = begin_loop(term, locals, done);
  const Slot part = value(term.operands[0], locals);
  emit({term.type == kIntType ? Opcode::AddInt : Opcode::AddFloat, Arith::AddFloat, target, target, part});
  jump_back(again);
  land(done);
}

void Emitter::best_into(Slot target, const Term& term, Locals locals) {
  Label done;
  Label take;
  Label skip;
  const Slot highest = temporary();
  emit({.opcode = Opcode::Move, .a = target, .b = constant(0)});
  const std::uint32_t again = begin_loop(term, locals, done);
  jump_if(false, term.operands[0], locals, skip);
  // A list may hold none, which is never the best.
  if (term.source() != nullptr) jump({.opcode = Opcode::JumpEqual, .a = locals[term.value], .b = constant(0)}, skip);
  const Slot score = value(term.operands[1], locals);
  const Opcode at_most = term.operands[1].type == kIntType ? Opcode::JumpLessEqualInt : Opcode::JumpLessEqualFloat;
  jump({.opcode = Opcode::JumpEqual, .a = target, .b = constant(0)}, take);
  jump({.opcode = at_most, .a = score, .b = highest}, skip);
  land(take);
  emit({.opcode = Opcode::Move, .a = highest, .b = score});
  emit({.opcode = Opcode::Move, .a = target, .b = locals[term.value]});
  land(skip);
  jump_back(again);
  land(done);
}

SourceCode Emitter::source_code(const Term& source, Locals locals, Slot pick) {
  DANDORI_ASSERT(source.form == Form::Source);
  SourceCode code{.most = source.over, .is_range = source.is_range()};
  code.first = formula(source.operands[0], locals);
  code.last = formula(source.operands[1], locals);
  locals[source.value] = pick;
  code.item = formula(source.operands[2], locals);
  locals[source.value] = kNoSlot;
  return code;
}

}  // namespace dandori::detail
