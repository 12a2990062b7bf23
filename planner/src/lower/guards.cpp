#include "lower/guards.hpp"

namespace dandori::detail {
namespace {

constexpr Test kNeverPasses = {.low = 1};
constexpr Word kSignBit = 1U << 31;

// The words from `low` up to, but not including, `end`, wrapping around. Both at one place means none.
Test range_test(Slot slot, Word low, Word end, bool inside) {
  if (low == end) return inside ? kNeverPasses : Test();
  return inside ? Test{slot, ~Word{0}, low, end - low - 1} : Test{slot, ~Word{0}, end, low - end - 1};
}

bool is_local_at(const Term& term, Emitter::Locals locals, Slot slot) {
  return term.form == Form::Local && locals[term.value] == slot;
}

// An inline table has no index, but its bits can be searched, if that meets the members in their order.
bool can_scan(const Variable& variable, const Type& type, bool in_any_order) {
  return variable.storage == Storage::Inline && variable.is_bool() && variable.initial == 0 && type.roster == 0 &&
         (in_any_order || std::ranges::is_sorted(type.members));
}

}  // namespace

GuardBuilder::GuardBuilder(const Schema& schema, const Program& program, Emitter& emitter, Arena& arena, Arena& scratch)
    : schema_(schema),
      program_(program),
      emitter_(emitter),
      arena_(arena),
      footprint_(program, scratch),
      parts_(scratch),
      tests_(scratch),
      levels_(scratch.array<std::uint32_t>(program.most_locals)) {}

Guard GuardBuilder::condition(const Term& term, Emitter::Locals locals) {
  begin_without_picks();
  split(term, locals, true);
  return guard_at(0);
}

Guard GuardBuilder::first_state_condition(const Term& term, Emitter::Locals locals) {
  begin_without_picks();
  split(term, locals, true);
  find_facts();
  return guard_at(0, true);
}

Guard GuardBuilder::watch(std::span<const Term* const> conditions, Emitter::Locals locals) {
  begin_without_picks();
  for (const Term* condition : conditions) split(*condition, locals, true);
  return guard_at(0);
}

void GuardBuilder::preconditions(const Alternative& alternative, Emitter::Locals locals, AlternativeCode& code) {
  const auto parameters = static_cast<std::uint32_t>(program_.tasks[alternative.task].parameters.size());
  const auto picks = arena_.array<JoinLevel>(alternative.bindings.size() - parameters);
  const Slot base = emitter_.map().task_locals;
  parts_.clear();
  first_let_ = base + static_cast<Slot>(alternative.bindings.size());
  end_of_lets_ = first_let_ + alternative.let_count;
  for (std::uint32_t i = 0; i < alternative.bindings.size(); ++i) levels_[i] = i < parameters ? 0 : i - parameters + 1;
  for (const Clause& clause : alternative.clauses) {
    if (clause.op == module::Op::Let) {
      levels_[clause.slot] = level_of(clause.term, locals);
      parts_.push({&clause.term, locals, true, base + clause.slot, levels_[clause.slot]});
    } else if (clause.op != module::Op::PickItem) {
      split(clause.term, locals, true);
    }
  }
  const std::uint32_t own_parts = parts_.size();
  for (std::size_t i = 0; i < alternative.subtasks.size(); ++i) pull_up(alternative.subtasks[i], locals, i == 0);
  // Outside a join, testing something twice only pays if it is cheap.
  for (Part& part : parts_.span().subspan(own_parts)) {
    if (picks.empty() && !as_test(part)) part.level = kNoIndex;
  }

  // A step's cost comes straight after its Guard, so one piece of code does for both, unless the host could tell: a
  // step that is excluded is not paid for.
  if (code.primitive && alternative.cost.term != nullptr && !alternative.cost.term->is_constant() && !code.asks_host) {
    parts_.push({.term = alternative.cost.term, .locals = locals, .result = &code.cost});
  }
  if (!code.primitive && alternative.fallback == 0) find_facts();  // the others are less often reached
  code.guard = guard_at(0, false, code.primitive && code.task->may_be_watched);
  for (std::uint32_t i = 0; i < picks.size(); ++i) {
    JoinLevel& level = picks[i];
    level = {.slot = base + parameters + i, .type = &schema_.types[alternative.bindings[parameters + i]]};
    if (!alternative.sources.empty() && alternative.sources[i] != nullptr) {
      level.from = JoinLevel::From::Items;
      level.items = arena_.make(emitter_.source_code(*alternative.sources[i], locals, level.slot));
    }
    for (const auto draw : {&GuardBuilder::draw_from_value, &GuardBuilder::draw_from_index}) {
      for (Part& part : parts_) {
        const bool usable = part.level == i + 1 && part.wanted && part.let == kNoSlot;
        // What the candidates are drawn from needs no test.
        if (usable && level.from == JoinLevel::From::Members && (this->*draw)(part, level)) part.level = kNoIndex;
      }
    }
    level.guard = guard_at(i + 1);
  }
  code.picks = picks;
}

void GuardBuilder::begin_without_picks() {
  parts_.clear();
  first_let_ = end_of_lets_ = emitter_.map().task_locals;
}

void GuardBuilder::split(const Term& term, Emitter::Locals locals, bool wanted) {
  const auto is_direct = [&](const Term& operand) { return emitter_.slot_of(operand, locals).has_value(); };
  if (term.form == Form::Not) {
    split(term.operands[0], locals, !wanted);
  } else if (term.form == (wanted ? Form::And : Form::Or)) {
    for (const Term& operand : term.operands) split(operand, locals, wanted);
  } else if (term.form == Form::Def && std::ranges::all_of(term.operands, is_direct) &&
             !emitter_.is_remembered(term, locals)) {
    const Def& def = program_.defs[term.value];
    const Emitter::Locals own = emitter_.locals(def.local_count);
    for (std::size_t i = 0; i < term.operands.size(); ++i) own[i] = *emitter_.slot_of(term.operands[i], locals);
    split(def.body, own, wanted);
  } else {
    parts_.push({&term, locals, wanted, kNoSlot, level_of(term, locals)});
  }
}

// A subtask with one alternative must meet that alternative's preconditions. Those that nothing can change before it
// starts are as good as the method's own.
void GuardBuilder::pull_up(const Subtask& subtask, Emitter::Locals locals, bool state_unchanged) {
  const AlternativeRange alternatives = program_.tasks[subtask.task].alternatives;
  if (alternatives.count != 1) return;
  const Alternative& alternative = program_.alternatives[alternatives.first];
  const Emitter::Locals own = emitter_.locals(alternative.local_count);
  for (std::size_t i = 0; i < subtask.arguments.size(); ++i) {
    const Term& argument = subtask.arguments[i];
    if (argument.is_constant() || argument.form == Form::Local) own[i] = *emitter_.slot_of(argument, locals);
  }
  const auto first_loop_local = static_cast<std::uint32_t>(alternative.bindings.size()) + alternative.let_count;
  const auto consider = [&](const Term& term) {
    footprint_.clear();
    footprint_.add(term);
    const auto changes = [&](std::uint32_t variable) { return program_.variables[variable].can_change(); };
    if (!footprint_.externs().empty() || (!state_unchanged && std::ranges::any_of(footprint_.reads(), changes))) return;
    if (is_settled_by(term, own, first_loop_local)) split(term, own, true);
  };
  for (const Clause& clause : alternative.clauses) {
    if (clause.op == module::Op::Let) continue;
    std::ranges::for_each(clause.term.form == Form::And ? clause.term.operands : std::span(&clause.term, 1), consider);
  }
}

bool GuardBuilder::is_settled_by(const Term& term, Emitter::Locals locals, std::uint32_t first_loop_local) const {
  if (term.form == Form::Local) return term.value >= first_loop_local || locals[term.value] != kNoSlot;
  return std::ranges::all_of(term.operands,
                             [&](const Term& operand) { return is_settled_by(operand, locals, first_loop_local); });
}

std::uint32_t GuardBuilder::level_of(const Term& term, Emitter::Locals locals) const {
  const Slot base = emitter_.map().task_locals;
  if (term.form == Form::Local) {
    const Slot slot = locals[term.value];
    return slot >= base && slot < end_of_lets_ ? levels_[slot - base] : 0;
  }
  std::uint32_t level = 0;
  for (const Term& operand : term.operands) level = std::max(level, level_of(operand, locals));
  return level;
}

bool GuardBuilder::draw_from_value(const Part& part, JoinLevel& level) {
  const Term& term = *part.term;
  if (term.form != Form::Compute || term.arith != Arith::Equal) return false;
  for (const std::size_t side : {0, 1}) {
    const Term& other = term.operands[1 - side];
    if (!is_local_at(term.operands[side], part.locals, level.slot) || level_of(other, part.locals) == part.level)
      continue;
    level.from = JoinLevel::From::Value;
    level.source = emitter_.formula(other, part.locals);
    return true;
  }
  return false;
}

bool GuardBuilder::draw_from_index(const Part& part, JoinLevel& level) {
  const Term& term = *part.term;
  if (term.form != Form::Variable) return false;
  const Variable& variable = program_.variables[term.value];
  const auto is_open = [&](const Term& index) { return level_of(index, part.locals) == part.level; };
  const auto open = std::ranges::find_if(term.operands, is_open);
  const bool scans = can_scan(variable, *level.type, program_.is_problem());
  if (!(scans || (variable.is_indexed() && !variable.written)) || std::ranges::count_if(term.operands, is_open) != 1 ||
      !is_local_at(*open, part.locals, level.slot)) {
    return false;
  }
  level.from = scans ? JoinLevel::From::Line : JoinLevel::From::Index;
  level.axis = static_cast<std::uint32_t>(open - term.operands.begin());
  level.stride = 1;
  for (const Axis& later : variable.axes.subspan(level.axis + 1)) level.stride *= later.count;
  level.line = emitter_.table_use(term, part.locals, level.axis);
  level.source.code = emitter_.finish();
  return true;
}

std::optional<Test> GuardBuilder::as_test(const Part& part) {
  if (part.let != kNoSlot || part.result != nullptr) return std::nullopt;
  if (part.term->is_constant()) return (part.term->value != 0) == part.wanted ? Test() : kNeverPasses;
  std::optional<Test> test;
  if (const auto place = emitter_.place_of(*part.term, part.locals)) {
    const Word bit = place->mask == ~Word{0} ? 1 : place->mask;
    test = {place->slot, bit, part.wanted ? bit : 0};
  } else if (part.term->form == Form::Compute) {
    test = as_comparison(part);
  }
  // The tests come before the code that works out the lets.
  return test && test->slot >= first_let_ && test->slot < end_of_lets_ ? std::nullopt : test;
}

std::optional<Test> GuardBuilder::as_comparison(const Part& part) {
  const Term& term = *part.term;
  const auto left = emitter_.slot_of(term.operands[0], part.locals);
  const auto right = emitter_.slot_of(term.operands[1], part.locals);
  if (!left || !right) return std::nullopt;
  const bool swapped = !emitter_.is_constant(*right);
  if (swapped && !emitter_.is_constant(*left)) return std::nullopt;
  const Word limit = emitter_.constant_at(swapped ? *left : *right);
  const Slot slot = swapped ? *right : *left;

  if (term.arith == Arith::Equal) return range_test(slot, limit, limit + 1, part.wanted);

  // From the sign bit upward and around, the words are the ints in order, or the negative floats and then the others in
  // order.
  const bool real = term.arith == Arith::LessFloat || term.arith == Arith::LessEqualFloat;
  const bool strict = term.arith == Arith::LessInt || term.arith == Arith::LessFloat;
  const bool below_includes_limit = strict == swapped;
  if ((real && limit >= kSignBit) || limit == kSignBit - 1) return std::nullopt;
  return range_test(slot, kSignBit, limit + (below_includes_limit ? 1 : 0), part.wanted != swapped);
}

// A fact is tested before all code, so none may follow a question to the host, which would then not be asked.
void GuardBuilder::find_facts() {
  footprint_.clear();
  for (Part& part : parts_) {
    if (part.level != 0 || as_test(part)) continue;
    footprint_.add(*part.term);
    if (!footprint_.externs().empty()) return;
    if (part.let == kNoSlot) part.fact = emitter_.fact(*part.term, part.locals, part.wanted);
  }
}

Guard GuardBuilder::guard_at(std::uint32_t level, bool in_first_state, bool tests_watches) {
  Emitter::Label failure{.is_failure = true};
  Word code_after = tests_watches ? kAlwaysChanged : 0;
  if (tests_watches) emitter_.jump_unless_watches_hold(failure);
  tests_.clear();
  for (const Part& part : parts_) {
    if (part.level != level) continue;
    const Emitter::Fact* fact = part.fact;
    std::optional<Test> test = tests_.size() < kMostUnpaid ? as_test(part) : std::nullopt;
    if (fact != nullptr) test = {emitter_.map().facts, fact->bit, fact->bit};
    if (fact != nullptr && !in_first_state) {
      emitter_.recheck(*fact, !part.wanted, *part.term, part.locals, failure);
      code_after |= fact->mask;
    }
    if (!test) code_after = kAlwaysChanged;
    if (part.result != nullptr) {
      *part.result = {nullptr, emitter_.value(*part.term, part.locals), part.term->type == kIntType};
    } else if (part.let != kNoSlot) {
      emitter_.value_into(part.let, *part.term, part.locals);
    } else if (!test) {
      emitter_.jump_if(!part.wanted, *part.term, part.locals, failure);
    } else if (test->mask != 0 || test->low != 0) {
      const auto joins = [&](const Test& other) {
        return other.slot == test->slot && other.mask != 0 && test->mask != 0 && (other.mask & test->mask) == 0;
      };
      Test* recent = tests_.end() - std::min(tests_.size(), 8U);
      Test* same_word = std::find_if(recent, tests_.end(), joins);
      Test& into = same_word != tests_.end() ? *same_word : tests_.push({test->slot, 0, 0, test->span});
      into.mask |= test->mask;
      into.low |= test->low;
    }
  }
  Guard guard{.code = emitter_.finish(failure)};
  if (guard.code != nullptr) guard.code_after = code_after;
  if (!tests_.empty()) {
    guard.first = tests_[0];
    guard.others = arena_.copy(tests_.span().subspan(1));
  }
  guard.has_more = guard.code != nullptr || !guard.others.empty();
  return guard;
}

}  // namespace dandori::detail
