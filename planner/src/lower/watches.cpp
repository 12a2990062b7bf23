#include "lower/watches.hpp"

namespace dandori::detail {
namespace {

void mark_locals(const Term& term, std::span<bool> is_read) {
  if (term.form == Form::Local && term.value < is_read.size()) is_read[term.value] = true;
  for (const Term& operand : term.operands) mark_locals(operand, is_read);
}

// Only those that it reads, so that the rounds of a loop mostly have the same watch.
std::span<const std::uint32_t> locals_of_watch(const Alternative& method, Arena& arena, Arena& scratch) {
  const auto is_read = scratch.array<bool>(method.bindings.size() + method.let_count);
  for (const Clause& clause : method.clauses) {
    if (clause.op == module::Op::While) mark_locals(clause.term, is_read);
  }
  List<std::uint32_t> locals(scratch);
  for (std::uint32_t local = 0; local < is_read.size(); ++local) {
    if (is_read[local]) locals.push(local);
  }
  return arena.copy(locals);
}

}  // namespace

void find_watches(const Program& program, DomainCode& code, Arena& arena, Arena& scratch) {
  List<std::uint32_t> unvisited(scratch);
  const auto mark_subtasks = [&](const Alternative& method) {
    for (const Subtask& subtask : method.subtasks) {
      if (!std::exchange(code.tasks[subtask.task].may_be_watched, true)) unvisited.push(subtask.task);
    }
  };
  for (std::uint32_t index = 0; index < program.alternatives.size(); ++index) {
    const Alternative& method = program.alternatives[index];
    if (!method.is_watched) continue;
    if (code.watches.empty()) code.watches = arena.array<WatchCode>(program.alternatives.size());
    code.watches[index].locals = locals_of_watch(method, arena, scratch);
    mark_subtasks(method);
  }
  while (!unvisited.empty()) {
    const AlternativeRange range = program.tasks[unvisited.pop()].alternatives;
    std::ranges::for_each(program.alternatives.span().subspan(range.first, range.count), mark_subtasks);
  }
  // All arguments go to the same place, so only a task that has none can do without the set.
  for (std::uint32_t index = 0; index < code.tasks.size(); ++index) {
    TaskCode& task = code.tasks[index];
    task.parameters = program.tasks[index].parameters;
    task.argument_count = static_cast<std::uint32_t>(task.parameters.size());
    if (!code.watches.empty() && (task.may_be_watched || task.argument_count != 0)) ++task.argument_count;
  }
}

}  // namespace dandori::detail
