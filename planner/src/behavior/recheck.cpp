#include "behavior/recheck.hpp"

#include "behavior/blocked.hpp"
#include "behavior/open_methods.hpp"
#include "behavior/promises.hpp"

namespace dandori::detail {
namespace {

// Of the subtasks of the method at that record: the expression, its type, and its value in the Log.
template <class Visit>
void for_each_argument(const Program& program, std::span<Word> log, std::uint32_t record, Visit&& visit) {
  const auto subtasks = program.alternatives[log[record]].subtasks;
  std::uint32_t child = record_after(program, log, record);
  for (const Subtask& subtask : subtasks) {
    for (std::size_t i = 0; i < subtask.arguments.size(); ++i)
      visit(subtask.arguments[i], program.tasks[subtask.task].parameters[i], log[child + 1 + i]);
    if (&subtask != &subtasks.back()) child = task_after(program, log, child);
  }
}

void reopen_methods(Turn& turn, const PlanExecution& execution, const PlanCursor& plan, Replay& replay) {
  for (const OpenMethod& method : plan.open) {
    if (!turn.program.alternatives[plan.log[method.record]].is_watched) continue;
    if (const Word* locals = locals_of_method(turn, execution, method.record))
      replay.reopen(plan.log[method.record], locals);
  }
}

}  // namespace

Verdict recheck(Turn& turn, const PlanExecution& execution, const PlanCursor& plan, StepState step_state,
                bool trusts_promises) {
  const Program& program = turn.program;
  AllGranted granted(turn);
  const bool is_blocked = execution.is(PlanExecution::kBlocked | PlanExecution::kSeeksBlocked);
  ScratchState memory(is_blocked ? static_cast<Memory&>(granted) : turn, turn.arena);
  Evaluator paper = turn.evaluator(memory);
  Replay replay(paper, turn.arena, execution.step_state() == StepState::Planning ? nullptr : execution.history());
  if (trusts_promises && !is_acting(step_state)) assume_promises(turn, execution, memory, kNoIndex);
  if (turn.agent.notes.has(Note::Is::Method)) reopen_methods(turn, execution, plan, replay);
  List<OpenMethod> open(turn.arena);
  open.append(plan.open);
  Verdict verdict;
  std::int64_t running_cost = 0;
  for (std::uint32_t record = plan.cursor; record < plan.log.size(); record = record_after(program, plan.log, record)) {
    const Word index = plan.log[record];
    const Alternative& alternative = program.alternatives[index];
    if (alternative.method == nullptr && has_step(step_state)) {
      if (is_acting(std::exchange(step_state, StepState::Between))) {
        running_cost = finish_on_paper(turn, execution, memory, paper);
        assume_promises(turn, execution, memory, trusts_promises ? kNoIndex : execution[frames::kCursor]);
      }
    } else {
      if (replay.start(index, plan.log.data() + record + 1) != nullptr) return verdict;
      if (!bind_subtasks(paper, plan.log, record, replay.locals())) return verdict;
      if (replay.broken_require() != nullptr) return verdict;
      if (alternative.method == nullptr) replay.apply(index);
      verdict.can_go_on |= alternative.method == nullptr;
    }
    open.push({record, static_cast<Word>(alternative.subtasks.size())});
    while (!open.empty() && open.back().unfinished == 0) {
      const Word* done = &plan.log[open.pop().record];
      replay.finish(*done, done + 1);
      if (!open.empty()) --open.back().unfinished;
    }
  }
  replay.end();
  verdict.can_go_on = true;
  verdict.works = replay.broken_require() == nullptr;
  if (!verdict.works) return verdict;
  verdict.score = replay.score();
  verdict.score.cost = add_points(verdict.score.cost, running_cost);
  verdict.preferences = replay.instances();
  return verdict;
}

Verdict begin_afresh(Turn& turn, const PlanExecution& execution, std::span<Word> log) {
  ScratchState memory(turn, turn.arena);
  Evaluator paper = turn.evaluator(memory);
  Replay replay(paper, turn.arena, execution.history());
  replay.run(log, [&](const Alternative& alternative, const Word* bindings, std::size_t, const Clause* failed) {
    // The lets after a precondition that failed have no value yet.
    if (failed != nullptr) paper.work_out_lets(alternative, replay.locals());
    for_each_argument(turn.program, log, static_cast<std::uint32_t>(bindings - 1 - log.data()),
                      [&](const Term& term, TypeId type, Word& planned) {
                        if (type == kIntType || jitters(type)) planned = paper.value(term, replay.locals());
                      });
  });
  replay.end();
  return {true, true, replay.score(), replay.instances()};
}

std::int64_t finish_on_paper(Turn& turn, const PlanExecution& execution, ScratchState& memory, Evaluator& paper) {
  const Alternative& alternative = execution.alternative();
  const std::int64_t cost = to_points(paper.amount(alternative.cost, execution.locals(), Fault::NegativeCost));
  if (const Time end = load_pair(&execution[frames::kStepDeadline]); end > turn.now()) {
    // A deadline is a little early, and a timer that the planner saw run out must do so here too.
    const auto seconds = static_cast<float>(static_cast<double>(end - turn.now()) * 1e-9 + 1e-3);
    for (const std::uint32_t index : turn.program.timers) {
      const Variable& timer = turn.program.variables[index];
      for (std::uint64_t cell = 0; cell < timer.cells; ++cell) {
        if (const Word left = memory.read(timer, cell); left != 0) memory.write(timer, cell, run_down(left, seconds));
      }
    }
  }
  paper.run(alternative.effect, execution.locals());
  return cost;
}

bool bind_subtasks(Evaluator& evaluator, std::span<Word> log, std::uint32_t record, Word* locals) {
  bool are_same = true;
  for_each_argument(evaluator.program(), log, record, [&](const Term& term, TypeId type, Word& planned) {
    const Word now = evaluator.value(term, locals);
    if (jitters(type)) planned = now;
    are_same &= now == planned;
  });
  return are_same;
}

}  // namespace dandori::detail
