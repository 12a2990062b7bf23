#include "behavior/open_methods.hpp"

#include "behavior/plan_execution.hpp"
#include "behavior/replan.hpp"

namespace dandori::detail {
namespace {

// The innermost of that plan's for which `test(note)` holds.
template <class Test>
Note innermost(const PlanExecution& execution, Test&& test) {
  Note found;
  for (const Note note : execution.agent.notes) {
    if (note.is() != Note::Is::Method || note.key() != execution.key() || !test(note)) continue;
    if (!found || note.body()[Note::kRecord] > found.body()[Note::kRecord]) found = note;
  }
  return found;
}

Word* copy_locals(Turn& turn, Note method) {
  Word* locals =
      turn.arena.uninitialized<Word>(turn.program.alternatives[method.body()[Note::kAlternative]].local_count);
  std::ranges::copy(method.arguments(), locals);
  return locals;
}

template <class Test>
void give_up_each(Turn& turn, const PlanExecution& execution, Test&& test) {
  while (const Note method = innermost(execution, test)) {
    const Word alternative = method.body()[Note::kAlternative];
    Word* locals = turn.cleans_up ? copy_locals(turn, method) : nullptr;
    turn.agent.notes.erase(method);
    if (turn.cleans_up) clean_up(turn, alternative, locals);
  }
}

bool is_open(std::span<const OpenMethod> open, Note method) {
  return std::ranges::count(open, method.body()[Note::kRecord], &OpenMethod::record) != 0;
}

}  // namespace

Note method_note(const PlanExecution& execution, std::uint32_t record) {
  return innermost(execution, [&](Note note) { return note.body()[Note::kRecord] == record; });
}

void keep_method(Turn& turn, const PlanExecution& execution, std::uint32_t record) {
  if (method_note(execution, record)) return;
  const Word* written = &execution.plan().log[record];
  const Word index = *written;
  const Alternative& method = turn.program.alternatives[index];
  std::copy_n(written + 1, method.bindings.size(), turn.spare_locals);
  turn.evaluator(turn).work_out_lets(method, turn.spare_locals);
  const Note note = turn.add_note(Note::Is::Method, execution.key(), kForever,
                                  {turn.spare_locals, method.bindings.size() + method.let_count});
  note.body()[Note::kRecord] = record;
  note.body()[Note::kAlternative] = index;
}

Word* locals_of_method(Turn& turn, const PlanExecution& execution, std::uint32_t record) {
  const Note method = method_note(execution, record);
  return method ? copy_locals(turn, method) : nullptr;
}

void forget_finished_methods(Turn& turn, const PlanExecution& execution) {
  const auto has_finished = [&](Note note) {
    return note.body()[Note::kRecord] < execution[frames::kCursor] && !is_open(execution.plan().open, note);
  };
  while (const Note method = innermost(execution, has_finished)) turn.agent.notes.erase(method);
}

void give_up_methods(Turn& turn, const PlanExecution& execution, std::uint32_t first_record) {
  give_up_each(turn, execution, [&](Note note) { return note.body()[Note::kRecord] >= first_record; });
}

void clean_up_before_repair(Turn& turn, const PlanExecution& execution) {
  const std::span<const OpenMethod> open = execution.plan().open;
  if (execution.is_acting() || execution.level() >= open.size()) return;
  const std::uint32_t first = open[execution.level()].record;
  const auto cleans_up = [&](Note note) {
    return note.body()[Note::kRecord] >= first &&
           !turn.program.alternatives[note.body()[Note::kAlternative]].cleanup.empty();
  };
  if (!innermost(execution, cleans_up)) return;
  // There is no going back to them now.
  execution[frames::kFirstLevel] = execution.level();
  give_up_methods(turn, execution, first);
}

void pass_methods_to(Turn& turn, const PlanExecution& execution, const PlanCursor& plan, bool keeps_step) {
  const Program& program = turn.program;
  // The notes that go on, by their present record, and where the new plan has them.
  struct Move {
    Word from;
    Word to;
  };
  List<Move> moves(turn.arena);
  const auto is_moved = [&](Note note) {
    return std::ranges::count(moves, note.body()[Note::kRecord], &Move::from) != 0;
  };
  for (const OpenMethod& method : plan.open) moves.push({method.record, method.record});
  const std::uint32_t step = keeps_step ? step_from(program, plan.log, plan.cursor) : plan.cursor;
  for (std::uint32_t record = plan.cursor; record < step; record = record_after(program, plan.log, record)) {
    const auto bindings = plan.log.subspan(record + 1, program.alternatives[plan.log[record]].bindings.size());
    const Note same = innermost(execution, [&](Note note) {
      return note.body()[Note::kAlternative] == plan.log[record] && !is_moved(note) &&
             std::equal(bindings.begin(), bindings.end(), note.arguments().begin());
    });
    if (same && task_after(program, plan.log, record) > step) moves.push({same.body()[Note::kRecord], record});
  }
  give_up_each(turn, execution, [&](Note note) { return !is_moved(note); });
  for (const Note note : turn.agent.notes) {
    if (note.is() == Note::Is::Method && note.key() == execution.key())
      note.body()[Note::kRecord] = std::ranges::find(moves, note.body()[Note::kRecord], &Move::from)->to;
  }
}

void watch_methods(Turn& turn, const PlanExecution& execution) {
  for (std::uint32_t depth = 0; depth < execution[frames::kDepth]; ++depth) {
    const PlanCursor plan = execution.plan();
    const std::uint32_t record = plan.open[depth].record;
    const Word index = plan.log[record];
    if (!turn.program.alternatives[index].is_watched) continue;
    turn.guarded |= turn.agent.behaviors->alternative_reads[index].in_while;
    Word* locals = turn.pass == Pass::Settle ? nullptr : locals_of_method(turn, execution, record);
    if (locals == nullptr || turn.evaluator(turn).failed_while(turn.program.alternatives[index], locals) == nullptr)
      continue;
    // All that is left of it may be the end of a loop.
    if (step_from(turn.program, plan.log, plan.cursor) >= task_after(turn.program, plan.log, record)) return;
    abort_step(turn, execution, Reason::Invalid);
    need_plan(turn, execution, depth, Reason::Invalid);
    return give_up_methods(turn, execution, record);
  }
}

}  // namespace dandori::detail
