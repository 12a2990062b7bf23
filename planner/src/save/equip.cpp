// Moving one agent to another Domain, and ending what does not carry over.
#include "behavior/actions.hpp"
#include "behavior/goals.hpp"
#include "behavior/open_methods.hpp"
#include "behavior/plan_execution.hpp"
#include "behavior/removal.hpp"
#include "behavior/replan.hpp"
#include "save/loader.hpp"

namespace dandori::detail {
namespace {

// A `cleanup` that runs out of memory leaves the agent idle, like a turn that does.
template <class Body>
void in_a_turn(CrowdData& crowd, AgentState& agent, Body&& body) {
  const bool succeeded = crowd.attempt(agent, [&](Turn& turn) {
    body(turn);
    set_wake_conditions(agent, true);
  });
  if (!succeeded) crowd.halt(agent);
}

}  // namespace

Loading::~Loading() {
  for (const Search& search : searches) {
    StateData::dispose(search.state);
    WorldData::drop(search.world);
  }
}

void Loading::tell(const LossReport& report) const {
  if (report.on_loss == nullptr) return;
  for (const Loss& loss : losses) call_host(report.on_loss, report.user, loss);
}

void abort_dropped(CrowdData& crowd, const Loading::Dropped& dropped) {
  AgentState* agent = crowd.agents.find(dropped.agent);
  if (agent == nullptr || dropped.key == kNoIndex) return;
  in_a_turn(crowd, *agent, [&](Turn& turn) {
    for_each_slot(*agent, [&](const GoalSlot& slot) {
      if (agent->offset_of(slot.words) == dropped.key) abort_goal(turn, slot);
    });
    for_each_running(*agent, [&](const NodeInstance& instance) {
      if (!instance.node->is_plan() || agent->offset_of(instance.frame) != dropped.key) return;
      const PlanExecution execution(*agent, instance);
      abort_step(turn, execution, Reason::Reload);
      give_up_methods(turn, execution, 0);
      // It is read again as an orphan.
      agent->notes.erase_if([&](Note note) { return note.is() == Note::Is::Promise && note.key() == dropped.key; });
      if (!set_plan(execution, {}, 0, turn.arena)) turn.run_out();
      need_plan(turn, execution, 0, Reason::Reload);
    });
  });
  agent->must_choose = true;
}

void end_dropped(CrowdData& crowd, const Loading::Dropped& dropped) {
  AgentState* agent = crowd.agents.find(dropped.agent);
  if (agent == nullptr) return;
  if (dropped.step != nullptr && dropped.step->alternative != kNoIndex)
    in_a_turn(crowd, *agent, [&](Turn& turn) { clean_up(turn, dropped.step->alternative, dropped.step->locals); });
  if (dropped.goal != nullptr) {
    in_a_turn(crowd, *agent, [&](Turn& turn) {
      scrub(turn, dropped.goal->routine.kept, dropped.goal_locals);
      turn.run(dropped.goal->cleanup, dropped.goal_locals, kNoIndex);
    });
  }
  if (dropped.action == nullptr) return;
  const SavedAction& saved = *dropped.action;
  for (const Action& action : agent->behaviors->actions) {
    if (action.info->name != saved.name || action.binding.abort == nullptr ||
        !are_arguments_of(action, saved.arguments)) {
      continue;
    }
    ActionCall call = {
        {agent->handle, saved.serial}, agent->state->user, action.info, saved.arguments, 0, saved.memory};
    call_abort(crowd, call, action);
  }
  if (crowd.options.on_event == nullptr) return;
  crowd.tell({.kind = EventKind::ActionEnd,
              .agent = agent->handle,
              .agent_user = agent->state->user,
              .name = saved.name,
              .arguments = saved.arguments,
              .outcome = Outcome::Aborted});
}

// If something does not carry over, the first reading only finds that out. It is then aborted in the old Domain, which
// may be the only one that has its `cleanup`.
Result<void> equip_now(CrowdData& crowd, AgentState& agent, const DomainData& domain) {
  for (bool is_trial = true;; is_trial = false) {
    Loading loading(crowd.allocator);
    AgentState* moved = AgentState::make(StateData::make(domain, *crowd.world, 0), agent.handle, 0);
    if (moved == nullptr) return error_of(Code::OutOfMemory);
    const bool was_read = loading.attempt(*domain.schema->names, [&] {
      Reader in(write_agent(crowd, agent, loading.arena, loading.escape), *domain.schema, loading.arena,
                loading.escape);
      read_agent(in, loading, *moved);
    });
    if (!was_read || (is_trial && !loading.dropped.empty())) {
      AgentState::dispose(moved);
      if (!was_read) return loading.escape.error();
      for (const Loading::Dropped& dropped : loading.dropped) abort_dropped(crowd, dropped);
      continue;
    }
    if (crowd.pending_search.agent == &agent) crowd.drop_pending_search();
    moved->requests = agent.requests;
    moved->served_in = agent.served_in;
    moved->pace.band = agent.pace.band;
    moved->has_deferred_writes = agent.has_deferred_writes;
    crowd.agents.slots[agent.handle.index].agent = moved;
    AgentState::dispose(&agent);
    crowd.enter_in_directory(*moved);
    return {};
  }
}

}  // namespace dandori::detail
