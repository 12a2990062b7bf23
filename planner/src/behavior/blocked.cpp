#include "behavior/blocked.hpp"

#include "behavior/recheck.hpp"

namespace dandori::detail {
namespace {

using module::Op;

// One who has been granted its first step has had its turn, and would lose it.
bool is_under_way(Turn& turn, const PlanExecution& execution) {
  const PlanCursor plan = execution.plan();
  if (execution.has_step() || step_from(turn.program, plan.log, 0) < plan.cursor) return true;
  Wants first(turn);
  first.add_for(execution, plan);
  return !first.empty() && first.are_held();
}

bool can_wait(Turn& turn, const PlanExecution& execution) {
  Wants next(turn);
  next.add_for(execution, execution.plan());
  return execution.has_step() || next.can_be_awaited();
}

// False if the tree has an answer of its own to that failure, as a `select` has.
bool fails_with(Turn& turn, NodeInstance instance, const PlanExecution& execution) {
  constexpr Op kPassesFailureOn[] = {Op::Sequence, Op::Parallel, Op::Invoke,  Op::Repeat,   Op::Forever,
                                     Op::ForEach,  Op::Resume,   Op::Timeout, Op::Throttle, Op::Guard};
  while (instance.frame != execution.instance.frame) {
    if (std::ranges::count(kPassesFailureOn, instance.node->op) == 0) return false;
    Children all(turn.agent, instance);
    do {
      if (!all.next(instance)) return false;
    } while (!turn.lies_in(execution.key(), instance));
  }
  return true;
}

// True if something in its goal comes before it, and would have to be done again.
bool is_midway(Turn& turn, const PlanExecution& execution) {
  bool found = false;
  for_each_slot(turn.agent, [&](const GoalSlot& slot) {
    found |= slot.state() == GoalSlot::kRunning && turn.lies_in(execution.key(), slot.body()) &&
             slot.body().node->first_plan != execution.instance.node && fails_with(turn, slot.body(), execution);
  });
  return found;
}

}  // namespace

void note_if_blocked(Turn& turn, const PlanExecution& execution) {
  DANDORI_ASSERT(execution.needs_plan() && !execution.is(PlanExecution::kBlocked));
  if (!(is_under_way(turn, execution) || is_midway(turn, execution)) || !can_wait(turn, execution)) return;
  execution.raise(PlanExecution::kBlocked);
  if (!recheck(turn, execution, execution.plan(), execution.step_state(), true).works)
    execution.lower(PlanExecution::kBlocked);
}

bool may_be_blocked(Turn& turn, const PlanExecution& execution) {
  const DependencyMask reads = turn.agent.behaviors->planned_tasks[execution.task()].reads;
  const auto is_read = [&](const Resource& resource) { return (reads & dependency_bit(resource.holders)) != 0; };
  return std::ranges::any_of(turn.domain.schema->resources, is_read) && is_midway(turn, execution);
}

void free_all_resources(const Turn& turn, ScratchState& memory) {
  for (const Resource& resource : turn.domain.schema->resources) {
    const Variable& holders = turn.program.variables[resource.holders];
    turn.world.store.for_each_changed(holders, [&](std::uint64_t cell, Word) { memory.write(holders, cell, 0); });
  }
}

}  // namespace dandori::detail
