// Carrying a plan out, step by step.
#include "behavior/turn.hpp"

namespace dandori::detail {

using module::Op;

Outcome Turn::pursue(const Spot& spot, bool may_act) {
  Pursuit pursuit(mind_, spot);
  const bool was_running = spot.runs();
  if (!was_running && !begin(pursuit)) return Outcome::Failure;
  if (pursuit.is(Pursuit::kCommitting) && pursuit[frames::kCommitTick] != static_cast<Word>(stage_.tick))
    pursuit.lower(Pursuit::kCommitting);
  pursuit.may_act = may_act;
  const Outcome outcome = may_act ? carry_out(pursuit) : think(pursuit) ? Outcome::Running : Outcome::Failure;
  if (outcome != Outcome::Running) end(pursuit);
  if (outcome == Outcome::Success && was_running && pursuit.has_started_new_plan) late_plan_ = pursuit.key();
  return outcome;
}

// False if the task is known to have no plan.
bool Turn::begin(const Pursuit& pursuit) {
  const auto terms = pursuit.spot.node->terms;
  std::fill(&pursuit[1], pursuit.locals(), 0);
  for (std::size_t i = 0; i < terms.size(); ++i)
    pursuit.arguments()[i] = pursuit.seen_arguments()[i] = value(terms[i], pursuit.spot.locals);
  if (mind_.notes.find(Note::Is::DeadEnd, pursuit.task(), pursuit.arguments())) return false;
  if (!set_course(pursuit, {}, 0, arena_)) run_out();
  pursuit[frames::kSeed] = static_cast<Word>(mind_.draw());
  pursuit.stage() = Pursuit::kPlanning;
  return true;
}

void Turn::end(const Pursuit& pursuit) {
  if (!pursuit.spot.runs()) return;
  if (pursuit.stage() == Pursuit::kActing) give_up_step(pursuit);
  drop_search(pursuit);
  const std::uint32_t key = pursuit.key();
  mind_.notes.erase_if([&](Note note) { return note.is() <= Note::Is::Promise && note.key() == key; });
  // To the next pursuit in this frame, they are somebody else's.
  for (SharedWrite& write : stage_.writes.span().subspan(first_write_)) {
    if (write.writer - key < pursuit.spot.node->words) write.writer = kNoIndex;
  }
  pursuit.stage() = 0;
}

Outcome Turn::carry_out(Pursuit& pursuit) {
  bool has_ticked = false;  // the step that runs now
  while (true) {
    if (pursuit.stage() >= Pursuit::kFinishing && keeps_waiting(pursuit)) {
      take_changes(pursuit);
      return Outcome::Running;
    }
    const bool is_over = pursuit.stage() == Pursuit::kBetween && !pursuit.is(Pursuit::kOrphaned) &&
                         pursuit[frames::kDepth] == 0 && pursuit[frames::kCursor] == pursuit.course().log.size();
    if (is_over && !pursuit.is(Pursuit::kBrokeRequire)) return Outcome::Success;
    if (!think(pursuit)) return Outcome::Failure;
    if (pursuit.stage() == Pursuit::kActing) {
      const Outcome outcome = tick_step(pursuit, std::exchange(has_ticked, true));
      if (outcome == Outcome::Running && !std::exchange(pursuit.was_released, false)) return outcome;
      continue;
    }
    if (pursuit.needs_plan() || pursuit.is(Pursuit::kCommitting)) return Outcome::Running;
    if (!may_start()) return put_off();
    // The `cleanup` of a step that has just been displaced, or a listener, may have changed something.
    if (load_pair(&pursuit[frames::kChanged]) != 0) continue;
    start_step(pursuit);
    has_ticked = false;
  }
}

// Starts the methods that lead to the next step, and then that step.
void Turn::start_step(Pursuit& pursuit) {
  const bool is_verified = std::exchange(pursuit.is_verified, false);
  // A `require` may need what was promised, just as a `pre` may.
  if (mind_.behaviors->has_require && !is_verified && needs_promise(pursuit)) return await_promise(pursuit);
  Evaluator live = evaluator(*this);
  for (Course course = pursuit.course(); course.cursor < course.log.size(); course = pursuit.course()) {
    const Word* record = &course.log[course.cursor];
    const Way& way = program_.ways[*record];
    Word* locals = way.method != nullptr ? spare_locals_ : pursuit.locals();
    std::copy_n(record + 1, way.bindings.size(), locals);
    if (!is_verified || (way.method == nullptr && way.let_count != 0)) {
      if (live.failed_clause(way, locals) != nullptr || !bind_subtasks(live, course.log, course.cursor, locals))
        return stumble(pursuit, way);
    }
    if (way.method != nullptr) {
      enter_method(pursuit, course);
      continue;
    }
    pursuit[frames::kStepWay] = *record;
    observe(pursuit, {Form::Starts, *record, record + 1}, 0);
    store_pair(&pursuit[frames::kStepDeadline],
               after(program_.timers.empty() ? 0 : live.amount(way.duration, locals, Fault::NegativeTime)));
    if (way.cooldown_timer != kNoIndex) {
      const auto seconds = static_cast<float>(live.amount(way.cooldown, locals, Fault::NegativeTime));
      write(program_.variables[way.cooldown_timer], 0, float_word(seconds));
      announce_writes(pursuit.key());
    }
    if (!way.expect.empty()) promise(pursuit);
    pursuit.step().frame[0] = 0;
    pursuit.stage() = Pursuit::kActing;
    pursuit.has_started_new_plan = pursuit.adoptions != 0;
    return;
  }
}

// The task at the cursor cannot start.
void Turn::stumble(const Pursuit& pursuit, const Way& way) {
  if (needs_promise(pursuit)) return await_promise(pursuit);
  const Word depth = pursuit[frames::kDepth];
  need_plan(pursuit, way.method == nullptr && depth != 0 ? depth - 1 : depth, Reason::Invalid);
}

void Turn::await_promise(const Pursuit& pursuit) {
  store_pair(&pursuit[frames::kStepDeadline], after(stage_.options.expect_wait));
  pursuit.stage() = Pursuit::kAwaiting;
}

void Turn::enter_method(const Pursuit& pursuit, const Course& course) {
  const Word* record = &course.log[course.cursor];
  observe(pursuit, {Form::Starts, *record, record + 1}, 0);
  const auto subtasks = static_cast<Word>(program_.ways[*record].subtasks.size());
  if (subtasks == 0) return close_task(pursuit, course, 0);
  course.open.data()[pursuit[frames::kDepth]++] = {course.cursor, subtasks};
  pursuit[frames::kCursor] = record_after(program_, course.log, course.cursor);
}

// Finishes the task at the cursor, which has no subtasks, and each method that it is the last of.
void Turn::close_task(const Pursuit& pursuit, const Course& course, Senses moved) {
  observe(pursuit, {Form::Did, course.log[course.cursor], course.log.data() + course.cursor + 1}, moved);
  pursuit[frames::kCursor] = record_after(program_, course.log, course.cursor);
  Word& depth = pursuit[frames::kDepth];
  for (; depth != 0 && --course.open[depth - 1].unfinished == 0; --depth) {
    const Word* record = &course.log[course.open[depth - 1].record];
    observe(pursuit, {Form::Did, *record, record + 1}, 0);
  }
}

// Running unless the step has ended.
Outcome Turn::tick_step(Pursuit& pursuit, bool was_ticked) {
  const Senses watched = mind_.behaviors->while_reads[pursuit[frames::kStepWay]];
  guarded_ |= watched;
  if (watched != 0 && pass_ != Pass::Settle) {
    for (const Clause& clause : pursuit.way().clauses) {
      if (clause.op != Op::While || value(clause.term, pursuit.locals()) != 0) continue;
      abort_step(pursuit, Reason::Invalid);
      return Outcome::Aborted;
    }
  }
  const Spot step = pursuit.step();
  Outcome outcome = Outcome::Success;
  if (step.node != nullptr) {
    const bool is_held_up = pursuit.needs_plan() || pursuit.is(Pursuit::kUnchecked | Pursuit::kWantsBetter |
                                                               Pursuit::kRestarts | Pursuit::kBrokeRequire);
    const bool drains = is_held_up && pass_ == Pass::Full && is_pinned(mind_, step);
    if (drains && was_ticked) return Outcome::Running;
    const bool was_polled = std::exchange(was_polled_, was_polled_ || was_ticked);
    outcome = drains ? drain(step) : tick(step);
    was_polled_ = was_polled;
    pursuit.was_released = drains && outcome == Outcome::Running && !is_pinned(mind_, step);
  }
  if (outcome == Outcome::Success) succeed(pursuit);
  if (outcome == Outcome::Failure) {
    exclude(&pursuit.course().log[pursuit[frames::kCursor]]);
    abort_step(pursuit, Reason::StepFailed);
  }
  return outcome;
}

void Turn::succeed(const Pursuit& pursuit) {
  pursuit.stage() = Pursuit::kFinishing;
  store_pair(&pursuit[frames::kStepDeadline], after(stage_.options.expect_wait));
  scrub(pursuit.routine().kept, pursuit.locals());
  run(pursuit.way().effect, pursuit.locals(), pursuit.key());
  const Course course = pursuit.course();
  if (record_after(program_, course.log, course.cursor) == course.log.size()) return;
  const auto writes = stage_.writes.span().subspan(first_write_);
  if (std::ranges::any_of(
          writes, [&](const SharedWrite& write) { return write.writer - pursuit.key() < pursuit.spot.node->words; }))
    wait_for_commit(pursuit);
}

void Turn::wait_for_commit(const Pursuit& pursuit) {
  pursuit.raise(Pursuit::kCommitting);
  pursuit[frames::kCommitTick] = static_cast<Word>(stage_.tick);
}

void Turn::give_up_step(const Pursuit& pursuit) {
  if (const Spot step = pursuit.step(); step.node != nullptr) abort(step);
  pursuit.stage() = Pursuit::kBetween;
  mind_.notes.erase_if([&](Note note) {
    return note.is() == Note::Is::Promise && note.key() == pursuit.key() &&
           note.body()[Note::kPromiser] == pursuit[frames::kCursor];
  });
  if (!cleans_up_) return;
  const std::uint32_t writes = stage_.writes.size();
  clean_up(pursuit[frames::kStepWay], pursuit.locals());
  if (stage_.writes.size() != writes) wait_for_commit(pursuit);
}

// The planner knows nothing of `cleanup`, so it is a change even to the step's own plan.
void Turn::clean_up(std::uint32_t way, Word* locals) {
  scrub(mind_.behaviors->steps[way].kept, locals);
  run(program_.ways[way].cleanup, locals, kNoIndex);
}

void Turn::abort_step(const Pursuit& pursuit, Reason reason) {
  if (pursuit.stage() == Pursuit::kActing) give_up_step(pursuit);
  pursuit.stage() = Pursuit::kBetween;
  need_plan(pursuit, std::max(pursuit[frames::kDepth], 1U) - 1, reason);
}

void Turn::exclude(const Word* record) {
  const Word way = *record;
  const auto arguments = arena_.copy(std::span(record + 1, program_.ways[way].bindings.size()));
  add_note(Note::Is::Excluded, way, after(stage_.options.retry_delay), arguments);
}

// True if the next step cannot start now, but the plan works once the game has done what `expect` promised.
bool Turn::needs_promise(const Pursuit& pursuit) {
  mind_.notes.erase_if([&](Note note) { return note.is() == Note::Is::Promise && !is_owed(note); });
  if (pursuit.needs_plan() || !mind_.notes.find(Note::Is::Promise, pursuit.key())) return false;
  const Course course = pursuit.course();
  const Word stage = pursuit.stage();
  if (stage == Pursuit::kFinishing && record_after(program_, course.log, course.cursor) == course.log.size())
    return false;
  return !recheck(pursuit, course, stage, false).can_go_on && recheck(pursuit, course, stage, true).works;
}

// For a pursuit that is Finishing or Awaiting. If it need not wait, it is Between afterwards.
bool Turn::keeps_waiting(const Pursuit& pursuit) {
  if (pursuit.is(Pursuit::kCommitting)) return true;
  const bool is_finishing = pursuit.stage() == Pursuit::kFinishing;
  // A step that promised nothing is done, whatever the next one may have to wait for.
  bool may_wait = !is_finishing;
  for (const Note note : mind_.notes) {
    may_wait |= note.is() == Note::Is::Promise && note.key() == pursuit.key() &&
                note.body()[Note::kPromiser] == pursuit[frames::kCursor] && is_owed(note);
  }
  if (!needs_promise(pursuit) || !may_wait) {
    if (is_finishing) close_task(pursuit, pursuit.course(), kAllSenses);
    pursuit.stage() = Pursuit::kBetween;
    // Timers need not stand where the planner took them to be.
    if (mind_.behaviors->has_require && !program_.timers.empty()) pursuit.raise(Pursuit::kUnchecked);
    if (pursuit.needs_plan()) {
      drop_search(pursuit);
      pursuit.level() = std::min(pursuit.level(), pursuit[frames::kDepth]);
    }
    return false;
  }
  if (stage_.now < load_pair(&pursuit[frames::kStepDeadline])) return true;

  Word promiser = 0;
  mind_.notes.erase_if([&](Note note) {
    if (note.is() != Note::Is::Promise || note.key() != pursuit.key()) return false;
    promiser = std::max(promiser, note.body()[Note::kPromiser]);
    return true;
  });
  exclude(&pursuit.course().log[promiser]);
  const auto around = static_cast<Word>(
      std::ranges::count_if(pursuit.course().open, [&](const OpenMethod& method) { return method.record < promiser; }));
  pursuit.stage() = Pursuit::kBetween;
  need_plan(pursuit, std::max(around, 1U) - 1, Reason::StepFailed);
  return false;
}

}  // namespace dandori::detail
