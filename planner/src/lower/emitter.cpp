#include "lower/emitter.hpp"

namespace dandori::detail {

using module::Op;

namespace {

Opcode opcode_for(Arith arith) {
  switch (arith) {
    case Arith::AddInt: return Opcode::AddInt;
    case Arith::SubtractInt: return Opcode::SubtractInt;
    case Arith::MinInt: return Opcode::MinInt;
    case Arith::MaxInt: return Opcode::MaxInt;
    case Arith::AddFloat: return Opcode::AddFloat;
    case Arith::SubtractFloat: return Opcode::SubtractFloat;
    case Arith::MultiplyFloat: return Opcode::MultiplyFloat;
    case Arith::DivideFloat: return Opcode::DivideFloat;
    case Arith::MinFloat: return Opcode::MinFloat;
    case Arith::MaxFloat: return Opcode::MaxFloat;
    case Arith::ToFloat: return Opcode::ToFloat;
    default: return Opcode::Compute;
  }
}

bool is_short_and_dense(const Variable& variable) {
  return variable.storage == Storage::Dense && variable.axes.size() <= 2 && !variable.is_bool();
}

Opcode opcode_to_load(const TableUse& use) {
  const Variable& variable = *use.variable;
  if (is_short_and_dense(variable) && variable.written)
    return use.is_row ? Opcode::LoadWrittenRow : Opcode::LoadWritten;
  if (is_short_and_dense(variable)) return use.is_row ? Opcode::LoadDenseRow : Opcode::LoadDense;
  if (variable.storage != Storage::Inline || variable.axes.size() > 2) return Opcode::LoadCell;
  if (variable.is_bool()) return use.is_row ? Opcode::LoadInlineBitRow : Opcode::LoadInlineBit;
  return use.is_row ? Opcode::LoadInlineRow : Opcode::LoadInline;
}

}  // namespace

Emitter::Emitter(const Schema& schema, const Program& program, Arena& arena, Arena& scratch)
    : schema_(schema),
      program_(program),
      arena_(arena),
      scratch_(scratch),
      initial_(scratch),
      is_constant_(scratch),
      constants_(scratch),
      temporaries_(scratch),
      let_slots_(scratch),

      list_items_(scratch),
      slot_lists_(scratch),
      code_(scratch),
      footprint_(program, scratch),
      remembered_(scratch),
      prologue_(scratch),
      facts_(scratch),
      rechecked_(scratch),
      reusable_(scratch) {
  map_.shared = program.layout.word_count();
  map_.arguments = map_.shared + schema.layout.word_count();
  const bool has_watches = std::ranges::any_of(program.alternatives, &Alternative::is_watched);
  map_.task_locals = map_.arguments + (has_watches ? 1 : 0);
  map_.preference_locals = map_.task_locals + program.most_locals;
  map_.starting = map_.preference_locals + program.most_locals;
  map_.finishing = map_.starting + 1;
  initial_.resize(map_.starting);
  initial_.resize(map_.finishing + 1, kNoIndex);
  map_.changed = initial_.size();
  map_.search_number = map_.changed + 1;
  map_.facts = map_.search_number + 1;
  initial_.resize(map_.facts + 1 + kReusableSlots);
  is_constant_.resize(initial_.size());
  // A query is under no watch.
  if (has_watches) prologue_.push({.opcode = Opcode::Move, .a = map_.arguments, .b = constant(kNoWatches)});
  changed_bits_ = scratch.array<Word>(map_.state_words());
  for (const Variable& variable : program.variables) {
    if (variable.type == kTimerType) timer_bits_ |= changed_bit(variable);
    if (variable.storage != Storage::Inline || variable.is_bool()) continue;
    std::fill_n(changed_bits_.begin() + map_.words_of(variable) + variable.place, variable.cells,
                changed_bit(variable));
  }
}

MemoryMap Emitter::finish_map() {
  code_ = prologue_;
  map_.prologue = finish();
  map_.initial = arena_.copy(initial_);

  map_.slot_lists = arena_.copy(slot_lists_);
  return map_;
}

Emitter::Locals Emitter::locals(std::uint32_t total, Slot first, std::uint32_t count) {
  const Locals slots = scratch_.array<Slot>(total, kNoSlot);
  for (std::uint32_t i = 0; i < count; ++i) slots[i] = first + i;
  return slots;
}

Slot Emitter::add_slot(Word value, bool never_changes) {
  is_constant_.push(never_changes);
  initial_.push(value);
  return initial_.size() - 1;
}

Slot Emitter::constant(Word value) {
  const auto [entry, added] = constants_.find_or_add({&value, 1});
  if (added) entry->slot = add_slot(value, true);
  return entry->slot;
}

Word Emitter::constant_at(Slot slot) const {
  DANDORI_ASSERT(is_constant(slot));
  return initial_[slot];
}

Slot Emitter::temporary() {
  if (temporaries_in_use_ == temporaries_.size()) temporaries_.push(add_slot());
  return temporaries_[temporaries_in_use_++];
}

// Of an inline variable whose indices are constants other than none.
std::optional<std::uint64_t> Emitter::fixed_cell(const Term& term, Locals locals) {
  const Variable& variable = program_.variables[term.value];
  if (variable.storage != Storage::Inline) return std::nullopt;
  const std::uint64_t cell = variable.cell_at([&](std::size_t i) {
    const Term& index = term.operands[i];
    if (index.is_constant()) return index.value;
    return index.form == Form::Local && is_constant(locals[index.value]) ? constant_at(locals[index.value]) : kNoIndex;
  });
  return cell == kNoCell ? std::nullopt : std::optional(cell);
}

std::optional<Emitter::Place> Emitter::place_of(const Term& term, Locals locals) {
  if (term.is_constant()) return Place{constant(term.value), ~Word{0}};
  if (term.form == Form::Local) return Place{locals[term.value], ~Word{0}};
  const auto cell = term.form == Form::Variable ? fixed_cell(term, locals) : std::nullopt;
  if (!cell) return std::nullopt;
  const Variable& variable = program_.variables[term.value];
  const Slot first = map_.words_of(variable) + variable.place;
  const auto position = static_cast<std::uint32_t>(*cell) + variable.bit;
  return variable.is_bool() ? Place{first + position / 32, 1U << position % 32} : Place{first + position, ~Word{0}};
}

std::optional<Slot> Emitter::slot_of(const Term& term, Locals locals) {
  const auto place = place_of(term, locals);
  return place && place->mask == ~Word{0} ? std::optional(place->slot) : std::nullopt;
}

Slot Emitter::value(const Term& term, Locals locals) {
  if (const auto slot = slot_of(term, locals)) return *slot;
  return copy_of(term, locals);
}

Slot Emitter::copy_of(const Term& term, Locals locals) { return work_out(temporary(), term, locals); }

void Emitter::value_into(Slot target, const Term& term, Locals locals) {
  const Slot slot = work_out(target, term, locals);
  if (slot != target) emit({.opcode = Opcode::Move, .a = target, .b = slot});
}

// The term never reads `target`.
Slot Emitter::work_out(Slot target, const Term& term, Locals locals) {
  const std::uint32_t in_use = temporaries_in_use_;
  Label otherwise;
  Label done;
  if (const auto slot = slot_of(term, locals)) {
    if (is_constant(*slot)) return *slot;
    emit({.opcode = Opcode::Move, .a = target, .b = *slot});
  } else if (term.form == Form::Variable) {
    target = read_into(target, term, locals);
  } else if (term.form == Form::Def) {
    target = def_into(target, term, locals);
  } else if (term.form == Form::Extern) {
    ask_into(target, term, locals);
  } else if (term.form == Form::Compute) {
    target = compute_into(target, term, locals);
  } else if (term.form == Form::Count || term.form == Form::Sum) {
    total_into(target, term, locals);
  } else if (term.form == Form::Best) {
    best_into(target, term, locals);
  } else if (term.form == Form::Next) {
    emit({.opcode = Opcode::MemberAfter, .a = target, .b = value(term.operands[0], locals), .c = term.over});
  } else if (term.form == Form::Let) {
    locals[term.value] = value(term.operands[0], locals);
    target = work_out(target, term.operands[1], locals);
    locals[term.value] = kNoSlot;
  } else if (term.form == Form::If) {
    jump_if(false, term.operands[0], locals, otherwise);
    value_into(target, term.operands[1], locals);
    jump({Opcode::Jump}, done);
    land(otherwise);
    value_into(target, term.operands[2], locals);
  } else {
    DANDORI_ASSERT(term.type == kBoolType);
    emit({.opcode = Opcode::Move, .a = target, .b = constant(0)});
    jump_if(false, term, locals, done);
    emit({.opcode = Opcode::Move, .a = target, .b = constant(1)});
  }
  land(done);
  pay_for_code();
  temporaries_in_use_ = in_use;
  return target;
}

Slot Emitter::compute_into(Slot target, const Term& term, Locals locals) {
  Slot slots[3] = {};
  for (std::size_t i = 0; i < term.operands.size(); ++i) slots[i] = value(term.operands[i], locals);
  // Adding saturates in fewer instructions.
  const bool adds = term.arith == Arith::SubtractInt && is_constant(slots[1]) && constant_at(slots[1]) != 1U << 31;
  if (adds) slots[1] = constant(0 - constant_at(slots[1]));
  const Arith arith = adds ? Arith::AddInt : term.arith;
  return emit_or_reuse({opcode_for(arith), arith, target, slots[0], slots[1], slots[2]}, kNoIndex,
                       {slots, term.operands.size()});
}

TableUse Emitter::table_use(const Term& cell, Locals locals, std::uint32_t left_out) {
  const Variable& variable = program_.variables[cell.value];
  const auto indices = arena_.array<TableUse::Index>(variable.axes.size());
  for (std::size_t i = 0; i < indices.size(); ++i) {
    const Axis& axis = variable.axes[i];
    indices[i] = {i == left_out ? constant(axis.first) : value(cell.operands[i], locals), axis.first, axis.count};
  }
  TableUse use{.variable = &variable,
               .indices = indices,
               .words = map_.words_of(variable),
               .outer = indices.front(),
               .inner = indices.back(),
               .is_row = indices.size() == 1,
               .initial = variable.initial,
               .place = variable.place,
               .shared = variable.info.shared ? 1U : 0U};
  use.tag = use.place * 2 + use.shared;
  if (indices.size() == 2) find_row(use);
  return use;
}

void Emitter::find_row(TableUse& use) const {
  const auto offset_of = [&](const TableUse::Index& index) {
    return is_constant(index.slot) ? constant_at(index.slot) - index.first : index.count;
  };
  if (const Word inner = offset_of(use.inner); inner < use.inner.count) {
    use.is_row = true;
    use.base = inner;
    use.stride = std::exchange(use.inner, use.outer).count;
  } else if (const Word outer = offset_of(use.outer); outer < use.outer.count) {
    use.is_row = true;
    use.base = outer * use.inner.count;
  }
}

// Each `for` in a `do` reads every item of its list by a constant index, so those are shared.
const TableUse* Emitter::add_table_use(const Term& cell, Locals locals) {
  if (!program_.variables[cell.value].is_list() || !cell.operands[0].is_constant())
    return arena_.make(table_use(cell, locals));
  const Word key[] = {cell.value, cell.operands[0].value};
  const auto [item, added] = list_items_.find_or_add(key);
  if (added) item->table_use = arena_.make(table_use(cell, locals));
  return item->table_use;
}

Slot Emitter::read_into(Slot target, const Term& term, Locals locals) {
  if (const auto bit = place_of(term, locals)) {
    emit({.opcode = Opcode::LoadBit, .a = target, .b = bit->slot, .c = static_cast<Word>(std::countr_zero(bit->mask))});
    return target;
  }
  const TableUse& use = *add_table_use(term, locals);
  Slot indices[limits::kTableIndices];
  std::ranges::transform(use.indices, indices, &TableUse::Index::slot);
  return emit_or_reuse(
      {.opcode = opcode_to_load(use), .a = target, .c = use.variable->bit, .d = use.words + use.place, .table = &use},
      term.value, {indices, use.indices.size()});
}

void Emitter::ask_into(Slot target, const Term& term, Locals locals) {
  const auto slots = scratch_.array<Slot>(term.operands.size());
  for (std::size_t i = 0; i < slots.size(); ++i) slots[i] = value(term.operands[i], locals);
  emit({.opcode = Opcode::Ask, .a = target, .b = term.value, .c = slot_lists_.size()});
  slot_lists_.append(slots);
}

Slot Emitter::add_watch(Slot set, std::uint32_t watch) {
  const Slot target = temporary();
  emit({.opcode = Opcode::AddWatch, .a = target, .b = set, .c = watch});
  return target;
}

void Emitter::jump_if(bool outcome, const Term& term, Locals locals, Label& target) {
  const std::uint32_t in_use = temporaries_in_use_;
  const bool is_event = term.form == Form::Starts || term.form == Form::Did;
  const Remembered* kept = remembered(term, locals);
  const Opcode on_bit = outcome ? Opcode::JumpBitSet : Opcode::JumpBitClear;
  Label past;
  if (term.form == Form::Not) {
    jump_if(!outcome, term.operands[0], locals, target);
  } else if (kept != nullptr && kept->fact != 0 && in_prologue_) {
    jump({.opcode = on_bit, .a = map_.facts, .b = kept->fact}, target);
  } else if (term.form == Form::Def && kept == nullptr) {
    jump_if(outcome, program_.defs[term.value].body, enter_def(term, locals), target);
  } else if (term.form == Form::Compute) {
    jump_if_compared(outcome, term, locals, target);
  } else if (is_event || term.form == Form::And || term.form == Form::Or || term.form == Form::Exists ||
             term.form == Form::Forall) {
    // One part can decide each of these, and otherwise it has the other value.
    const bool decisive = term.form == Form::Or || term.form == Form::Exists;
    Label& decided = outcome == decisive ? target : past;
    is_event ? jump_unless_event(term, locals, decided) : jump_if_any(decisive, term, locals, decided);
    if (outcome != decisive) jump({Opcode::Jump}, target);
  } else {
    const auto direct = place_of(term, locals);
    const Place place = direct ? *direct : Place{value(term, locals), 1};
    jump({.opcode = on_bit, .a = place.slot, .b = place.mask}, target);
  }
  land(past);
  pay_for_code();
  temporaries_in_use_ = in_use;
}

void Emitter::jump_if_compared(bool outcome, const Term& term, Locals locals, Label& target) {
  const Slot left = value(term.operands[0], locals);
  const Slot right = value(term.operands[1], locals);
  if (term.arith == Arith::Equal) {
    return jump({.opcode = outcome ? Opcode::JumpEqual : Opcode::JumpNotEqual, .a = left, .b = right}, target);
  }
  // There is no NaN, so `not a < b` is `b <= a`.
  const bool strict = (term.arith == Arith::LessInt || term.arith == Arith::LessFloat) == outcome;
  const Opcode on_ints = strict ? Opcode::JumpLessInt : Opcode::JumpLessEqualInt;
  const Opcode on_floats = strict ? Opcode::JumpLessFloat : Opcode::JumpLessEqualFloat;
  jump({.opcode = term.operands[0].type == kFloatType ? on_floats : on_ints,
        .a = outcome ? left : right,
        .b = outcome ? right : left},
       target);
}

void Emitter::jump_if_any(bool decisive, const Term& term, Locals locals, Label& target) {
  if (!term.is_loop()) {
    for (const Term& operand : term.operands) jump_if(decisive, operand, locals, target);
    return;
  }
  Label done;
  const std::uint32_t again = begin_loop(term, locals, done);
  jump_if(decisive, term.operands[0], locals, target);
  jump_back(again);
  land(done);
}

void Emitter::jump_unless_event(const Term& term, Locals locals, Label& target) {
  const Slot event = term.form == Form::Starts ? map_.starting : map_.finishing;
  Label matched;
  for (const AlternativeRange& range : program_.patterns[term.value].ranges) {
    if (range.count != 0)
      jump({.opcode = Opcode::JumpInside, .a = event, .b = range.first, .c = range.count - 1}, matched);
  }
  jump({Opcode::Jump}, target);
  land(matched);
  for (std::uint32_t i = 0; i < term.operands.size(); ++i) {
    if (term.operands[i].form == Form::Wildcard) continue;
    jump({.opcode = Opcode::JumpNotEqual, .a = map_.task_locals + i, .b = value(term.operands[i], locals)}, target);
  }
}

void Emitter::statements(Statements body, Locals locals) {
  if (body.empty()) return;
  let_slots_.clear();
  place_lets(body);
  block(body, locals);
}

// A let may be written in several places, so it has one Slot throughout. That is a temporary, from which nothing is
// ever reused or remembered.
void Emitter::place_lets(Statements body) {
  for (const Statement& statement : body) {
    if (const std::uint32_t local = statement.target.value; statement.op == Op::Let) {
      if (local >= let_slots_.size()) let_slots_.resize(local + 1, kNoSlot);
      if (let_slots_[local] == kNoSlot) let_slots_[local] = temporary();
    }
    if (statement.op != Op::Branch && statement.op != Op::For) continue;
    place_lets(statement.body);
    place_lets(statement.otherwise);
  }
}

void Emitter::block(Statements body, Locals locals) {
  for (const Statement& statement : body) {
    const std::uint32_t in_use = temporaries_in_use_;
    Label otherwise;
    Label done;
    if (statement.op == Op::Branch) {
      jump_if(false, statement.value, locals, otherwise);
      block(statement.body, locals);
      if (!statement.otherwise.empty()) jump({Opcode::Jump}, done);
      land(otherwise);
      block(statement.otherwise, locals);
    } else if (statement.op == Op::For) {
      written_ = ~Word{0};  // a later turn sees all that the body writes
      const Term* source = statement.value.form == Form::Source ? &statement.value : nullptr;
      const std::uint32_t again = begin_loop(statement.target.type, source, statement.target.value, locals, done);
      block(statement.body, locals);
      jump_back(again);
    } else if (statement.op == Op::Let) {
      const Slot result = value(statement.value, locals);  // which may read the let's old value
      locals[statement.target.value] = let_slots_[statement.target.value];
      emit({.opcode = Opcode::Move, .a = locals[statement.target.value], .b = result});
    } else {
      assign(statement, locals);
    }
    land(done);
    pay_for_code();
    temporaries_in_use_ = in_use;
  }
}

void Emitter::assign(const Statement& statement, Locals locals) {
  DANDORI_ASSERT(statement.op != Op::Send && statement.target.form == Form::Variable);
  const Variable& variable = program_.variables[statement.target.value];
  const Slot source = variable.type == kTimerType ? time(statement.value, locals) : value(statement.value, locals);
  if (const auto cell = fixed_cell(statement.target, locals)) return store(variable, *cell, source);
  const TableUse* use = add_table_use(statement.target, locals);
  note_write(variable);
  const Opcode opcode = is_short_and_dense(variable) ? Opcode::StoreDense : Opcode::StoreCell;
  emit({.opcode = opcode, .a = source, .table = use});
}

// A negative time counts as 0.
Slot Emitter::time(const Term& seconds, Locals locals) {
  if (seconds.is_constant()) return constant(run_down(seconds.value, 0));
  const Slot target = temporary();
  emit({Opcode::MaxFloat, Arith::MaxFloat, target, value(seconds, locals), constant(0)});
  return target;
}

void Emitter::run_down_timers(Slot seconds) {
  written_ |= timer_bits_;
  for (const auto& [first, count] :
       {std::pair(Slot{0}, program_.layout.timer_words), std::pair(map_.shared, schema_.layout.timer_words)}) {
    if (count != 0) emit({.opcode = Opcode::RunDown, .a = seconds, .b = first, .c = count});
  }
}

void Emitter::store(const Variable& variable, std::uint64_t cell, Slot source) {
  note_write(variable);
  const Slot first = map_.words_of(variable) + variable.place;
  const auto position = static_cast<std::uint32_t>(cell) + variable.bit;
  if (variable.is_bool()) {
    emit({.opcode = Opcode::StoreBit, .a = first + position / 32, .b = source, .c = position % 32});
  } else {
    emit({.opcode = Opcode::Store, .a = first + position, .b = source});
  }
}

void Emitter::emit(const Instruction& instruction) {
  constexpr std::uint32_t kInstructionsOfAQuestion = 8;
  unpaid_ += instruction.opcode == Opcode::Ask ? kInstructionsOfAQuestion : 1;
  code_.push(instruction);
}

// A task or a round of a loop counts as one unit of work, which covers only so much code. The prologue is short.
void Emitter::pay_for_code() {
  constexpr std::uint32_t kInstructionsPerUnit = 64;
  if (unpaid_ < kInstructionsPerUnit || in_prologue_) return;
  emit({Opcode::Spend});
  unpaid_ = 0;
}

// Until a Label lands, the jumps to it are chained through `d`.
void Emitter::jump(Instruction instruction, Label& target) {
  if (target.last_jump == kNoIndex && !target.is_failure) ++open_labels_;
  instruction.d = std::exchange(target.last_jump, code_.size());
  emit(instruction);
  target.unpaid = std::max(target.unpaid, unpaid_);
}

void Emitter::land(Label& label) {
  unpaid_ = std::max(unpaid_, std::exchange(label.unpaid, 0));
  if (label.last_jump != kNoIndex && !label.is_failure) --open_labels_;
  while (label.last_jump != kNoIndex) {
    const std::uint32_t at = label.last_jump;
    label.last_jump = std::exchange(code_[at].d, code_.size() - at - 1);
  }
}

void Emitter::jump_back(std::uint32_t target) {
  DANDORI_ASSERT(target < code_.size());
  emit({.opcode = Opcode::Jump, .d = target - code_.size() - 1});
}

const Instruction* Emitter::finish(Label failure) {
  temporaries_in_use_ = 0;
  if (code_.empty()) return nullptr;
  DANDORI_ASSERT(open_labels_ == 0);
  emit({Opcode::Succeed});
  if (failure.last_jump != kNoIndex) {
    land(failure);
    emit({Opcode::Fail});
  }
  const Instruction* piece = arena_.copy(code_).data();
  code_.clear();
  unpaid_ = 0;
  return piece;
}

Formula Emitter::formula(const Term& term, Locals locals) {
  const Slot slot = value(term, locals);
  return {finish(), slot, term.type == kIntType};
}

}  // namespace dandori::detail
