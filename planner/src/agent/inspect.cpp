// What a host can see of an agent, and the words for it.
#include "agent/crowd_data.hpp"
#include "behavior/ballot.hpp"
#include "behavior/candidates.hpp"
#include "behavior/recheck.hpp"
#include "support/sort.hpp"

namespace dandori {
namespace detail {
namespace {

class Inspector {
 public:
  Inspector(CrowdData& crowd, AgentState& agent)
      : crowd_(crowd),
        agent_(agent),
        turn_(crowd, agent, crowd.view_arena, crowd.view_escape),
        goals_(crowd.view_arena),
        plans_(crowd.view_arena),
        actions_(crowd.view_arena) {}

  AgentView run() {
    turn_.prepare();
    for (std::uint32_t goal = 0; goal < agent_.behaviors->goals.size(); ++goal) see_candidates(goal);
    for_each_slot(agent_, [&](const GoalSlot& slot) {
      for_each_running(agent_, slot.body(), [&](const NodeInstance& instance) { see(slot, instance); });
    });
    const Schema& schema = *crowd_.world->schema;
    List<HoldView> holds(crowd_.view_arena);
    for (const Note note : agent_.notes) {
      if (note.is() != Note::Is::Place) continue;
      holds.push({&schema.resource_infos[note.key()],
                  turn_.values_of(schema.resources[note.key()].parameters, note.arguments().data())});
    }

    return {goals_by_score(), plans_.span(), actions_.span(), agent_.is_stopped, holds.span()};
  }

 private:
  void see_candidates(std::uint32_t index) {
    const Goal& goal = agent_.behaviors->goals[index];
    turn_.goal = &goal;
    const GoalSlot running = slot_in(agent_, goal, GoalSlot::kRunning);
    bool has_seen_running = running.goal == nullptr;
    Word* locals = crowd_.view_arena.uninitialized<Word>(goal.routine.local_count);
    for (Candidates all(turn_, index); all.next_of_any(locals);) {
      if (crowd_.must_be_abandoned()) crowd_.view_escape.fail(Code::TooLarge, {"the time is up"});
      const bool runs = !has_seen_running && !goal.is_event() && running.has(locals);
      has_seen_running |= runs;
      see_candidate(index, locals, runs);
    }
    // Its event waits no longer, or its source has changed.
    if (!has_seen_running) see_candidate(index, present_locals(turn_, goal, running.locals()), true);
  }

  void see_candidate(std::uint32_t index, Word* locals, bool runs) {
    const Goal& goal = agent_.behaviors->goals[index];
    GoalView view = {.goal = &agent_.behaviors->goal_infos[index],
                     .utility = static_cast<float>(score_of(turn_, goal, locals)),
                     .running = runs,
                     .forced = static_cast<bool>(agent_.notes.find(Note::Is::Forced, index, locals))};
    if (view.utility <= 0 && !view.running && !view.forced) return;
    view.arguments = turn_.values_of(goal.parameters, locals);
    view.resting = !runs && (is_resting(turn_, index, locals) || !may_begin(turn_, goal, locals));
    goals_.push(view);
  }

  // Equal ones stay in their order.
  std::span<const GoalView> goals_by_score() {
    const std::span<const GoalView*> order = crowd_.view_arena.array<const GoalView*>(goals_.size());
    std::ranges::transform(goals_, order.begin(), [](const GoalView& view) { return &view; });
    sort_by(order, [](const GoalView* view) { return std::pair(-view->utility, view); });
    const std::span<GoalView> sorted = crowd_.view_arena.array<GoalView>(order.size());
    std::ranges::transform(order, sorted.begin(), [](const GoalView* view) { return *view; });
    return sorted;
  }

  void see(const GoalSlot& slot, const NodeInstance& instance) {
    turn_.goal = slot.goal;
    if (instance.node->op == module::Op::ExternAction && instance.frame[0] == action_state(Outcome::Running)) {
      const std::span<const Value> arguments(values_at(instance.frame + frames::kActionWords),
                                             instance.node->action->value_count);
      actions_.push({agent_.behaviors->actions[instance.node->index].info,
                     crowd_.view_arena.copy(arguments),
                     {agent_.handle, instance.frame[frames::kSerial]}});
    }
    if (!instance.node->is_plan()) return;
    const PlanExecution execution(agent_, instance);
    // Checking may give floats in the Log new values, and looking must change nothing.
    PlanCursor plan = execution.plan();
    plan.log = crowd_.view_arena.copy(plan.log);
    PlanView view = {
        &agent_.behaviors->goal_infos[static_cast<std::size_t>(slot.goal - agent_.behaviors->goals.data())],
        {&execution.program.task_infos[execution.task()], turn_.values_of(execution.types(), execution.arguments())},
        turn_.steps_of(plan.log, 0)};
    view.done = view.steps.size() - turn_.steps_of(plan.log, plan.cursor).size();
    view.searching = execution.needs_plan() || execution.is(PlanExecution::kQueued);
    if (!execution.needs_plan()) {
      if (const Verdict verdict = recheck(turn_, execution, plan, execution.step_state(), true); verdict.works)
        view.score = verdict.score;
    }
    plans_.push(view);
  }

  CrowdData& crowd_;
  AgentState& agent_;
  Turn turn_;
  List<GoalView> goals_;
  List<PlanView> plans_;
  List<ActionView> actions_;
};

}  // namespace
}  // namespace detail

Result<AgentView> Crowd::inspect(Agent handle) {
  const detail::StandardFloatMode mode;
  detail::AgentState* agent = data_->find(handle);
  if (agent == nullptr) return detail::error_of(Code::Stale);
  AgentView view;
  if (!data_->view_escape.attempt([&] { view = detail::Inspector(*data_, *agent).run(); }))
    return data_->view_escape.error();
  return view;
}

std::string_view describe(EventKind kind) {
  switch (kind) {
    case EventKind::GoalStart: return "goal_start";
    case EventKind::GoalEnd: return "goal_end";
    case EventKind::Plan: return "plan";
    case EventKind::NoPlan: return "no_plan";
    case EventKind::ActionStart: return "action_start";
    case EventKind::ActionEnd: return "action_end";
    case EventKind::Fault: return "fault";
    case EventKind::Received: return "received";
    case EventKind::Dropped: return "dropped";
    case EventKind::Hold: return "hold";
    case EventKind::Release: return "release";
  }
  return {};
}

std::string_view describe(Reason reason) {
  switch (reason) {
    case Reason::Start: return "start";
    case Reason::Arguments: return "arguments";
    case Reason::StepFailed: return "step_failed";
    case Reason::Invalid: return "invalid";
    case Reason::Better: return "better";
    case Reason::Reload: return "reload";
    case Reason::Unmet: return "unmet";
  }
  return {};
}

std::string_view describe(Outcome outcome) {
  switch (outcome) {
    case Outcome::Running: return "running";
    case Outcome::Success: return "success";
    case Outcome::Failure: return "failure";
    case Outcome::Aborted: return "aborted";
  }
  return {};
}

}  // namespace dandori
