#include "link/gauges.hpp"

namespace dandori::detail {
namespace {

// The cell of a gauge, or null.
const Term* gauged_cell(const Program& program, const Preference& preference) {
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
std::uint32_t drift_of(Statements body, std::span<const bool> is_gauged) {
  std::uint32_t sum = 0;
  for (const Statement& statement : body) {
    std::int64_t drift = std::max(drift_of(statement.body, is_gauged), drift_of(statement.otherwise, is_gauged));
    if (statement.op == module::Op::For && drift != 0) drift = kUnboundedSteps;
    if (statement.target.form == Form::Variable && is_gauged[statement.target.value]) {
      const bool is_limited = statement.op != module::Op::Assign && statement.value.operands[1].is_constant();
      drift = is_limited ? std::abs(std::int64_t{as_int(statement.value.operands[1].value)}) : kUnboundedSteps;
    }
    sum = add_steps(sum, static_cast<std::uint32_t>(std::min<std::int64_t>(drift, kUnboundedSteps)));
  }
  return sum;
}

}  // namespace

std::span<const std::uint32_t> find_gauges(const Program& program, DomainCode& code, Arena& scratch) {
  const auto is_gauged = scratch.array<bool>(program.variables.size());
  for (PreferenceCode& preference : code.preferences) {
    if (const Term* cell = gauged_cell(program, *preference.source))
      preference.is_gauge = is_gauged[cell->value] = true;
  }
  const auto drifts = scratch.array<std::uint32_t>(program.ways.size());
  std::ranges::transform(program.ways, drifts.begin(), [&](const Way& way) {
    return add_steps(drift_of(way.effect, is_gauged), drift_of(way.expect, is_gauged));
  });
  return drifts;
}

}  // namespace dandori::detail
