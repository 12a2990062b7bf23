#include "behavior/blocked.hpp"

#include "behavior/recheck.hpp"
#include "behavior/rivals.hpp"

namespace dandori::detail {
namespace {

using module::Op;

// One who has been granted its first step has had its turn, and would lose it.
bool is_under_way(Turn& turn, const PlanExecution& execution) {
  if (execution.has_step() || has_done_a_step(execution)) return true;
  const Wants first(turn, execution, execution.plan());
  return !first.empty() && first.are_held();
}

bool can_wait(Turn& turn, const PlanExecution& execution) {
  return execution.has_step() || Wants(turn, execution, execution.plan()).can_be_awaited();
}

// True if its goal would fail with it, and then have to do again what came before it. A tree may have an answer of its
// own to a failure, as a `select` has.
bool is_midway_in(Turn& turn, const GoalSlot& slot, const PlanExecution& execution) {
  constexpr Op kPassesFailureOn[] = {Op::Sequence, Op::Parallel, Op::Race,    Op::Invoke,
                                     Op::Repeat,   Op::Forever,  Op::ForEach, Op::Resume,
                                     Op::Timeout,  Op::Throttle, Op::Guard,   Op::Uninterrupted};
  bool has_begun = slot.body().node->first_plan == nullptr;
  for (NodeInstance instance = slot.body(); instance.frame != execution.instance.frame;) {
    const Behavior& above = *instance.node;
    if (std::ranges::count(kPassesFailureOn, above.op) == 0) return false;
    Children all(turn.agent, instance);
    do {
      if (!all.next_place(instance)) return false;
    } while (!turn.lies_in(execution.key(), instance));
    has_begun = has_begun || (above.op == Op::Repeat && slot.is(Marks::kHasActed)) ||
                (above.op == Op::Sequence && instance.node != &above.first_to_act());
  }
  return has_begun;
}

bool is_midway(Turn& turn, const PlanExecution& execution) {
  bool found = false;
  for_each_slot(turn.agent, [&](const GoalSlot& slot) {
    found |= slot.state() == GoalSlot::kRunning && turn.lies_in(execution.key(), slot.body()) &&
             is_midway_in(turn, slot, execution);
  });
  return found;
}

bool reads_a_held_resource(const Turn& turn, const PlanExecution& execution) {
  const DependencyMask reads = turn.agent.behaviors->planned_tasks[execution.task()].reads;
  bool found = false;
  for (const Resource& resource : turn.domain.schema->resources) {
    if (found || (reads & dependency_bit(resource.holders)) == 0) continue;
    turn.world.store.for_each_changed(turn.program.variables[resource.holders],
                                      [&](std::uint64_t, Word) { found = true; });
  }
  return found;
}

}  // namespace

void note_if_blocked(Turn& turn, const PlanExecution& execution) {
  DANDORI_ASSERT(execution.needs_plan() && !execution.is(PlanExecution::kBlocked));
  if (!(is_under_way(turn, execution) || is_midway(turn, execution)) || !can_wait(turn, execution)) return;
  execution.raise(PlanExecution::kBlocked);
  if (!still_works(turn, execution)) execution.lower(PlanExecution::kBlocked);
}

bool may_be_blocked(Turn& turn, const PlanExecution& execution) {
  if (!turn.agent.behaviors->has_holds) return false;
  // One that may not wait for what it holds would otherwise go round and round.
  const bool is_first = !execution.instance.runs() || execution.step_state() == StepState::Planning;
  if (!is_first && turn.agent.notes.has(Note::Is::Place)) return false;
  return (is_midway(turn, execution) || (!is_first && is_under_way(turn, execution))) &&
         reads_a_held_resource(turn, execution);
}

bool is_worth_waiting_for(Turn& turn, const PlanExecution& execution, const PlanCursor& plan) {
  const StepState state = state_in(turn, execution, plan);
  if (plan.log.empty() || !try_out(turn, execution, plan, state, false).works) return false;
  Wants wants(turn);
  wants.add_all_of(plan);
  if (!wants.are_available()) return true;
  // It may have been given back while the search went on.
  execution.lower(PlanExecution::kSeeksBlocked);
  const bool works = try_out(turn, execution, plan, state, false).works;
  execution.raise(PlanExecution::kSeeksBlocked);
  return works;
}

void free_all_resources(const Turn& turn, ScratchState& memory) {
  for (const Resource& resource : turn.domain.schema->resources) {
    const Variable& holders = turn.program.variables[resource.holders];
    turn.world.store.for_each_changed(holders, [&](std::uint64_t cell, Word) { memory.write(holders, cell, 0); });
  }
}

}  // namespace dandori::detail
