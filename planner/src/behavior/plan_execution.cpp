#include "behavior/plan_execution.hpp"

#include "behavior/blocked.hpp"
#include "behavior/claims.hpp"
#include "behavior/failures.hpp"
#include "behavior/holds.hpp"
#include "behavior/observe.hpp"
#include "behavior/open_methods.hpp"
#include "behavior/plan_ahead.hpp"
#include "behavior/plan_search.hpp"
#include "behavior/promises.hpp"
#include "behavior/recheck.hpp"
#include "behavior/removal.hpp"
#include "behavior/replan.hpp"
#include "behavior/trees.hpp"

namespace dandori::detail {
namespace {

constexpr std::uint64_t kWorkOfStep = 5;

void end_scopes(Turn& turn, const PlanExecution& execution) {
  forget_finished_methods(turn, execution);
  if (turn.agent.notes.has(Note::Is::Place)) release_ended(turn);
}

// Finishes the task at the cursor, which has no subtasks, and each method that it is the last of.
void close_task(Turn& turn, const PlanExecution& execution, const PlanCursor& plan, DependencyMask moved) {
  observe(turn, execution, {Form::Did, plan.log[plan.cursor], plan.log.data() + plan.cursor + 1}, moved);
  execution[frames::kCursor] = record_after(turn.program, plan.log, plan.cursor);
  Word& depth = execution[frames::kDepth];
  for (; depth != 0 && --plan.open[depth - 1].unfinished == 0; --depth) {
    const Word* record = &plan.log[plan.open[depth - 1].record];
    observe(turn, execution, {Form::Did, *record, record + 1}, 0);
  }
  if (turn.agent.notes.has(Note::Is::Method, Note::Is::Place)) [[unlikely]]
    end_scopes(turn, execution);
}

// True if the next step cannot start now, but the plan works once the game has done what `expect` promised.
bool needs_promise(Turn& turn, const PlanExecution& execution) {
  take_answers(turn, execution);
  if (execution.needs_plan() || !turn.agent.notes.find(Note::Is::Promise, execution.key())) return false;
  const PlanCursor plan = execution.plan();
  const StepState state = execution.step_state();
  if (state == StepState::Finishing && record_after(turn.program, plan.log, plan.cursor) == plan.log.size())
    return false;
  return !try_out(turn, execution, plan, state, false).can_go_on && try_out(turn, execution, plan, state, true).works;
}

void await_promise(Turn& turn, const PlanExecution& execution) {
  store_pair(&execution[frames::kStepDeadline], turn.after(turn.crowd.options.expect_wait));
  execution.set_step_state(StepState::Awaiting);
}

// The step has missed, which is no failure. The method that it was in is planned again.
void take_miss(Turn& turn, const PlanExecution& execution) {
  const std::uint32_t promiser = give_up_on_promises(turn, execution);
  note_step_failure(turn, execution, promiser, Note::Is::Misses);
  const auto around = static_cast<Word>(
      std::ranges::count_if(execution.plan().open, [&](const OpenMethod& method) { return method.record < promiser; }));
  execution.set_step_state(StepState::Between);
  need_plan(turn, execution, std::max(around, 1U) - 1, Reason::Unmet);
}

// For a PlanExecution that is Finishing or Awaiting. If it need not wait, it is Between afterwards.
bool keeps_waiting(Turn& turn, const PlanExecution& execution) {
  const bool is_finishing = execution.step_state() == StepState::Finishing;
  if (is_finishing) ++turn.steps_taken;
  // A step that promised nothing is done, whatever the next one may have to wait for.
  if (needs_promise(turn, execution) && (!is_finishing || is_owed_to(turn, execution, execution[frames::kCursor]))) {
    if (turn.now() < load_pair(&execution[frames::kStepDeadline])) return true;
    take_miss(turn, execution);
    return false;
  }
  execution.set_step_state(StepState::Between);
  count_bodies_as_moved(turn, execution);
  if (is_finishing) close_task(turn, execution, execution.plan(), kAllDependencies);
  // Timers need not stand where the planner took them to be.
  if (turn.agent.behaviors->has_require && !turn.program.timers.empty()) execution.worsen(Standing::Unchecked);
  if (!execution.needs_plan()) return false;
  const bool was_blocked = execution.is(PlanExecution::kBlocked);
  need_plan(turn, execution, execution[frames::kDepth], execution.reason());
  if (was_blocked) note_if_blocked(turn, execution);
  return false;
}

// The task at the cursor cannot start.
void stumble(Turn& turn, const PlanExecution& execution, const Alternative& alternative) {
  if (needs_promise(turn, execution)) return await_promise(turn, execution);
  need_plan(turn, execution, alternative.method == nullptr ? execution.level_around_step() : execution[frames::kDepth],
            Reason::Invalid);
}

// It sleeps until the release that it waits for.
bool waits_its_turn(Turn& turn, const PlanExecution& execution) {
  const Wants wants(turn, execution, execution.plan());
  return !wants.are_available() && wants.can_be_awaited();
}

// Starts the methods that lead to the next step, and then that step. False if that has to wait for the next tick.
bool start_step(Turn& turn, PlanExecution& execution) {
  DANDORI_ASSERT(execution.step_state() == StepState::Between && !execution.needs_plan());
  const bool is_verified = std::exchange(execution.visit.is_verified, false);
  // A `require` may need what was promised, just as a `pre` may.
  if (turn.agent.behaviors->has_require && !is_verified && needs_promise(turn, execution)) {
    await_promise(turn, execution);
    return true;
  }
  if (turn.agent.behaviors->has_holds) [[unlikely]] {
    Wants wants(turn, execution, execution.plan());
    if (!wants.are_available()) {
      need_plan(turn, execution, execution[frames::kDepth], Reason::Invalid);
      note_if_blocked(turn, execution);
      return true;
    }
    // An uninterrupted step must not start before its action can, or it would have a `cleanup` for nothing.
    if (!wants.take() || (awaits_grant(turn) && next_step_is_uninterrupted(turn, execution))) return false;
  }
  Evaluator live = turn.evaluator(turn);
  for (PlanCursor plan = execution.plan(); plan.cursor < plan.log.size(); plan = execution.plan()) {
    const Word* record = &plan.log[plan.cursor];
    const Alternative& alternative = turn.program.alternatives[*record];
    Word* locals = alternative.method != nullptr ? turn.spare_locals : execution.locals();
    std::copy_n(record + 1, alternative.bindings.size(), locals);
    const bool needs_clauses = !is_verified || (alternative.method == nullptr && alternative.let_count != 0);
    if (needs_clauses &&
        (live.failed_clause(alternative, locals) != nullptr || !bind_subtasks(live, plan.log, plan.cursor, locals))) {
      stumble(turn, execution, alternative);
      return true;
    }
    if (alternative.method != nullptr) {
      enter_method(turn, execution, plan);
      // One without subtasks has ended, and may have given back what the next has to hold.
      if (alternative.subtasks.empty() && turn.agent.behaviors->has_holds) return true;
      continue;
    }
    execution[frames::kStepAlternative] = *record;
    execution.visit.has_started_new_plan = execution.visit.adoptions != 0;
    execution.visit.claim = {};
    if (!execution.reads().claimed.empty()) return start_claiming_step(turn, execution);
    begin_step(turn, execution);
    return true;
  }
  return true;
}

bool breaks_while(Turn& turn, const PlanExecution& execution) {
  const DependencyMask watched = execution.reads().in_while;
  turn.guarded |= watched;
  if (watched == 0 || turn.pass == Pass::Settle) return false;
  return std::ranges::any_of(execution.alternative().clauses, [&](const Clause& clause) {
    return clause.op == module::Op::While && turn.value(clause.term, execution.locals()) == 0;
  });
}

// Running unless the step's action has ended.
Outcome tick_step_action(Turn& turn, PlanExecution& execution, bool was_ticked) {
  const NodeInstance step = execution.step();
  if (step.node == nullptr) return Outcome::Success;
  const bool is_stopping = execution.step_state() == StepState::Stopping;
  const bool is_held_up = execution.standing() != Standing::Sound || execution.is(PlanExecution::kWantsBetter);
  const bool drains = !is_stopping && is_held_up && turn.pass == Pass::Full && is_pinned(turn.agent, step);
  if (drains && was_ticked) return Outcome::Running;
  const bool was_polled = std::exchange(turn.was_polled, turn.was_polled || was_ticked);
  const Outcome outcome = tick_node(turn, step, is_stopping ? Pass::WindDown : drains ? Pass::Drain : Pass::Full);
  turn.was_polled = was_polled;
  execution.visit.was_released = drains && outcome == Outcome::Running && !is_pinned(turn.agent, step);
  if (!is_stopping || outcome == Outcome::Success || (outcome == Outcome::Running && turn.pass == Pass::Settle))
    return outcome;
  return outcome == Outcome::Running && wind_down(turn, step, turn.is_uninterrupted) ? outcome : Outcome::Aborted;
}

bool is_over(const PlanExecution& execution) {
  return execution.step_state() == StepState::Between && execution[frames::kDepth] == 0 &&
         execution[frames::kCursor] == execution.plan().log.size() && !execution.is_orphaned();
}

Outcome carry_out(Turn& turn, PlanExecution& execution) {
  bool has_ticked = false;  // the step that runs now
  while (true) {
    // Whether it has to wait for a promise takes rechecks, for which one that stands by has no budget.
    if (execution.step_state() == StepState::Claiming ||
        (turn.stands_by() && execution.is_waiting() && turn.agent.notes.has(Note::Is::Promise)))
      return Outcome::Running;
    if (execution.is_waiting() && keeps_waiting(turn, execution)) {
      take_changes(turn, execution);
      if (!execution.needs_plan()) return Outcome::Running;
      continue;
    }
    if (is_over(execution) && execution.standing() != Standing::Doomed) return Outcome::Success;
    if (turn.agent.notes.has(Note::Is::Method)) [[unlikely]]
      watch_methods(turn, execution);
    if (!think(turn, execution)) return Outcome::Failure;
    if (execution.is_acting()) {
      const Outcome outcome = tick_step(turn, execution, std::exchange(has_ticked, true));
      if (outcome == Outcome::Running && !std::exchange(execution.visit.was_released, false)) return outcome;
      continue;
    }
    if (execution.needs_plan()) return Outcome::Running;
    if (!turn.may_start()) return turn.put_off();
    // The `cleanup` of a step that has just been displaced, or a listener, may have changed something.
    if (load_pair(&execution[frames::kChanged]) != 0) continue;
    if (execution.is(PlanExecution::kBlocked) && waits_its_turn(turn, execution)) return Outcome::Running;
    if (!start_step(turn, execution)) return turn.put_off();
    has_ticked = false;
  }
}

}  // namespace

Outcome tick_plan(Turn& turn, const NodeInstance& instance) {
  PlanExecution execution(turn.agent, instance);
  const bool was_running = instance.runs();
  if (turn.adopted_in_glance == execution.key()) {
    execution.visit.adoptions = 1;
    turn.adopted_in_glance = kNoIndex;
  }
  if (!was_running && turn.agent.notes.has(Note::Is::Place) && !turn.plans_ahead) [[unlikely]]
    release_abandoned(turn);
  if (!was_running && !begin_plan(turn, execution)) return Outcome::Failure;
  const Outcome outcome = !turn.plans_ahead        ? carry_out(turn, execution)
                          : think(turn, execution) ? Outcome::Running
                                                   : Outcome::Failure;
  if (outcome == Outcome::Running) return outcome;
  take_answers(turn, execution);
  end_plan(turn, execution);
  if (outcome == Outcome::Success && was_running && execution.visit.has_started_new_plan)
    turn.late_plan = execution.key();
  return outcome;
}

bool begin_plan(Turn& turn, const PlanExecution& execution) {
  const auto terms = execution.instance.node->terms;
  std::fill(&execution[1], execution.locals(), 0);
  for (std::size_t i = 0; i < terms.size(); ++i)
    execution.arguments()[i] = execution.seen_arguments()[i] = turn.value(terms[i], execution.instance.locals);
  if (is_dead_end(turn, execution.task(), execution.arguments()) && !may_be_blocked(turn, execution)) {
    turn.lack = {execution.key(), execution.instance.node};
    return false;
  }
  forget_old_failures(turn, Note::Is::StepFailures, execution.task());
  forget_old_failures(turn, Note::Is::Misses, execution.task());
  if (!set_plan(execution, {}, 0, turn.arena)) turn.run_out();
  execution[frames::kSeed] = static_cast<Word>(turn.agent.draw());
  execution.set_standing(Standing::Broken);
  execution.set_step_state(StepState::Planning);
  return true;
}

void end_plan(Turn& turn, const PlanExecution& execution) {
  if (!execution.instance.runs()) return;
  if (execution.is_acting()) give_up_step(turn, execution);
  if (turn.agent.notes.has(Note::Is::Method)) give_up_methods(turn, execution, 0);
  drop_search(turn, execution);
  const std::uint32_t key = execution.key();
  turn.agent.notes.erase_if([&](Note note) { return note.belongs_to_plan() && note.key() == key; });
  execution.instance.frame[0] = 0;
}

bool next_step_is_uninterrupted(const Turn& turn, const PlanExecution& execution) {
  const PlanCursor plan = execution.plan();
  const std::uint32_t step = step_from(turn.program, plan.log, plan.cursor);
  const Behavior* node = step < plan.log.size() ? turn.agent.behaviors->steps[plan.log[step]].body : nullptr;
  while (node != nullptr && node->op != module::Op::Uninterrupted) {
    const auto first =
        std::ranges::find_if(node->children, [](const Behavior& child) { return child.op != module::Op::Check; });
    node = first == node->children.end() ? nullptr : &*first;
  }
  return node != nullptr;
}

void enter_method(Turn& turn, const PlanExecution& execution, const PlanCursor& plan) {
  const Word* record = &plan.log[plan.cursor];
  observe(turn, execution, {Form::Starts, *record, record + 1}, 0);
  const auto subtasks = static_cast<Word>(turn.program.alternatives[*record].subtasks.size());
  if (subtasks == 0) return close_task(turn, execution, plan, 0);
  plan.open.data()[execution[frames::kDepth]++] = {plan.cursor, subtasks};
  execution[frames::kCursor] = record_after(turn.program, plan.log, plan.cursor);
  if (turn.program.alternatives[*record].is_scoped) keep_method(turn, execution, plan.cursor);
}

void begin_step(Turn& turn, const PlanExecution& execution) {
  turn.charge(kWorkOfStep);
  const Alternative& alternative = execution.alternative();
  Evaluator live = turn.evaluator(turn);
  const auto seconds = [&](const OptionalClause& clause) {
    return live.amount(clause, execution.locals(), Fault::NegativeTime);
  };
  observe(turn, execution, {Form::Starts, execution[frames::kStepAlternative], execution.locals()}, 0);
  store_pair(&execution[frames::kStepDeadline],
             turn.after(turn.program.timers.empty() ? 0 : seconds(alternative.duration)));
  if (alternative.cooldown_timer != kNoIndex) {
    turn.write(turn.program.variables[alternative.cooldown_timer], 0,
               float_word(static_cast<float>(
                   seconds(alternative.drawn_cooldown == nullptr
                               ? alternative.cooldown
                               : OptionalClause{alternative.drawn_cooldown, alternative.cooldown.origin}))));
    turn.announce_writes(execution.key());
  }
  if (!alternative.expect.empty()) make_promises(turn, execution);
  execution.step().frame[0] = 0;
  execution.set_step_state(StepState::Acting);
  ++turn.steps_taken;
}

Outcome tick_step(Turn& turn, PlanExecution& execution, bool was_ticked) {
  DANDORI_ASSERT(execution.is_acting());
  const Outcome outcome =
      breaks_while(turn, execution) ? Outcome::Aborted : tick_step_action(turn, execution, was_ticked);
  if (outcome == Outcome::Success) {
    if (execution.visit.claim.own_words == nullptr || !enter_claim(turn, execution)) finish_step(turn, execution);
  } else if (outcome == Outcome::Failure) {
    note_step_failure(turn, execution, execution[frames::kCursor], Note::Is::StepFailures);
    abort_step(turn, execution, Reason::StepFailed);
  } else if (outcome == Outcome::Aborted) {
    abort_step(turn, execution, Reason::Invalid);
  }
  return outcome;
}

void finish_step(Turn& turn, const PlanExecution& execution) {
  execution.set_step_state(StepState::Finishing);
  store_pair(&execution[frames::kStepDeadline], turn.after(turn.crowd.options.expect_wait));
  if (has_moved_bodies(turn, execution)) count_bodies_as_moved(turn, execution);
  forgive(turn, Note::Is::StepFailures, execution[frames::kStepAlternative], execution.locals());
  scrub(turn, execution.routine().kept, execution.locals());
  turn.run(execution.alternative().effect, execution.locals(), execution.key());
}

void give_up_step(Turn& turn, const PlanExecution& execution) {
  DANDORI_ASSERT(execution.is_acting());
  if (const NodeInstance step = execution.step(); step.node != nullptr) abort_node(turn, step);
  execution.set_step_state(StepState::Between);
  withdraw_promises(turn, execution);
  if (turn.cleans_up) clean_up(turn, execution[frames::kStepAlternative], execution.locals());
}

void stop_step(Turn& turn, const PlanExecution& execution, bool is_uninterrupted) {
  DANDORI_ASSERT(execution.needs_plan());
  if (!wind_down(turn, execution.step(), is_uninterrupted) && !is_pinned(turn.agent, execution.step()))
    return give_up_step(turn, execution);
  execution.set_step_state(StepState::Stopping);
}

void abort_step(Turn& turn, const PlanExecution& execution, Reason reason) {
  if (execution.is_acting()) give_up_step(turn, execution);
  execution.set_step_state(StepState::Between);
  need_plan(turn, execution, execution.level_around_step(), reason);
}

// The planner knows nothing of `cleanup`, so it is a change even to the step's own plan.
void clean_up(Turn& turn, std::uint32_t alternative, Word* locals) {
  scrub(turn, turn.agent.behaviors->steps[alternative].kept, locals);
  turn.run(turn.program.alternatives[alternative].cleanup, locals, kNoIndex);
}

}  // namespace dandori::detail
