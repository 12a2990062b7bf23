// Carrying a plan out, step by step.
#include "behavior/turn.hpp"

namespace dandori::detail {

using module::Op;

Outcome Turn::execute_plan(const NodeInstance& instance, bool may_act) {
  PlanExecution execution(agent_, instance);
  const bool was_running = instance.runs();
  if (!was_running && !begin(execution)) return Outcome::Failure;
  if (execution.is(PlanExecution::kCommitting) && execution[frames::kCommitTick] != static_cast<Word>(crowd_.tick))
    execution.lower(PlanExecution::kCommitting);
  execution.may_act = may_act;
  const Outcome outcome = may_act ? carry_out(execution) : think(execution) ? Outcome::Running : Outcome::Failure;
  if (outcome != Outcome::Running) end(execution);
  if (outcome == Outcome::Success && was_running && execution.has_started_new_plan) late_plan_ = execution.key();
  return outcome;
}

// False if the task is known to have no plan.
bool Turn::begin(const PlanExecution& execution) {
  const auto terms = execution.instance.node->terms;
  std::fill(&execution[1], execution.locals(), 0);
  for (std::size_t i = 0; i < terms.size(); ++i)
    execution.arguments()[i] = execution.seen_arguments()[i] = value(terms[i], execution.instance.locals);
  if (agent_.notes.find(Note::Is::DeadEnd, execution.task(), execution.arguments())) return false;
  if (!set_plan(execution, {}, 0, arena_)) run_out();
  execution[frames::kSeed] = static_cast<Word>(agent_.draw());
  execution.step_state() = PlanExecution::kPlanning;
  return true;
}

void Turn::end(const PlanExecution& execution) {
  if (!execution.instance.runs()) return;
  if (execution.step_state() == PlanExecution::kActing) give_up_step(execution);
  drop_search(execution);
  const std::uint32_t key = execution.key();
  agent_.notes.erase_if([&](Note note) { return note.is() <= Note::Is::Promise && note.key() == key; });
  // To the next PlanExecution in this frame, they are somebody else's.
  for (SharedWrite& write : crowd_.writes.span().subspan(first_write_)) {
    if (write.writer - key < execution.instance.node->words) write.writer = kNoIndex;
  }
  execution.step_state() = 0;
}

Outcome Turn::carry_out(PlanExecution& execution) {
  bool has_ticked = false;  // the step that runs now
  while (true) {
    if (execution.step_state() >= PlanExecution::kFinishing && keeps_waiting(execution)) {
      take_changes(execution);
      return Outcome::Running;
    }
    const bool is_over = execution.step_state() == PlanExecution::kBetween && !execution.is(PlanExecution::kOrphaned) &&
                         execution[frames::kDepth] == 0 && execution[frames::kCursor] == execution.plan().log.size();
    if (is_over && !execution.is(PlanExecution::kBrokeRequire)) return Outcome::Success;
    if (!think(execution)) return Outcome::Failure;
    if (execution.step_state() == PlanExecution::kActing) {
      const Outcome outcome = tick_step(execution, std::exchange(has_ticked, true));
      if (outcome == Outcome::Running && !std::exchange(execution.was_released, false)) return outcome;
      continue;
    }
    if (execution.needs_plan() || execution.is(PlanExecution::kCommitting)) return Outcome::Running;
    if (!may_start()) return put_off();
    // The `cleanup` of a step that has just been displaced, or a listener, may have changed something.
    if (load_pair(&execution[frames::kChanged]) != 0) continue;
    start_step(execution);
    has_ticked = false;
  }
}

// Starts the methods that lead to the next step, and then that step.
void Turn::start_step(PlanExecution& execution) {
  DANDORI_ASSERT(execution.step_state() == PlanExecution::kBetween && !execution.needs_plan());
  const bool is_verified = std::exchange(execution.is_verified, false);
  // A `require` may need what was promised, just as a `pre` may.
  if (agent_.behaviors->has_require && !is_verified && needs_promise(execution)) return await_promise(execution);
  Evaluator live = evaluator(*this);
  for (PlanCursor plan = execution.plan(); plan.cursor < plan.log.size(); plan = execution.plan()) {
    const Word* record = &plan.log[plan.cursor];
    const Alternative& alternative = program_.alternatives[*record];
    Word* locals = alternative.method != nullptr ? spare_locals_ : execution.locals();
    std::copy_n(record + 1, alternative.bindings.size(), locals);
    if (!is_verified || (alternative.method == nullptr && alternative.let_count != 0)) {
      if (live.failed_clause(alternative, locals) != nullptr || !bind_subtasks(live, plan.log, plan.cursor, locals))
        return stumble(execution, alternative);
    }
    if (alternative.method != nullptr) {
      enter_method(execution, plan);
      continue;
    }
    execution[frames::kStepAlternative] = *record;
    observe(execution, {Form::Starts, *record, record + 1}, 0);
    store_pair(&execution[frames::kStepDeadline],
               after(program_.timers.empty() ? 0 : live.amount(alternative.duration, locals, Fault::NegativeTime)));
    if (alternative.cooldown_timer != kNoIndex) {
      const auto seconds = static_cast<float>(live.amount(alternative.cooldown, locals, Fault::NegativeTime));
      write(program_.variables[alternative.cooldown_timer], 0, float_word(seconds));
      announce_writes(execution.key());
    }
    if (!alternative.expect.empty()) promise(execution);
    execution.step().frame[0] = 0;
    execution.step_state() = PlanExecution::kActing;
    execution.has_started_new_plan = execution.adoptions != 0;
    return;
  }
}

// The task at the cursor cannot start.
void Turn::stumble(const PlanExecution& execution, const Alternative& alternative) {
  if (needs_promise(execution)) return await_promise(execution);
  const Word depth = execution[frames::kDepth];
  need_plan(execution, alternative.method == nullptr && depth != 0 ? depth - 1 : depth, Reason::Invalid);
}

void Turn::await_promise(const PlanExecution& execution) {
  store_pair(&execution[frames::kStepDeadline], after(crowd_.options.expect_wait));
  execution.step_state() = PlanExecution::kAwaiting;
}

void Turn::enter_method(const PlanExecution& execution, const PlanCursor& plan) {
  const Word* record = &plan.log[plan.cursor];
  observe(execution, {Form::Starts, *record, record + 1}, 0);
  const auto subtasks = static_cast<Word>(program_.alternatives[*record].subtasks.size());
  if (subtasks == 0) return close_task(execution, plan, 0);
  plan.open.data()[execution[frames::kDepth]++] = {plan.cursor, subtasks};
  execution[frames::kCursor] = record_after(program_, plan.log, plan.cursor);
}

// Finishes the task at the cursor, which has no subtasks, and each method that it is the last of.
void Turn::close_task(const PlanExecution& execution, const PlanCursor& plan, DependencyMask moved) {
  observe(execution, {Form::Did, plan.log[plan.cursor], plan.log.data() + plan.cursor + 1}, moved);
  execution[frames::kCursor] = record_after(program_, plan.log, plan.cursor);
  Word& depth = execution[frames::kDepth];
  for (; depth != 0 && --plan.open[depth - 1].unfinished == 0; --depth) {
    const Word* record = &plan.log[plan.open[depth - 1].record];
    observe(execution, {Form::Did, *record, record + 1}, 0);
  }
}

// Running unless the step has ended.
Outcome Turn::tick_step(PlanExecution& execution, bool was_ticked) {
  DANDORI_ASSERT(execution.step_state() == PlanExecution::kActing);
  const DependencyMask watched = agent_.behaviors->while_reads[execution[frames::kStepAlternative]];
  guarded_ |= watched;
  if (watched != 0 && pass_ != Pass::Settle) {
    for (const Clause& clause : execution.alternative().clauses) {
      if (clause.op != Op::While || value(clause.term, execution.locals()) != 0) continue;
      abort_step(execution, Reason::Invalid);
      return Outcome::Aborted;
    }
  }
  const NodeInstance step = execution.step();
  Outcome outcome = Outcome::Success;
  if (step.node != nullptr) {
    const bool is_held_up =
        execution.needs_plan() || execution.is(PlanExecution::kUnchecked | PlanExecution::kWantsBetter |
                                               PlanExecution::kRestarts | PlanExecution::kBrokeRequire);
    const bool drains = is_held_up && pass_ == Pass::Full && is_pinned(agent_, step);
    if (drains && was_ticked) return Outcome::Running;
    const bool was_polled = std::exchange(was_polled_, was_polled_ || was_ticked);
    outcome = drains ? drain(step) : tick(step);
    was_polled_ = was_polled;
    execution.was_released = drains && outcome == Outcome::Running && !is_pinned(agent_, step);
  }
  if (outcome == Outcome::Success) succeed(execution);
  if (outcome == Outcome::Failure) {
    exclude(&execution.plan().log[execution[frames::kCursor]]);
    abort_step(execution, Reason::StepFailed);
  }
  return outcome;
}

void Turn::succeed(const PlanExecution& execution) {
  DANDORI_ASSERT(execution.step_state() == PlanExecution::kActing);
  execution.step_state() = PlanExecution::kFinishing;
  store_pair(&execution[frames::kStepDeadline], after(crowd_.options.expect_wait));
  scrub(execution.routine().kept, execution.locals());
  run(execution.alternative().effect, execution.locals(), execution.key());
  const PlanCursor plan = execution.plan();
  if (record_after(program_, plan.log, plan.cursor) == plan.log.size()) return;
  const auto writes = crowd_.writes.span().subspan(first_write_);
  if (std::ranges::any_of(writes, [&](const SharedWrite& write) {
        return write.writer - execution.key() < execution.instance.node->words;
      }))
    wait_for_commit(execution);
}

void Turn::wait_for_commit(const PlanExecution& execution) {
  execution.raise(PlanExecution::kCommitting);
  execution[frames::kCommitTick] = static_cast<Word>(crowd_.tick);
}

void Turn::give_up_step(const PlanExecution& execution) {
  DANDORI_ASSERT(execution.step_state() == PlanExecution::kActing);
  if (const NodeInstance step = execution.step(); step.node != nullptr) abort(step);
  execution.step_state() = PlanExecution::kBetween;
  agent_.notes.erase_if([&](Note note) {
    return note.is() == Note::Is::Promise && note.key() == execution.key() &&
           note.body()[Note::kPromiser] == execution[frames::kCursor];
  });
  if (!cleans_up_) return;
  const std::uint32_t writes = crowd_.writes.size();
  clean_up(execution[frames::kStepAlternative], execution.locals());
  if (crowd_.writes.size() != writes) wait_for_commit(execution);
}

// The planner knows nothing of `cleanup`, so it is a change even to the step's own plan.
void Turn::clean_up(std::uint32_t alternative, Word* locals) {
  scrub(agent_.behaviors->steps[alternative].kept, locals);
  run(program_.alternatives[alternative].cleanup, locals, kNoIndex);
}

void Turn::abort_step(const PlanExecution& execution, Reason reason) {
  if (execution.step_state() == PlanExecution::kActing) give_up_step(execution);
  execution.step_state() = PlanExecution::kBetween;
  need_plan(execution, std::max(execution[frames::kDepth], 1U) - 1, reason);
}

void Turn::exclude(const Word* record) {
  const Word alternative = *record;
  const auto arguments = arena_.copy(std::span(record + 1, program_.alternatives[alternative].bindings.size()));
  add_note(Note::Is::Excluded, alternative, after(crowd_.options.retry_delay), arguments);
}

// True if the next step cannot start now, but the plan works once the game has done what `expect` promised.
bool Turn::needs_promise(const PlanExecution& execution) {
  agent_.notes.erase_if([&](Note note) { return note.is() == Note::Is::Promise && !is_owed(note); });
  if (execution.needs_plan() || !agent_.notes.find(Note::Is::Promise, execution.key())) return false;
  const PlanCursor plan = execution.plan();
  const Word step_state = execution.step_state();
  if (step_state == PlanExecution::kFinishing && record_after(program_, plan.log, plan.cursor) == plan.log.size())
    return false;
  return !recheck(execution, plan, step_state, false).can_go_on && recheck(execution, plan, step_state, true).works;
}

// For a PlanExecution that is Finishing or Awaiting. If it need not wait, it is Between afterwards.
bool Turn::keeps_waiting(const PlanExecution& execution) {
  DANDORI_ASSERT(execution.step_state() >= PlanExecution::kFinishing);
  if (execution.is(PlanExecution::kCommitting)) return true;
  const bool is_finishing = execution.step_state() == PlanExecution::kFinishing;
  // A step that promised nothing is done, whatever the next one may have to wait for.
  bool may_wait = !is_finishing;
  for (const Note note : agent_.notes) {
    may_wait |= note.is() == Note::Is::Promise && note.key() == execution.key() &&
                note.body()[Note::kPromiser] == execution[frames::kCursor] && is_owed(note);
  }
  if (!needs_promise(execution) || !may_wait) {
    if (is_finishing) close_task(execution, execution.plan(), kAllDependencies);
    execution.step_state() = PlanExecution::kBetween;
    // Timers need not stand where the planner took them to be.
    if (agent_.behaviors->has_require && !program_.timers.empty()) execution.raise(PlanExecution::kUnchecked);
    if (execution.needs_plan()) {
      drop_search(execution);
      execution.level() = std::min(execution.level(), execution[frames::kDepth]);
    }
    return false;
  }
  if (crowd_.now < load_pair(&execution[frames::kStepDeadline])) return true;

  Word promiser = 0;
  agent_.notes.erase_if([&](Note note) {
    if (note.is() != Note::Is::Promise || note.key() != execution.key()) return false;
    promiser = std::max(promiser, note.body()[Note::kPromiser]);
    return true;
  });
  exclude(&execution.plan().log[promiser]);
  const auto around = static_cast<Word>(
      std::ranges::count_if(execution.plan().open, [&](const OpenMethod& method) { return method.record < promiser; }));
  execution.step_state() = PlanExecution::kBetween;
  need_plan(execution, std::max(around, 1U) - 1, Reason::StepFailed);
  return false;
}

}  // namespace dandori::detail
