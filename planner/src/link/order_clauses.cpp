#include "link/order_clauses.hpp"

#include <tuple>

#include "support/sort.hpp"

namespace dandori::detail {
namespace {

// A larger clause is not looked into, so that linking stays quick. It is checked last.
constexpr std::uint32_t kLargestStudiedClause = 4096;
constexpr std::uint32_t kDeepestColumnClause = 64;
constexpr std::uint32_t kMostColumnSteps = 256;

bool is_small(const Extent& extent) {
  return extent.size <= kLargestStudiedClause && extent.depth <= kDeepestColumnClause;
}

Expense expense_of(const Program& program, const Extern& asked) {
  using module::Function;
  switch (asked.question) {
    case Question::HostDef:
    case Question::HostQuery: return Expense::Host;
    case Question::Query: return program.queries[asked.subject].expense;
    case Question::Ground: {
      const auto function = static_cast<Function>(asked.subject);
      return function < Function::ClearLine    ? Expense::Place
             : function == Function::ClearLine ? Expense::Ray
                                               : Expense::Path;
    }
    default: return asked.is_list() ? Expense::Loop : Expense::Place;
  }
}

Expense expense_of(const Program& program, const Term& term) {
  Expense most = term.is_loop() ? Expense::Loop : Expense::Arithmetic;
  if (term.form == Form::Def) most = expense_of(program, program.defs[term.value].body);
  if (term.form == Form::Extern) most = expense_of(program, program.externs[term.value]);
  for (const Term& operand : term.operands) most = std::max(most, expense_of(program, operand));
  return most;
}

// Appends the parts of its `and`. A def that has some is called once for each, so that a ray need not wait for the
// rest, nor the rest for a ray.
void split_condition(Environment& environment, const Binder& binder, const Term& condition, List<Term>& parts) {
  Program& program = environment.program;
  const auto is_cheap = [&](const Term& term) { return expense_of(program, term) == Expense::Arithmetic; };
  if (condition.form == Form::And) {
    for (const Term& part : condition.operands) split_condition(environment, binder, part, parts);
    return;
  }
  const std::uint32_t first = parts.size();
  if (condition.form != Form::Def || is_cheap(condition) || !std::ranges::all_of(condition.operands, is_cheap))
    return static_cast<void>(parts.push(condition));
  const Def def = program.defs[condition.value];
  split_condition(environment, binder, def.body, parts);
  if (parts.size() == first + 1) return static_cast<void>(parts.back() = condition);
  for (Term& part : parts.span().subspan(first)) {
    program.defs.push({def.parameters, part, def.local_count, binder.extent_of(part)});
    part = condition;
    part.value = program.defs.size() - 1;
  }
}

// Makes the steps of one option. It writes defs and lets out, and makes no step twice.
class ColumnCompiler {
 public:
  ColumnCompiler(Environment& environment, const Term& item, std::uint32_t local_count)
      : program_(environment.program),
        arena_(environment.arena),
        steps_(arena_),
        varying_(environment.scratch),
        local_count_(local_count) {
    for (std::uint32_t part = 0; part < width_of(item.type); ++part)
      varying_.push({item.value + part, add({.is = ColumnStep::Is::Item, .index = part})});
  }

  // False, and no step is left of it, if it does not fit.
  bool add_clause(const Term& term, std::uint32_t criterion) {
    const std::uint32_t steps = steps_.size();
    const std::uint32_t varying = varying_.size();
    const std::uint32_t local_count = local_count_;
    fits_ = true;
    const std::uint32_t column = compile(term, 0);
    add({.is = criterion == Check::kIsFilter ? ColumnStep::Is::Filter : ColumnStep::Is::Score,
         .index = criterion,
         .operands = {&column, 1}});
    varying_.truncate(varying);
    if (fits_) return true;
    steps_.truncate(steps);
    local_count_ = local_count;
    return false;
  }

  std::span<const ColumnStep> steps() const { return steps_.span(); }
  std::uint32_t local_count() const { return local_count_; }

 private:
  // A local that depends on the item.
  struct Varying {
    std::uint32_t slot;
    std::uint32_t column;
  };

  static bool have_same_form(const Term& one, const Term& other) {
    return one.form == other.form && one.arith == other.arith && one.value == other.value && one.over == other.over &&
           one.type == other.type;
  }

  static bool are_same(const Term& one, const Term& other) {
    return have_same_form(one, other) && std::ranges::equal(one.operands, other.operands, are_same);
  }

  static bool are_same_steps(const ColumnStep& one, const ColumnStep& other) {
    if (one.is != other.is) return false;
    if (one.is == ColumnStep::Is::Uniform)
      return (one.frame == other.frame || one.term->is_constant()) && are_same(*one.term, *other.term);
    return one.gives_column() && have_same_form(*one.term, *other.term) &&
           std::ranges::equal(one.operands, other.operands);
  }

  std::uint32_t refuse() {
    fits_ = false;
    return 0;
  }

  std::uint32_t add(ColumnStep step) {
    if (!fits_) return 0;
    const ColumnStep* same =
        std::ranges::find_if(steps_, [&](const ColumnStep& other) { return are_same_steps(step, other); });
    if (same != steps_.end()) return static_cast<std::uint32_t>(same - steps_.begin());
    if (steps_.size() == kMostColumnSteps) return refuse();
    step.operands = arena_.copy(step.operands);
    const std::size_t singles = step.is == ColumnStep::Is::Distance ? 3 : step.is == ColumnStep::Is::Ramp ? 2 : 0;
    for (const std::uint32_t operand : step.operands.first(step.operands.size() - singles))
      steps_[operand].fills_column = true;
    steps_.push(step);
    return steps_.size() - 1;
  }

  const Varying* find_varying(std::uint32_t slot) const {
    const Varying* found = std::ranges::find(varying_, slot, &Varying::slot);
    return found == varying_.end() ? nullptr : found;
  }

  bool varies(const Term& term, std::uint32_t frame) const {
    if (term.form == Form::Local) return find_varying(frame + term.value) != nullptr;
    return std::ranges::any_of(term.operands, [&](const Term& operand) { return varies(operand, frame); });
  }

  void bind(std::uint32_t slot, const Term& value, std::uint32_t frame) {
    if (varies(value, frame)) {
      varying_.push({slot, compile(value, frame)});
    } else {
      add({.is = ColumnStep::Is::Bind, .term = &value, .frame = frame, .index = slot});
    }
  }

  bool is_elementwise(const Term& term) const {
    if (term.form == Form::Extern) return program_.externs[term.value].question == Question::Layer;
    return term.form == Form::Variable || (term.form >= Form::Compute && term.form <= Form::If);
  }

  static bool computes(const Term& term, Arith arith) { return term.form == Form::Compute && term.arith == arith; }

  // Of the length of a difference: the side that alone varies, if there is one.
  std::optional<std::size_t> moving_side(const Term& term, std::uint32_t frame) const {
    for (std::size_t side = 0; side < 2 && computes(term, Arith::Length); ++side) {
      const auto is_fixed_opposite = [&](const Term& part) {
        return computes(part, Arith::SubtractFloat) && !varies(part.operands[1 - side], frame);
      };
      if (std::ranges::all_of(term.operands, is_fixed_opposite)) return side;
    }
    return std::nullopt;
  }

  std::uint32_t compile(const Term& term, std::uint32_t frame) {
    if (!fits_) return 0;
    if (!varies(term, frame)) return add({.is = ColumnStep::Is::Uniform, .term = &term, .frame = frame});
    if (term.form == Form::Local) return find_varying(frame + term.value)->column;
    if (term.form == Form::Let) {
      bind(frame + term.value, term.operands[0], frame);
      return compile(term.operands[1], frame);
    }
    if (term.form == Form::Def) {
      const Def& def = program_.defs[term.value];
      const std::uint32_t own = std::exchange(local_count_, local_count_ + def.local_count);
      for (std::uint32_t i = 0; i < term.operands.size(); ++i) bind(own + i, term.operands[i], frame);
      // Later defs may move the Program's.
      return compile(*arena_.make(def.body), own);
    }
    std::uint32_t columns[limits::kTableIndices];
    if (const std::optional<std::size_t> side = moving_side(term, frame)) {
      for (std::size_t i = 0; i < 6; ++i)
        columns[i] = compile(term.operands[i % 3].operands[i < 3 ? *side : 1 - *side], frame);
      return add({.is = ColumnStep::Is::Distance, .term = &term, .operands = {columns, 6}});
    }
    if (!is_elementwise(term) || term.operands.size() > std::size(columns)) return refuse();
    std::ranges::transform(term.operands, columns, [&](const Term& operand) { return compile(operand, frame); });
    const bool has_fixed_ends =
        computes(term, Arith::Ramp) && !varies(term.operands[1], frame) && !varies(term.operands[2], frame);
    return add({.is = has_fixed_ends ? ColumnStep::Is::Ramp : ColumnStep::Is::Apply,
                .term = &term,
                .operands = {columns, term.operands.size()}});
  }

  const Program& program_;
  Arena& arena_;
  List<ColumnStep> steps_;
  List<Varying> varying_;
  std::uint32_t local_count_;
  bool fits_ = true;
};

}  // namespace

void order_clauses(Environment& environment, const Binder& binder, QueryOption& option, SpatialQuery& query) {
  const auto expense = [&](const Term& term) {
    const Expense found =
        binder.extent_of(term).size > kLargestStudiedClause ? Expense::Path : expense_of(environment.program, term);
    query.expense = std::max(query.expense, found);
    return found;
  };
  ColumnCompiler columns(environment, option.item, binder.slot_count());
  List<Check> checks(environment.arena);
  const auto place = [&](const Term& term, std::uint32_t criterion) {
    constexpr std::uint32_t kStepsInUnit = 16;
    // A loop's steps are counted for its type's whole capacity.
    constexpr std::uint64_t kMostChargedSteps = 512;
    const Extent extent = binder.extent_of(term);
    const auto work = static_cast<std::uint32_t>(1 + std::min(extent.steps, kMostChargedSteps) / kStepsInUnit);
    const Check check = {&term, criterion, expense(term), work};
    if (!is_small(extent) || !columns.add_clause(term, criterion)) checks.push(check);
  };
  List<Term> conditions(environment.arena);
  for (const Filter& filter : option.filters) {
    if (is_small(binder.extent_of(filter.condition))) {
      split_condition(environment, binder, filter.condition, conditions);
    } else {
      conditions.push(filter.condition);
    }
  }
  for (const Term& condition : conditions) place(condition, Check::kIsFilter);
  for (std::uint32_t index = 0; index < option.criteria.size(); ++index) place(option.criteria[index].score, index);
  expense(option.when);
  expense(option.source);
  // At the same expense a filter comes first, since it rules an item out for good. Adding 1 makes its number 0.
  sort_by(checks.span(), [](const Check& check) { return std::tuple(check.expense, check.criterion + 1, check.term); });
  option.steps = columns.steps();
  option.checks = checks.span();
  query.local_count = std::max(query.local_count, columns.local_count());
}

}  // namespace dandori::detail
