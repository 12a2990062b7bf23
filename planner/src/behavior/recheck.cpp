#include "behavior/recheck.hpp"

#include "behavior/blocked.hpp"
#include "behavior/open_methods.hpp"
#include "behavior/plan_search.hpp"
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

constexpr std::uint64_t kWorkOfTask = 3;

// What is asked of a plan on paper.
struct Trial {
  Replay::Finds finds = Replay::Finds::Score;
  bool trusts_promises = false;
  bool refits = false;
};

Verdict carry_out_on_paper(Turn& turn, const PlanExecution& execution, const PlanCursor& plan, StepState step_state,
                           Trial trial) {
  const bool trusts_promises = trial.trusts_promises;
  const Program& program = turn.program;
  AllGranted granted(turn);
  const bool is_blocked = execution.is(PlanExecution::kBlocked | PlanExecution::kSeeksBlocked);
  ScratchState memory(is_blocked ? static_cast<Memory&>(granted) : turn, turn.arena);
  Evaluator paper = turn.evaluator(memory);
  Replay replay(paper, turn.arena, execution.step_state() == StepState::Planning ? nullptr : execution.history(),
                trial.finds);
  if (trusts_promises && !is_acting(step_state)) assume_promises(turn, execution, memory, kNoIndex);
  if (turn.agent.notes.has(Note::Is::Method)) reopen_methods(turn, execution, plan, replay);
  // Otherwise only tasks' conditions count, so it ends with the last of those.
  const bool needs_end = trial.finds != Replay::Finds::Validity || program.behaviors.has_require;
  const bool follows_methods = needs_end || program.behaviors.has_watched_methods;
  List<OpenMethod> open(turn.arena);
  if (follows_methods) open.append(plan.open);
  Verdict verdict;
  std::int64_t running_cost = 0;
  for (std::uint32_t record = plan.cursor; record < plan.log.size(); record = record_after(program, plan.log, record)) {
    turn.charge(kWorkOfTask);
    const Word index = plan.log[record];
    const Alternative& alternative = program.alternatives[index];
    const bool leaves_state = needs_end || record_after(program, plan.log, record) < plan.log.size();
    if (alternative.method == nullptr && has_step(step_state)) {
      if (is_acting(std::exchange(step_state, StepState::Between)) && leaves_state) {
        if (trial.finds != Replay::Finds::Validity)
          running_cost = to_points(paper.amount(execution.alternative().cost, execution.locals(), Fault::NegativeCost));
        finish_on_paper(turn, execution, paper);
        assume_promises(turn, execution, memory, trusts_promises ? kNoIndex : execution[frames::kCursor]);
      }
    } else {
      if (replay.start(index, plan.log.data() + record + 1) != nullptr) return verdict;
      if (!bind_subtasks(paper, plan.log, record, replay.locals(), trial.refits)) return verdict;
      if (replay.broken_require() != nullptr) return verdict;
      if (alternative.method == nullptr && leaves_state) replay.apply(index);
      verdict.can_go_on |= alternative.method == nullptr;
    }
    if (!follows_methods) continue;
    open.push({record, static_cast<Word>(alternative.subtasks.size())});
    while (!open.empty() && open.back().unfinished == 0) {
      const Word* done = &plan.log[open.pop().record];
      replay.finish(*done, done + 1);
      if (!open.empty()) --open.back().unfinished;
    }
  }
  if (!needs_end) return {true, true, {}, {}};
  replay.end();
  verdict.can_go_on = true;
  verdict.works = replay.broken_require() == nullptr;
  if (!verdict.works) return verdict;
  verdict.score = replay.score();
  verdict.score.cost = add_points(verdict.score.cost, running_cost);
  verdict.preferences = replay.instances();
  return verdict;
}

Verdict in_recheck_zone(Turn& turn, const PlanExecution& execution, const PlanCursor& plan, StepState step_state,
                        Trial trial) {
  turn.begin_zone([&] { return zone_of(execution, WorkKind::Recheck); });
  const Verdict verdict = carry_out_on_paper(turn, execution, plan, step_state, trial);
  turn.end_zone();
  return verdict;
}

}  // namespace

Verdict recheck(Turn& turn, const PlanExecution& execution, const PlanCursor& plan, StepState step_state,
                bool trusts_promises) {
  return in_recheck_zone(turn, execution, plan, step_state, {Replay::Finds::Score, trusts_promises});
}

Verdict try_out(Turn& turn, const PlanExecution& execution, const PlanCursor& plan, StepState step_state,
                bool trusts_promises, bool refits) {
  return in_recheck_zone(turn, execution, plan, step_state, {Replay::Finds::Validity, trusts_promises, refits});
}

// What a step leaves matters only if a task follows it. What it overwrites no longer depends on the present value.
DependencyMask relied_on(const PlanExecution& execution) {
  const Program& program = execution.program;
  if (execution.step_state() != StepState::Acting || program.behaviors.has_require ||
      execution.is(PlanExecution::kBlocked))
    return kAllDependencies;
  const PlanCursor plan = execution.plan();
  const std::span<const AlternativeReads> all = program.behaviors.alternative_reads;
  DependencyMask relied = 0;
  DependencyMask left_by_last = execution.reads().in_effects;
  DependencyMask overwritten = execution.reads().overwritten;
  for (const OpenMethod& method : plan.open) left_by_last |= all[plan.log[method.record]].in_while;
  for (std::uint32_t record = record_after(program, plan.log, plan.cursor); record < plan.log.size();
       record = record_after(program, plan.log, record)) {
    const AlternativeReads& reads = all[plan.log[record]];
    relied |= left_by_last | (reads.in_tests & ~overwritten);
    left_by_last = (reads.in_effects | reads.in_times) & ~overwritten;
    overwritten |= reads.overwritten;
  }
  return relied;
}

Verdict begin_afresh(Turn& turn, const PlanExecution& execution, std::span<Word> log) {
  ScratchState memory(turn, turn.arena);
  Evaluator paper = turn.evaluator(memory);
  Replay replay(paper, turn.arena, execution.history(), Replay::Finds::Score);
  replay.run(log, [&](const Alternative& alternative, const Word* bindings, std::size_t, const Clause* failed) {
    turn.charge(kWorkOfTask);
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

void finish_on_paper(const Turn& turn, const PlanExecution& execution, Evaluator& paper) {
  const Alternative& alternative = execution.alternative();
  if (const Time end = load_pair(&execution[frames::kStepDeadline]); end > turn.now()) {
    // A deadline is a little early, and a timer that the planner saw run out must do so here too.
    paper.run_down_timers(static_cast<float>(static_cast<double>(end - turn.now()) * 1e-9 + 1e-3), alternative.origin);
  }
  paper.run(alternative.effect, execution.locals());
}

bool bind_subtasks(Evaluator& evaluator, std::span<Word> log, std::uint32_t record, Word* locals, bool refits) {
  bool are_same = true;
  for_each_argument(evaluator.program(), log, record, [&](const Term& term, TypeId type, Word& planned) {
    const Word now = evaluator.value(term, locals);
    if (jitters(type) || (refits && type == kIntType)) planned = now;
    are_same &= now == planned;
  });
  return are_same;
}

}  // namespace dandori::detail
