#include "lower/cellwise_goals.hpp"

#include "program/footprint.hpp"

namespace dandori::detail {
namespace {

// True if all that it reads of what plans change is `table`, with the parameters as its indices. kNoIndex stands for
// any table, until it has met one.
bool reads_own_cell(const Term& term, const Preference& goal, const Program& program, std::uint32_t& table,
                    Footprint& footprint) {
  const auto can_change = [&](std::uint32_t variable) { return program.variables[variable].can_change(); };
  if (term.form == Form::Extern) return false;
  if (term.form == Form::Def) {
    footprint.clear();
    footprint.add(term);
    return footprint.externs().empty() && std::ranges::none_of(footprint.reads(), can_change);
  }
  if (term.form != Form::Variable || !can_change(term.value)) {
    return std::ranges::all_of(
        term.operands, [&](const Term& operand) { return reads_own_cell(operand, goal, program, table, footprint); });
  }
  if (table == kNoIndex) table = term.value;
  Word next = 0;
  const auto is_next_parameter = [&](const Term& index) { return index.form == Form::Local && index.value == next++; };
  // Time runs down all timers, with no write.
  return term.value == table && program.variables[table].type != kTimerType &&
         term.operands.size() == goal.parameters.size() && std::ranges::all_of(term.operands, is_next_parameter);
}

std::uint32_t most_writes_of(Statements body, std::span<const bool> is_counted) {
  std::uint32_t sum = 0;
  for (const Statement& statement : body) {
    std::uint32_t writes =
        std::max(most_writes_of(statement.body, is_counted), most_writes_of(statement.otherwise, is_counted));
    if (statement.op == module::Op::For && writes != 0) writes = kUnboundedSteps;
    if (statement.target.form == Form::Variable && is_counted[statement.target.value]) writes = 1;
    sum = add_steps(sum, writes);
  }
  return sum;
}

}  // namespace

std::span<const std::uint32_t> find_cellwise_goals(const Program& program, DomainCode& code, Arena& arena,
                                                   Arena& scratch) {
  const auto writes = scratch.array<std::uint32_t>(program.alternatives.size());
  const auto may_be_one = [](const Preference& preference) {
    return preference.is_goal() && !preference.hard && !preference.parameters.empty();
  };
  if (std::ranges::none_of(program.preferences, may_be_one)) return writes;
  const auto is_counted = scratch.array<bool>(program.variables.size());
  Footprint footprint(program, scratch);
  List<std::uint32_t> goals(arena);
  for (std::uint32_t i = 0; i < program.preferences.size(); ++i) {
    const Preference& goal = program.preferences[i];
    std::uint32_t table = kNoIndex;
    const auto fits = [&](const Term* term) { return reads_own_cell(*term, goal, program, table, footprint); };
    if (!may_be_one(goal) || !std::ranges::all_of(std::array{&goal.second, &goal.plus, &goal.minus}, fits) ||
        table == kNoIndex)
      continue;
    is_counted[table] = true;
    goals.push(i);
  }
  code.cellwise_goals = goals.span();
  std::ranges::transform(program.alternatives, writes.begin(), [&](const Alternative& alternative) {
    return add_steps(most_writes_of(alternative.effect, is_counted), most_writes_of(alternative.expect, is_counted));
  });
  return writes;
}

}  // namespace dandori::detail
