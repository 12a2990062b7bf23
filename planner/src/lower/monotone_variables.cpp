#include "lower/monotone_variables.hpp"

#include "program/footprint.hpp"

namespace dandori::detail {
namespace {

// Which change of a value may make things worse. A true condition counts as more than a false one.
using Harm = std::uint8_t;
constexpr Harm kLessHarms = 1;
constexpr Harm kMoreHarms = 2;
constexpr Harm kAnyChangeHarms = kLessHarms | kMoreHarms;

constexpr Harm reversed(Harm harm) { return harm == kAnyChangeHarms ? harm : harm ^ kAnyChangeHarms; }

class HarmFinder {
 public:
  HarmFinder(const Program& program, Arena& scratch)
      : program_(program),
        harms_(scratch.array<Harm>(program.variables.size())),
        def_harms_(scratch.array<Harm>(program.defs.size())) {}

  Harm harm_of(const Variable& variable) const { return harms_[&variable - program_.variables.data()]; }

  void add(const Alternative& alternative) {
    for (const Clause& clause : alternative.clauses)
      add(clause.term, clause.op == module::Op::Let ? kAnyChangeHarms : kLessHarms);
    for (const Term* source : alternative.sources) {
      if (source != nullptr) add(*source, kAnyChangeHarms);
    }
    for (const Subtask& subtask : alternative.subtasks) add_all(subtask.arguments, kAnyChangeHarms);
    if (alternative.cost.term != nullptr) add(*alternative.cost.term, kMoreHarms);
    for (const Term* term : {alternative.order_by, alternative.duration.term, alternative.cooldown.term}) {
      if (term != nullptr) add(*term, kAnyChangeHarms);
    }
    add(alternative.effect);
    add(alternative.expect);
  }

  void add(const Preference& preference) {
    using module::Op;
    const bool wants_first = preference.form == Op::Always || preference.form == Op::Sometime;
    add(preference.first, wants_first ? kLessHarms : preference.form == Op::Never ? kMoreHarms : kAnyChangeHarms);
    add(preference.second, preference.is_trajectory() ? kAnyChangeHarms : kLessHarms);
    add(preference.plus, kMoreHarms);
    add(preference.minus, kLessHarms);
  }

 private:
  void add(Statements body) {
    for (const Statement& statement : body) {
      const bool assigns = statement.target.form == Form::Variable;
      add_all(statement.target.operands, kAnyChangeHarms);
      written_ = assigns ? statement.target.value : kNoIndex;
      add(statement.value, assigns ? kLessHarms : kAnyChangeHarms);
      written_ = kNoIndex;
      add(statement.body);
      add(statement.otherwise);
    }
  }

  void add_all(std::span<const Term> terms, Harm harm) {
    for (const Term& term : terms) add(term, harm);
  }

  void add(const Term& term, Harm harm) {
    switch (term.form) {
      case Form::Constant:
      case Form::Local: return;
      case Form::Variable:
        // A new value may rise with the old one, and with nothing else.
        if (written_ == kNoIndex) {
          harms_[term.value] |= harm;
        } else if (term.value != written_ || harm != kLessHarms) {
          harms_[term.value] = kAnyChangeHarms;
        }
        return add_all(term.operands, kAnyChangeHarms);
      case Form::Def:
        if (written_ != kNoIndex) harm = kAnyChangeHarms;
        if (Harm& seen = def_harms_[term.value]; (harm & ~seen) != 0) {
          seen |= harm;
          add(program_.defs[term.value].body, harm);
        }
        return add_all(term.operands, kAnyChangeHarms);
      case Form::Compute: return add_operands(term, harm);
      case Form::Not: return add(term.operands[0], reversed(harm));
      case Form::If: add(term.operands[0], kAnyChangeHarms); return add_all(term.operands.subspan(1), harm);
      case Form::And:
      case Form::Or:
      case Form::Exists:
      case Form::Forall:
      case Form::Count:
      case Form::Sum: return add_all(term.operands, harm);
      default: return add_all(term.operands, kAnyChangeHarms);
    }
  }

  // Rounding and saturation may make two results equal, but never change their order.
  void add_operands(const Term& term, Harm harm) {
    const auto scaled_by = [harm](const Term& factor) {
      return !factor.is_constant() ? kAnyChangeHarms : as_int(factor.value) < 0 ? reversed(harm) : harm;
    };
    const auto add_two = [&](Harm left, Harm right) {
      add(term.operands[0], left);
      add(term.operands[1], right);
    };
    switch (term.arith) {
      case Arith::LessInt:
      case Arith::LessEqualInt:
      case Arith::LessFloat:
      case Arith::LessEqualFloat: return add_two(reversed(harm), harm);
      case Arith::SubtractInt:
      case Arith::SubtractFloat: return add_two(harm, reversed(harm));
      case Arith::MultiplyInt:
      case Arith::MultiplyFloat: return add_two(scaled_by(term.operands[1]), scaled_by(term.operands[0]));
      case Arith::DivideInt:
      case Arith::DivideFloat: return add_two(scaled_by(term.operands[1]), kAnyChangeHarms);
      case Arith::AddInt:
      case Arith::AddFloat:
      case Arith::MinInt:
      case Arith::MinFloat:
      case Arith::MaxInt:
      case Arith::MaxFloat:
      case Arith::ToFloat:
      case Arith::Floor:
      case Arith::Round: return add_all(term.operands, harm);
      default: return add_all(term.operands, kAnyChangeHarms);
    }
  }

  const Program& program_;
  std::span<Harm> harms_;
  std::span<Harm> def_harms_;
  std::uint32_t written_ = kNoIndex;  // the variable whose new value is being gone through
};

bool is_single_number(const Fluent& fluent) {
  const Variable& variable = *fluent.variable;
  return variable.axes.empty() && (variable.type == kIntType || variable.type == kFloatType);
}

// An accumulator can be banked if all that reads it is numeric goals, each on it alone.
void find_banked_goals(const Program& program, std::span<MonotoneVariable> monotone, DomainCode& code, Arena& arena,
                       Arena& scratch) {
  if (std::ranges::none_of(monotone, &MonotoneVariable::is_accumulator)) return;
  Footprint footprint(program, scratch);
  List<std::uint32_t> goals(arena);
  for (MonotoneVariable& accumulator : monotone) {
    const std::uint32_t earlier_goals = goals.size();
    accumulator.can_be_banked = accumulator.is_accumulator;
    for (std::uint32_t i = 0; i < code.preferences.size() && accumulator.can_be_banked; ++i) {
      const Preference& preference = program.preferences[i];
      footprint.clear();
      footprint.add(preference);
      if (std::ranges::find(footprint.reads(), accumulator.variable) == footprint.reads().end()) continue;
      goals.push(i);
      accumulator.can_be_banked =
          code.preferences[i].is_numeric_goal && !preference.hard && preference.parameters.empty();
    }
    if (!accumulator.can_be_banked) goals.truncate(earlier_goals);
  }
  code.banked_goals = goals.span();
}

}  // namespace

void find_monotone_variables(const Program& program, DomainCode& code, Arena& arena, Arena& scratch) {
  if (std::ranges::none_of(code.fluents, is_single_number)) return;
  HarmFinder finder(program, scratch);
  for (const Alternative& alternative : program.alternatives) finder.add(alternative);
  for (const Preference& preference : program.preferences) finder.add(preference);
  List<MonotoneVariable> found(arena);
  for (const bool is_resource : {false, true}) {
    for (const Fluent& fluent : code.fluents) {
      const Variable& variable = *fluent.variable;
      const Harm harm = finder.harm_of(variable);
      if (fluent.is_read_by_tasks != is_resource || !is_single_number(fluent) ||
          (harm != kLessHarms && harm != kMoreHarms))
        continue;
      if (found.size() == kMostMonotoneVariables) break;
      found.push({static_cast<std::uint32_t>(&variable - program.variables.data()),
                  code.memory.words_of(variable) + variable.place, fluent.relevance_bit, variable.type == kFloatType,
                  harm == kLessHarms, !is_resource});
    }
  }
  code.monotone = found.span();
  find_banked_goals(program, found.span(), code, arena, scratch);
}

}  // namespace dandori::detail
