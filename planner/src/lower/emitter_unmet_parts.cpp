// Code that says how far a condition is from holding, by which the heuristics work towards a `require`.
#include "lower/emitter.hpp"

namespace dandori::detail {

Formula Emitter::unmet_parts(const Term& condition, Locals locals) {
  footprint_.clear();
  footprint_.add(condition);
  if (!footprint_.externs().empty()) return {};
  const Slot count = temporary();
  emit({.opcode = Opcode::Move, .a = count, .b = constant(0)});
  count_unmet(count, condition, locals, true);
  return {finish(), count, true};
}

void Emitter::count_unmet(Slot count, const Term& term, Locals locals, bool wanted) {
  const std::uint32_t in_use = temporaries_in_use_;
  Label done;
  if (term.form == Form::Not) {
    count_unmet(count, term.operands[0], locals, !wanted);
  } else if (term.form == Form::Def) {
    count_unmet(count, program_.defs[term.value].body, enter_def(term, locals), wanted);
  } else if (term.form == (wanted ? Form::And : Form::Or)) {
    for (const Term& part : term.operands) count_unmet(count, part, locals, wanted);
  } else if (term.form == (wanted ? Form::Forall : Form::Exists)) {
    const std::uint32_t again = begin_loop(term, locals, done);
    count_unmet(count, term.operands[0], locals, wanted);
    jump_back(again);
  } else {
    jump_if(wanted, term, locals, done);
    if (term.form == Form::Compute && term.arith <= Arith::LessEqualInt && term.operands[0].type == kIntType) {
      const Slot gap = temporary();
      const Slot left = value(term.operands[0], locals);
      emit({Opcode::SubtractInt, Arith::SubtractInt, gap, left, value(term.operands[1], locals)});
      emit({Opcode::Compute, Arith::AbsInt, gap, gap});
      emit({Opcode::AddInt, Arith::AddInt, count, count, gap});
    }
    emit({Opcode::AddInt, Arith::AddInt, count, count, constant(1)});
  }
  land(done);
  temporaries_in_use_ = in_use;
}

}  // namespace dandori::detail
