#include "replay/evaluator.hpp"

#include "replay/common_results.hpp"

namespace dandori::detail {

using module::Op;

// Most operands are locals or constants, which need no call.
inline Word Evaluator::operand(const Term& term, Word* locals) {
  if (term.form == Form::Local) return locals[term.value];
  return term.is_plain_constant() ? term.value : value(term, locals);
}

// Each case ends in a jump, so this needs no frame of its own. That is why what it calls is not inlined.
Word Evaluator::value_by_form(const Term& term, Word* locals) {
  switch (term.form) {
    case Form::Constant: return term.fault == Fault::None ? term.value : faulty(term.value, term.fault, term.origin);
    case Form::Local: return locals[term.value];
    case Form::Variable: return read_cell(term, locals);
    case Form::Def: return call(term, locals);
    case Form::Extern: return ask(term, locals);
    case Form::Compute: return compute_term(term, locals);
    case Form::Not:
    case Form::And:
    case Form::Or:
    case Form::If: return decide(term, locals);
    case Form::Starts:
    case Form::Did: return matches(term, locals);
    case Form::Wildcard: return 0;
    case Form::Next: return next_object(term, locals);
    case Form::Draw: return draw(term, locals);
    case Form::Let: return with_local(term, locals);
    default: return loop(term, locals);
  }
}

void Evaluator::spend_steps(const Origin& where) {
  const std::uint32_t work = steps_ / kStepsOfWork;
  steps_ %= kStepsOfWork;
  if (work != 0) memory_.spend(work, where);
}

[[gnu::noinline]] Word Evaluator::faulty(Word result, Fault fault, const Origin& origin) {
  memory_.note(fault, origin);
  return result;
}

[[gnu::noinline]] Word Evaluator::next_object(const Term& term, Word* locals) {
  ++steps_;
  return next_member(schema(), roster_, term.over, value(term.operands[0], locals));
}

[[gnu::noinline]] Word Evaluator::read_cell(const Term& term, Word* locals) {
  ++steps_;
  const Variable& variable = program().variables[term.value];
  const std::uint64_t cell = variable.cell_at([&](std::size_t i) { return operand(term.operands[i], locals); });
  if (cell != kNoCell) return memory_.load(variable, cell);
  memory_.note(Fault::ReadAtNone, term.origin);
  return variable.initial;
}

[[gnu::noinline]] Word Evaluator::decide(const Term& term, Word* locals) {
  ++steps_;
  if (term.form == Form::Not) return value(term.operands[0], locals) ^ 1;
  if (term.form == Form::If) return value(term.operands[holds(term.operands[0], locals) ? 1 : 2], locals);
  const Word decisive = term.form == Form::Or ? 1 : 0;
  for (const Term& part : term.operands) {
    ++steps_;
    if (value(part, locals) == decisive) return decisive;
  }
  return decisive ^ 1;
}

Word Evaluator::noted(Arith operation, Word a, Word b, Word c, const Origin& origin) {
  Fault fault = Fault::None;
  const Word result = compute(operation, a, b, c, fault);
  return fault == Fault::None ? result : faulty(result, fault, origin);
}

[[gnu::noinline]] Word Evaluator::compute_term(const Term& term, Word* locals) {
  ++steps_;
  const std::size_t count = term.operands.size();
  const Word a = operand(term.operands[0], locals);
  const Word b = count > 1 ? operand(term.operands[1], locals) : 0;

  return noted(term.arith, a, b, count > 2 ? value(term.operands[2], locals) : 0, term.origin);
}

[[gnu::noinline]] Word Evaluator::call(const Term& term, Word* locals) {
  ++steps_;
  const Def& def = program().defs[term.value];
  Word* own = take_def_locals(def.local_count);
  for (std::size_t i = 0; i < term.operands.size(); ++i) own[i] = operand(term.operands[i], locals);
  const Word result = def.is_common ? common_value(def, own) : value(def.body, own);
  def_locals_ = own;
  if (steps_ >= kStepsOfPortion) spend_steps(term.origin);
  return result;
}

[[gnu::noinline]] Word Evaluator::common_value(const Def& def, Word* locals) {
  CommonResults* results = memory_.common_results();
  if (results == nullptr) return value(def.body, locals);
  steps_ += kStepsOfLookUp;
  if (const std::optional<Word> known = results->find(def, locals)) return *known;
  const Word result = value(def.body, locals);
  results->keep(def, locals, result);
  return result;
}

[[gnu::noinline]] Word Evaluator::ask(const Term& term, Word* locals) {
  ++steps_;
  Word* arguments = take_def_locals(term.operands.size());
  for (std::size_t i = 0; i < term.operands.size(); ++i) arguments[i] = operand(term.operands[i], locals);
  def_locals_ = arguments;
  const Extern& asked = program().externs[term.value];
  if (is_asked_at_none(schema(), asked, arguments)) memory_.note(Fault::ReadAtNone, term.origin);
  return asked.part_of(memory_.ask(term.value - asked.part, arguments), arguments);
}

std::span<const Word> Evaluator::listed_items(const Term& source, Word* locals) {
  const Term& word = source.item()[0];
  const std::span<const Term> operands = word.operands.first(word.operands.size() - 1);
  Word* arguments = take_def_locals(operands.size());
  for (std::size_t i = 0; i < operands.size(); ++i) arguments[i] = value(operands[i], locals);
  def_locals_ = arguments;
  return items_that_count(source, memory_.ask(word.value - 1, arguments), memory_);
}

std::span<const Word> items_that_count(const Term& source, std::span<const Word> items, Memory& memory) {
  const std::size_t most = std::size_t{source.over} * source.item().size();
  if (items.size() > most) memory.note(Fault::RangeTooLong, source.origin);
  return items.first(std::min(items.size(), most));
}

[[gnu::noinline]] Word Evaluator::with_local(const Term& term, Word* locals) {
  const Term* body = &term;
  for (; body->form == Form::Let; body = &body->operands[1]) {
    ++steps_;
    locals[body->value] = value(body->operands[0], locals);
  }
  return value(*body, locals);
}

// False once the result is settled.
inline bool Evaluator::take_into_loop(const Term& term, Word* locals, Word& result, double& highest) {
  const Word member = locals[term.value];
  const Word found = value(term.operands[0], locals);
  if (term.form == Form::Exists || term.form == Form::Forall) return std::exchange(result, found) == found;
  if (term.form == Form::Count) {
    result += found;
  } else if (term.form == Form::Sum) {
    result = noted(term.type == kIntType ? Arith::AddInt : Arith::AddFloat, result, found, 0, term.origin);
  } else if (found != 0 && member != 0) {
    const double score = term.operands[1].number(value(term.operands[1], locals));
    if (result != 0 && score <= highest) return true;
    highest = score;
    result = member;
  }
  return true;
}

[[gnu::noinline]] Word Evaluator::loop(const Term& term, Word* locals) {
  DANDORI_ASSERT(term.is_loop());
  Word result = term.form == Form::Forall ? 1 : 0;
  double highest = 0;
  if (const Term* source = term.source()) {
    for_each_item(*source, locals, locals + term.value, [&] { return take_into_loop(term, locals, result, highest); });
    return result;
  }
  for (const Word member : members_of(schema().types[term.over], roster_)) {
    locals[term.value] = member;
    count_round(term.origin);
    if (!take_into_loop(term, locals, result, highest)) break;
  }
  spend_steps(term.origin);
  return result;
}

// The counter's first value, and how many there are.
std::pair<Word, Word> Evaluator::bounds_of(const Term& source, Word* locals) {
  DANDORI_ASSERT(source.form == Form::Source);
  const Word first = operand(source.operands[0], locals);
  const std::int64_t count = std::int64_t{as_int(value(source.operands[1], locals))} - as_int(first) + 1;
  if (count > source.over) memory_.note(Fault::RangeTooLong, source.origin);
  return {first, static_cast<Word>(std::clamp<std::int64_t>(count, 0, source.over))};
}

[[gnu::noinline]] Word Evaluator::draw(const Term& term, Word* locals) {
  ++steps_;
  const double one = term.number(value(term.operands[0], locals));
  const double other = term.number(value(term.operands[1], locals));
  const double low = std::min(one, other);
  const double width = std::max(one, other) - low;
  const std::uint64_t bits = memory_.draw();
  if (term.type == kFloatType)
    return float_word(static_cast<float>(low + width * (static_cast<double>(bits >> 11) * 0x1p-53)));
  return static_cast<Word>(static_cast<std::int64_t>(low) +
                           static_cast<std::int64_t>(bits % (static_cast<std::uint64_t>(width) + 1)));
}

[[gnu::noinline]] Word Evaluator::matches(const Term& term, Word* locals) {
  ++steps_;
  if (event_.form != term.form || !program().patterns[term.value].matches(event_.alternative)) return 0;
  for (std::size_t i = 0; i < term.operands.size(); ++i) {
    const Term& wanted = term.operands[i];
    if (wanted.form != Form::Wildcard && value(wanted, locals) != event_.arguments[i]) return 0;
  }
  return 1;
}

inline std::uint64_t Evaluator::cell_of(const Term& term, Word* locals) {
  if (term.operands.empty()) return 0;
  return variable_of(term).cell_at([&](std::size_t i) { return operand(term.operands[i], locals); });
}

double Evaluator::amount(const Term& term, Word* locals, Fault if_negative, const Origin& origin) {
  const double number = term.number(operand(term, locals));
  if (number < 0) memory_.note(if_negative, origin);
  return std::max(number, 0.0);
}

void Evaluator::run(Statements statements, Word* locals) {
  for (const Statement& statement : statements) {
    steps_ += kStepsOfWrite;
    if (statement.op <= Op::SubtractAssign) {
      assign(statement, locals);
    } else if (statement.op == Op::Branch && statement.edit == nullptr) {
      run(holds(statement.value, locals) ? statement.body : statement.otherwise, locals);
    } else {
      run_other(statement, locals);
    }
    if (steps_ >= kStepsOfPortion) spend_steps(statement.origin);
  }
}

// Not inlined, so that `run` stays light for assignments.
[[gnu::noinline]] void Evaluator::run_other(const Statement& statement, Word* locals) {
  if (statement.op == Op::Send) return send(statement, locals);
  if (statement.op == Op::LayerAt) return write_layer(statement, locals);
  if (statement.op == Op::Let) {
    locals[statement.target.value] = value(statement.value, locals);
    return;
  }
  if (const Statement::ListEdit* edit = statement.edit) {
    const Variable& list = program().variables[edit->variable];
    Words item = {};
    std::ranges::transform(edit->item.words(), item.begin(), [&](const Term& word) { return value(word, locals); });
    if (edit->op == Op::Push && memory_.load(list.list_size(), 0) == list.cells)
      memory_.note(Fault::ListFull, statement.origin);
    return memory_.edit_list(list, edit->op, item);
  }
  Word* item = locals + statement.target.value;
  const auto run_body = [&] {
    run(statement.body, locals);
    return true;
  };
  if (statement.value.form == Form::Source) return for_each_item(statement.value, locals, item, run_body);
  for (const Word member : members_of(schema().types[statement.target.type], roster_)) {
    *item = member;
    count_round(statement.origin);
    run_body();
  }
  spend_steps(statement.origin);
}

// Not inlined, so that its payload is not on the stack once for each level of statements.
[[gnu::noinline]] void Evaluator::send(const Statement& statement, Word* locals) {
  Word payload[limits::kParameters];
  for (std::size_t i = 0; i < statement.value.operands.size(); ++i)
    payload[i] = value(statement.value.operands[i], locals);
  Address address;
  Word circle[4];
  if (statement.target.form == Form::Vector) {
    std::ranges::transform(statement.target.operands, circle, [&](const Term& word) { return value(word, locals); });
    address.circle = circle;
  } else if (statement.target.form != Form::Wildcard) {
    address.object = value(statement.target, locals);
  }
  memory_.send(statement.value.value, payload, address);
}

void Evaluator::write_layer(const Statement& statement, Word* locals) {
  const Term& cell = statement.target;
  Words at = {};
  for (std::size_t i = 0; i < cell.operands.size(); ++i) at[i] = value(cell.operands[i], locals);
  if (cell.type != kVectorType && at[0] == 0) return memory_.note(Fault::WriteAtNone, statement.origin);
  memory_.write_layer(cell.value, at.data(), cell.arith, value(statement.value, locals));
}

inline void Evaluator::assign(const Statement& statement, Word* locals) {
  const Variable& variable = program().variables[statement.target.value];
  const std::uint64_t cell = cell_of(statement.target, locals);
  if (cell == kNoCell) return memory_.note(Fault::WriteAtNone, statement.origin);
  const Term& whole = statement.value;
  const bool plain = statement.op == Op::Assign;
  const Word given = value(plain ? whole : whole.operands[1], locals);
  Word result = plain ? given : noted(whole.arith, memory_.load(variable, cell), given, 0, statement.origin);
  if (variable.type == kTimerType && as_float(result) < 0) {
    // Taking time off a timer is meant to stop at 0.
    if (plain) memory_.note(Fault::NegativeTime, statement.origin);
    result = 0;
  }
  if (plain) {
    memory_.write(variable, cell, result);
  } else {
    memory_.update(variable, cell, whole.arith, given, result);
  }
}

const Clause* Evaluator::failed_clause(const Alternative& alternative, Word* locals) {
  for (const Clause& clause : alternative.clauses) {
    const Word result = value(clause.term, locals);
    if (clause.op == Op::Let) {
      locals[clause.slot] = result;
    } else if (result == 0) {
      return &clause;
    }
  }
  return nullptr;
}

void Evaluator::work_out_lets(const Alternative& alternative, Word* locals) {
  for (const Clause& clause : alternative.clauses) {
    if (clause.op == Op::Let) locals[clause.slot] = value(clause.term, locals);
  }
}

const Clause* Evaluator::failed_while(const Alternative& alternative, Word* locals) {
  for (const Clause& clause : alternative.clauses) {
    if (clause.op == Op::While && !holds(clause.term, locals)) return &clause;
  }
  return nullptr;
}

void Evaluator::apply(const Alternative& alternative, Word* locals) {
  DANDORI_ASSERT(alternative.method == nullptr);
  const auto cooldown = static_cast<float>(amount(alternative.cooldown, locals, Fault::NegativeTime));
  const auto duration = static_cast<float>(amount(alternative.duration, locals, Fault::NegativeTime));
  if (alternative.cooldown_timer != kNoIndex) {
    const Variable& timer = program().variables[alternative.cooldown_timer];
    if (memory_.load(timer, 0) != float_word(cooldown)) memory_.write(timer, 0, float_word(cooldown));
  }
  if (duration > 0) run_down_timers(duration, alternative.duration.origin);
  if (!alternative.effect.empty()) run(alternative.effect, locals);
  if (!alternative.expect.empty()) run(alternative.expect, locals);
}

inline void Evaluator::run_down_cell(const Variable& timer, std::uint64_t cell, float seconds) {
  const Word left = memory_.load(timer, cell);
  if (left == 0) return;
  steps_ += kStepsOfWrite;
  memory_.write(timer, cell, run_down(left, seconds));
}

void Evaluator::run_down_timers(float seconds, const Origin& where) {
  for (const std::uint32_t index : program().timers) {
    const Variable& timer = program().variables[index];
    if (timer.cells == 1) {
      run_down_cell(timer, 0, seconds);
      count_round(where);
    } else {
      run_down_table(timer, seconds, where);
    }
  }
}

// Not inlined, so that single timers need only a small frame.
[[gnu::noinline]] void Evaluator::run_down_table(const Variable& timers, float seconds, const Origin& where) {
  const auto visit = [&](std::uint64_t cell) {
    run_down_cell(timers, cell, seconds);
    count_round(where);
  };
  if (timers.is_timer_table()) {
    memory_.visit_running(timers, CellVisitor(&visit));
  } else {
    for (std::uint64_t cell = 0; cell < timers.cells; ++cell) visit(cell);
  }
  spend_steps(where);
}

}  // namespace dandori::detail
