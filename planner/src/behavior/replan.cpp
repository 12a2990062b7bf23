#include "behavior/replan.hpp"

#include "behavior/blocked.hpp"
#include "behavior/holds.hpp"
#include "behavior/left_out.hpp"
#include "behavior/observe.hpp"
#include "behavior/open_methods.hpp"
#include "behavior/plan_execution.hpp"
#include "behavior/plan_search.hpp"
#include "behavior/promises.hpp"
#include "behavior/recheck.hpp"
#include "behavior/rivals.hpp"
#include "behavior/skill_conditions.hpp"

namespace dandori::detail {
namespace {

// So that steps that fail at once, with ever new arguments, cannot hold a tick up.
constexpr std::uint32_t kMostAdoptions = 8;

AgentEvent search_event(Turn& turn, const PlanExecution& execution, EventKind kind, Reason reason, Status status) {
  return {.kind = kind,
          .name = turn.program.task_infos[execution.task()].name,
          .arguments = turn.values_of(execution.types(), execution.arguments()),
          .reason = reason,
          .status = status,
          .promise = reason == Reason::Unmet ? unmet_promise(turn, execution) : PromiseView()};
}

void report_search(Turn& turn, const PlanExecution& execution, const AgentEvent& event) {
  turn.crowd.reported = &execution;
  turn.report(event);
}

// False, and nothing is asked for, if it lacks one.
bool take_up_holds(Turn& turn, const PlanExecution& execution, const PlanCursor& plan) {
  Wants wants(turn, execution, plan);
  return wants.are_held() && wants.take();
}

// The running step goes on if the new plan begins with it, and needs no place that the agent has yet to get.
void replace_plan(Turn& turn, const PlanExecution& execution, const PlanCursor& plan) {
  const bool keeps_step = state_in(turn, execution, plan) == StepState::Acting &&
                          (!turn.agent.behaviors->has_holds || take_up_holds(turn, execution, plan));
  const std::uint32_t first = step_from(turn.program, plan.log, plan.cursor);
  if (execution.is_acting() && !keeps_step) give_up_step(turn, execution);
  if (turn.agent.notes.has(Note::Is::Method)) pass_methods_to(turn, execution, plan, keeps_step);
  if (turn.agent.notes.has(Note::Is::Promise)) {
    take_answers(turn, execution);
    turn.agent.notes.erase_if([&](Note note) {
      if (note.is() != Note::Is::Promise || note.key() != execution.key()) return false;
      return std::exchange(note.body()[Note::kPromiser], first) != execution[frames::kCursor] || !keeps_step;
    });
  }
  if (!set_plan(execution, plan.log, plan.cursor, turn.arena)) turn.run_out();
  execution.set_standing(Standing::Sound);
  const bool is_blocked = execution.is(PlanExecution::kSeeksBlocked);
  execution.lower(PlanExecution::kQueued | PlanExecution::kBlocked | PlanExecution::kSeeksBlocked);
  if (is_blocked) execution.raise(PlanExecution::kBlocked);
  if (execution.step_state() == StepState::Planning) {
    execution.set_step_state(StepState::Between);
    observe(turn, execution, {Form::Wildcard}, kAllDependencies);
  }
  while (keeps_step && execution[frames::kCursor] != first) enter_method(turn, execution, execution.plan());
}

void adopt(Turn& turn, PlanExecution& execution, const SearchResult& result, Reason reason) {
  const std::optional<Score>& found_score = turn.crowd.found_score;
  store_pair(&execution[frames::kPlannedPenalty], found_score ? static_cast<std::uint64_t>(found_score->penalty) : 0);
  // A method's `cleanup` may still change what the search saw.
  execution.visit.is_verified = result.is_certain && !execution.is_acting() && !turn.agent.notes.has(Note::Is::Method);
  ++execution.visit.adoptions;
  if (reason != Reason::Better) turn.agent.pace.setbacks = 0;
  if (result.is_cut_short) execution.raise(PlanExecution::kWantsBetter);
  if (!turn.is_heard()) return replace_plan(turn, execution, result.plan);
  AgentEvent event = search_event(turn, execution, EventKind::Plan, reason, turn.crowd.found_status);
  event.score = result.is_certain && found_score
                    ? *found_score
                    : recheck(turn, execution, result.plan, state_in(turn, execution, result.plan), false).score;
  replace_plan(turn, execution, result.plan);
  event.steps = turn.steps_of(result.plan.log, result.plan.cursor);
  report_search(turn, execution, event);
  execution.visit.is_verified &= load_pair(&execution[frames::kChanged]) == 0;
}

void fail_to_plan(Turn& turn, const PlanExecution& execution, Status status) {
  turn.agent.pace.setbacks = 0;
  const bool is_doomed = execution.standing() == Standing::Doomed;
  // With a history, the task may still have a plan when it is begun afresh.
  const bool is_afresh = execution.step_state() == StepState::Planning || turn.program.history_words == 0;
  if (is_afresh || turn.plans_ahead) add_dead_end(turn, execution);
  if (execution.is_acting()) give_up_step(turn, execution);
  if (turn.is_heard())
    report_search(turn, execution, search_event(turn, execution, EventKind::NoPlan, execution.reason(), status));
  if (!is_doomed || turn.plans_ahead)
    turn.lack = {execution.key(), execution.instance.node, execution.reason() == Reason::StepFailed};
}

// Keeps one method less, or else lets more suspects in and starts over. False if there is nothing left to try.
bool widen_repair(Turn& turn, const PlanExecution& execution) {
  if (execution.level() != 0) {
    --execution.level();
    return true;
  }
  if (!raise_leniency(turn, execution)) return false;
  execution.level() = execution[frames::kFirstLevel];
  return true;
}

// For when no search has found a plan. True if one that is blocked goes on after all.
bool goes_on_blocked(Turn& turn, const PlanExecution& execution) {
  if (!execution.is(PlanExecution::kBlocked) || !still_works(turn, execution)) return false;
  execution.set_standing(Standing::Sound);
  execution.lower(PlanExecution::kQueued);
  store_pair(&execution[frames::kNextThought], turn.after(turn.think_interval()));
  return true;
}

// Likewise. True if the repair starts over, to look for a plan that is blocked.
bool seeks_blocked_plan(Turn& turn, const PlanExecution& execution) {
  if (execution.is(PlanExecution::kSeeksBlocked) || !may_be_blocked(turn, execution)) return false;
  execution.lower(PlanExecution::kBlocked);
  execution.raise(PlanExecution::kSeeksBlocked);
  execution.level() = execution[frames::kFirstLevel];
  execution[frames::kLeniency] = 0;
  return true;
}

// One that took several ticks may do with the numbers that its subtasks would get now. It is then not proven best.
bool fits_present(Turn& turn, const PlanExecution& execution, SearchResult& result, bool is_old) {
  const PlanCursor& plan = result.plan;
  if (try_out(turn, execution, plan, state_in(turn, execution, plan), false).works) return true;
  // The step that runs must keep the arguments that it has.
  if (!is_old || execution.is_acting() || !try_out(turn, execution, plan, StepState::Between, false, true).works)
    return false;
  turn.crowd.found_status = Status::Feasible;
  result.is_cut_short = true;
  return true;
}

// For a blocked plan whose search for a way round has had to wait. True if its own way has come free meanwhile.
bool has_come_free(Turn& turn, const PlanExecution& execution) {
  execution.lower(PlanExecution::kBlocked);
  if (!still_works(turn, execution)) {
    execution.raise(PlanExecution::kBlocked);
    return false;
  }
  execution.set_standing(Standing::Sound);
  drop_search(turn, execution);
  execution.lower(PlanExecution::kQueued);
  return true;
}

// False if no plan is left.
bool repair(Turn& turn, PlanExecution& execution) {
  if (execution.is(PlanExecution::kBlocked) && execution.is(PlanExecution::kQueued) && has_come_free(turn, execution))
    return true;
  // A plan that stops working in the tick in which it was made would most likely be made again.
  if (execution.visit.adoptions >= (execution.reason() == Reason::Invalid ? 1 : kMostAdoptions)) {
    turn.put_off();
    return true;
  }
  while (true) {
    if (turn.agent.notes.has(Note::Is::Method) && !execution.is(PlanExecution::kBlocked))
      clean_up_before_repair(turn, execution);
    const bool was_searching = is_searching(turn.crowd, execution);
    SearchResult result = seek_plan(turn, execution, execution.level());
    if (result.found == Found::Later) return true;
    const PlanCursor& plan = result.plan;
    if (result.found == Found::Nothing || (!plan.log.empty() && !may_pass_suspects_over(turn, execution, plan.log)) ||
        (execution.is(PlanExecution::kSeeksBlocked) && !is_worth_waiting_for(turn, execution, plan))) {
      if (widen_repair(turn, execution)) continue;
      if (goes_on_blocked(turn, execution)) return true;
      if (seeks_blocked_plan(turn, execution)) continue;
      fail_to_plan(turn, execution, turn.crowd.found_status);
      return false;
    }
    if (result.is_certain || (!plan.log.empty() && fits_present(turn, execution, result, was_searching))) {
      end_contest(turn, execution);
      adopt(turn, execution, result, execution.reason());
      return true;
    }
    if (was_searching) {
      execution.lower(PlanExecution::kQueued);
      note_setback(turn);
      continue;
    }
    // The search took the running step's cooldown to be over, which is only true of that step itself.
    const bool was_acting = execution.is_acting();
    if (was_acting) give_up_step(turn, execution);
    if (was_acting && turn.may_start()) continue;
    turn.put_off();
    return true;
  }
}

// It is about to start a step that no better plan can break off, so a change cannot be left for the next think
// interval.
bool is_last_chance(const Turn& turn, const PlanExecution& execution) {
  return execution.step_state() == StepState::Between && !execution.needs_plan() &&
         !execution.is(PlanExecution::kBlocked) && next_step_is_uninterrupted(turn, execution);
}

// For a plan that is not Sound or wants a better one, in a pass that may search. False if it fails.
bool reconsider(Turn& turn, PlanExecution& execution) {
  if (execution.standing() == Standing::Superseded) {
    end_plan(turn, execution);
    if (!begin_plan(turn, execution)) return false;
    execution.set_reason(Reason::Arguments);
  } else if (execution.standing() == Standing::Doomed) {
    execution.set_reason(Reason::Invalid);
    fail_to_plan(turn, execution, Status::NoPlan);
    return false;
  }
  const bool is_due = execution.is(PlanExecution::kWantsBetter) &&
                      (turn.now() >= load_pair(&execution[frames::kNextThought]) || is_last_chance(turn, execution));
  const bool was_blocked = execution.is(PlanExecution::kBlocked);
  if (was_blocked && is_due) execution.worsen(Standing::Unchecked);
  if (execution.standing() == Standing::Unchecked) {
    execution.set_standing(Standing::Sound);
    execution.lower(PlanExecution::kBlocked);
    if (!still_works(turn, execution)) {
      need_plan(turn, execution, execution[frames::kDepth], Reason::Invalid);
      if (turn.agent.behaviors->has_holds) note_if_blocked(turn, execution);
    }
    // While it stays blocked, it looks for a way round no more often than another looks for a better plan.
    if (was_blocked && !is_due && execution.is(PlanExecution::kBlocked)) execution.set_standing(Standing::Sound);
  }
  if (execution.needs_plan()) return repair(turn, execution);
  if (is_due || is_searching(turn.crowd, execution)) improve(turn, execution);
  return true;
}

// Whether working the terms out reads the agent's own body.
bool reads_own_body(Turn& turn, std::span<const Term> terms, Word* locals) {
  struct Watch final : Memory {
    explicit Watch(Turn& of) : turn(of) {}
    Word read(const Variable& variable, std::uint64_t cell) override {
      if (variable.is_body)
        has_read |= cell + variable.axes[0].first == turn.read(turn.program.variables[turn.program.self], 0);
      return turn.read(variable, cell);
    }
    void write(const Variable& /*variable*/, std::uint64_t /*cell*/, Word /*value*/) override { unreachable(); }
    std::span<const Word> ask(std::uint32_t question, const Word* arguments) override {
      return turn.ask(question, arguments);
    }
    Turn& turn;
    bool has_read = false;
  } watch(turn);
  if (turn.program.self == kNoIndex) return false;
  for (const Term& term : terms) turn.evaluator(watch).value(term, locals);
  return watch.has_read;
}

// `changed` is by others than this plan.
void watch_arguments(Turn& turn, const PlanExecution& execution, DependencyMask changed) {
  const Behavior& node = *execution.instance.node;
  const std::span<const TypeId> types = execution.types();
  Word* now = turn.arena.uninitialized<Word>(types.size());
  for (std::size_t i = 0; i < types.size(); ++i) now[i] = turn.value(node.terms[i], execution.instance.locals);
  for (std::size_t i = 0, width = 0; i < types.size(); i += width) {
    width = width_of(whole_type(types[i]));
    const bool has_moved = !std::equal(now + i, now + i + width, execution.seen_arguments() + i) &&
                           !turn.are_alike(types.subspan(i, width), now + i, execution.arguments() + i);
    if (!has_moved || (changed & node.reads) == 0 || turn.is_uninterrupted) continue;
    // A place or a distance that goes with the agent's body would have the plan undone by its own walking.
    const bool is_own_doing = (changed & node.reads) == kSpaceDependency && jitters(types[i]) &&
                              reads_own_body(turn, node.terms.subspan(i, width), execution.instance.locals);
    if (!is_own_doing) execution.worsen(Standing::Superseded);
  }
  std::copy_n(now, types.size(), execution.seen_arguments());
}

void drop_lapsed_method(Turn& turn, const PlanExecution& execution) {
  const std::uint32_t depth = lapsed_method(turn, execution);
  if (depth == kNoIndex) return;
  need_plan(turn, execution, depth, Reason::Invalid);
  if (execution.is_acting()) stop_step(turn, execution, turn.is_uninterrupted);
}

}  // namespace

void improve(Turn& turn, PlanExecution& execution) {
  if (execution.visit.adoptions >= kMostAdoptions) return;
  SearchResult result = seek_plan(turn, execution, 0);
  turn.has_rival |= result.found == Found::Later;
  if (result.found == Found::Later) return;
  execution.lower(PlanExecution::kQueued);
  if (result.found == Found::Nothing) return;
  if (result.plan.log.empty() || result.is_cut_short) execution.raise(PlanExecution::kWantsBetter);
  if (result.plan.log.empty()) return;
  if (takes_over(turn, execution, result.plan)) adopt(turn, execution, {Found::Plan, result.plan}, Reason::Better);
}

bool think(Turn& turn, PlanExecution& execution) {
  if (turn.pass == Pass::Settle || turn.stands_by()) return true;
  take_changes(turn, execution);
  const bool is_sound = execution.standing() == Standing::Sound;
  if (is_sound && !execution.is(PlanExecution::kWantsBetter) && !is_searching(turn.crowd, execution)) return true;
  if (turn.is_uninterrupted && !execution.needs_plan()) {
    drop_search(turn, execution);
    execution.lower(PlanExecution::kWantsBetter | PlanExecution::kQueued);
  }
  if (execution.step_state() == StepState::Stopping || is_pinned(turn.agent, execution.instance)) {
    execution.lower(PlanExecution::kQueued);
    return true;
  }
  if (turn.may_start()) return reconsider(turn, execution);
  if (turn.pass != Pass::Sweep || !is_sound) turn.put_off();
  return true;
}

void take_changes(Turn& turn, const PlanExecution& execution) {
  const Behavior& node = *execution.instance.node;
  const DependencyMask changed = load_pair(&execution[frames::kChanged]);
  store_pair(&execution[frames::kChanged], 0);
  if (((changed | turn.stale | turn.agent.stale) & node.reads) != 0) watch_arguments(turn, execution, changed);
  if ((changed & turn.agent.behaviors->planned_tasks[node.index].reads) == 0) return;
  if (execution.standing() == Standing::Sound && (changed & relied_on(execution)) != 0)
    execution.set_standing(Standing::Unchecked);
  execution.raise(PlanExecution::kWantsBetter);
  // What has been given back goes to those who claim it in this tick.
  if ((changed & turn.agent.behaviors->claim_reads) != 0) store_pair(&execution[frames::kNextThought], 0);
  if (is_searching(turn.crowd, execution)) turn.crowd.pending_search.is_outdated = true;
  if (execution.step_state() != StepState::Planning) observe(turn, execution, {}, changed);
  if ((changed & turn.agent.behaviors->skill_reads) != 0 && (changed & open_skills_reads(execution)) != 0)
    drop_lapsed_method(turn, execution);
}

void need_plan(Turn& turn, const PlanExecution& execution, std::uint32_t level, Reason reason) {
  drop_search(turn, execution);
  const bool is_first = !execution.needs_plan();
  if (is_first || reason == Reason::StepFailed) execution.set_reason(reason);
  execution.level() = is_first ? level : std::min(execution.level(), level);
  execution[frames::kFirstLevel] = is_first ? level : std::min(execution[frames::kFirstLevel], level);
  execution[frames::kLeniency] = 0;
  execution.lower(PlanExecution::kBlocked | PlanExecution::kSeeksBlocked);
  execution.worsen(Standing::Broken);
}

}  // namespace dandori::detail
