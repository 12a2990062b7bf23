#include "lower/numeric_goals.hpp"

namespace dandori::detail {
namespace {

// The cell of a numeric goal, or null.
const Term* numeric_goal_cell(const Program& program, const Preference& preference) {
  const auto stays = [&](const Term& index) {
    if (index.form != Form::Variable) return index.is_constant() || index.form == Form::Local;
    return index.operands.empty() && !program.variables[index.value].can_change();
  };
  const bool rises = preference.plus.is_constant();
  const Term& cell = rises ? preference.minus : preference.plus;
  const Term& mark = rises ? preference.plus : preference.minus;
  const bool fits = preference.is_goal() && cell.form == Form::Variable && cell.type == kIntType &&
                    mark.is_constant() && mark.type == kIntType && std::ranges::all_of(cell.operands, stays);
  return fits ? &cell : nullptr;
}

// Only `+=` and `-=` of a constant have a limit. Saturation can only make a move shorter.
std::uint32_t most_change_of(Statements body, std::span<const bool> is_in_numeric_goal) {
  std::uint32_t sum = 0;
  for (const Statement& statement : body) {
    std::int64_t most_change = std::max(most_change_of(statement.body, is_in_numeric_goal),
                                        most_change_of(statement.otherwise, is_in_numeric_goal));
    if (statement.op == module::Op::For && most_change != 0) most_change = kUnboundedSteps;
    if (statement.target.form == Form::Variable && is_in_numeric_goal[statement.target.value]) {
      const bool is_limited = statement.op != module::Op::Assign && statement.value.operands[1].is_constant();
      most_change = is_limited ? std::abs(std::int64_t{as_int(statement.value.operands[1].value)}) : kUnboundedSteps;
    }
    sum = add_steps(sum, static_cast<std::uint32_t>(std::min<std::int64_t>(most_change, kUnboundedSteps)));
  }
  return sum;
}

}  // namespace

std::span<const std::uint32_t> find_numeric_goals(const Program& program, DomainCode& code, Arena& scratch) {
  const auto is_in_numeric_goal = scratch.array<bool>(program.variables.size());
  for (PreferenceCode& preference : code.preferences) {
    if (const Term* cell = numeric_goal_cell(program, *preference.source))
      preference.is_numeric_goal = is_in_numeric_goal[cell->value] = true;
  }
  const auto changes = scratch.array<std::uint32_t>(program.alternatives.size());
  std::ranges::transform(program.alternatives, changes.begin(), [&](const Alternative& alternative) {
    return add_steps(most_change_of(alternative.effect, is_in_numeric_goal),
                     most_change_of(alternative.expect, is_in_numeric_goal));
  });
  return changes;
}

}  // namespace dandori::detail
