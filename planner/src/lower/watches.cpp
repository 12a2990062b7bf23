#include "lower/watches.hpp"

#include "program/footprint.hpp"

namespace dandori::detail {
namespace {

// Only those that it reads, so that the rounds of a loop mostly have the same watch.
std::span<const std::uint32_t> locals_of_watch(const Alternative& method, Conditions conditions, Arena& arena,
                                               Arena& scratch) {
  const auto is_read = scratch.array<bool>(method.bindings.size() + method.let_count);
  for (const Term* condition : conditions) mark_locals(*condition, 0, is_read);
  List<std::uint32_t> locals(scratch);
  for (std::uint32_t local = 0; local < is_read.size(); ++local) {
    if (is_read[local]) locals.push(local);
  }
  return arena.copy(locals);
}

void add_conjuncts(const Term& term, List<const Term*>& conjuncts) {
  if (term.form != Form::And) {
    conjuncts.push(&term);
    return;
  }
  for (const Term& operand : term.operands) add_conjuncts(operand, conjuncts);
}

std::span<const Conditions> split_watches(const Program& program, DomainCode& code, Arena& arena, Arena& scratch) {
  code.watches = arena.array<WatchCode>(2 * code.alternatives.size());
  const auto conditions = scratch.array<Conditions>(code.watches.size());
  Footprint footprint(program, scratch);
  const auto can_change = [&](std::uint32_t variable) { return program.variables[variable].can_change(); };
  for (std::uint32_t index = 0; index < program.alternatives.size(); ++index) {
    const Alternative& method = program.alternatives[index];
    if (!method.is_watched) continue;
    List<const Term*> all(scratch);
    for (const Clause& clause : method.clauses) {
      if (clause.op == module::Op::While) add_conjuncts(clause.term, all);
    }
    List<const Term*> breakable(scratch);
    for (const Term* condition : all) {
      footprint.clear();
      footprint.add(*condition);
      if (std::ranges::any_of(footprint.reads(), can_change)) breakable.push(condition);
    }
    conditions[index] = all.span();
    conditions[breakable_watch(code, index)] = breakable.span();
    for (const std::uint32_t watch : {index, breakable_watch(code, index)})
      code.watches[watch].locals = locals_of_watch(method, conditions[watch], arena, scratch);
  }
  return conditions;
}

void mark_watched_tasks(const Program& program, DomainCode& code, Arena& scratch) {
  List<std::uint32_t> unvisited(scratch);
  const auto mark_subtasks = [&](const Alternative& method) {
    for (const Subtask& subtask : method.subtasks) {
      if (!std::exchange(code.tasks[subtask.task].may_be_watched, true)) unvisited.push(subtask.task);
    }
  };
  for (const Alternative& method : program.alternatives) {
    if (method.is_watched) mark_subtasks(method);
  }
  while (!unvisited.empty()) {
    const AlternativeRange range = program.tasks[unvisited.pop()].alternatives;
    std::ranges::for_each(program.alternatives.span().subspan(range.first, range.count), mark_subtasks);
  }
}

}  // namespace

std::span<const Conditions> find_watches(const Program& program, DomainCode& code, Arena& arena, Arena& scratch) {
  const bool has_watches = std::ranges::any_of(program.alternatives, &Alternative::is_watched);
  if (has_watches) mark_watched_tasks(program, code, scratch);
  // All arguments go to the same place, so only a task that has none can do without the set.
  for (std::uint32_t index = 0; index < code.tasks.size(); ++index) {
    TaskCode& task = code.tasks[index];
    task.parameters = program.tasks[index].parameters;
    task.argument_count = static_cast<std::uint32_t>(task.parameters.size());
    if (has_watches && (task.may_be_watched || task.argument_count != 0)) ++task.argument_count;
  }
  return has_watches ? split_watches(program, code, arena, scratch) : std::span<const Conditions>();
}

}  // namespace dandori::detail
