// Clearing removed objects out of all that runs, before their slots can be taken for newcomers.
#include "behavior/turn.hpp"

namespace dandori::detail {

using module::Op;

bool Turn::has_removed(std::span<const TypeId> types, const Word* words, std::uint64_t since) const {
  return std::ranges::any_of(
      types, [&](const TypeId& type) { return world_.is_removed(type, words[&type - types.data()], since); });
}

// True if any of them was a removed object, and is `none` now.
bool Turn::scrub(std::span<const TypeId> types, Word* words) const {
  bool found = false;
  for (std::size_t i = 0; agent_.removals != world_.removals && i < types.size(); ++i) {
    if (!world_.is_removed(types[i], words[i], agent_.removals)) continue;
    words[i] = 0;
    found = true;
  }
  return found;
}

void Turn::forget_removed() {
  // An abort may remove more, which then waits for the next turn.
  const std::uint64_t removals = world_.removals;
  if (!agent_.refresh()) run_out();
  for_each_slot(agent_, [&](const GoalSlot& slot) {
    if (!has_removed(slot.goal->routine.kept, slot.locals(), agent_.removals)) return;
    abort_goal(slot);
    agent_.must_choose = true;
  });
  for_each_running(agent_, [&](const NodeInstance& instance) {
    const Behavior& node = *instance.node;
    if (node.op == Op::Invoke) scrub(agent_.behaviors->routines[node.index].kept, instance.frame + frames::kLocals);
    if (node.is_plan()) forget_in_execution(PlanExecution(agent_, instance));
    if (node.op == Op::ExternAction) forget_in_action(instance);
  });
  agent_.must_choose |= agent_.notes.erase_if([&](Note note) { return names_removed(note); });
  agent_.removals = removals;
}

// The action is aborted, and its node fails.
void Turn::forget_in_action(const NodeInstance& instance) {
  const auto is_gone = [&](const Value& value) {
    return value.kind() == Kind::Object && !value.is_none() && object_id(*domain_.schema, world_.roster(), value) == 0;
  };
  const std::span<const Value> arguments(values_at(instance.frame + frames::kActionWords), instance.node->terms.size());
  if (instance.frame[0] != action_state(Outcome::Running) || std::ranges::none_of(arguments, is_gone)) return;
  abort(instance);
  instance.frame[0] = action_state(Outcome::Aborted);
}

void Turn::forget_in_execution(const PlanExecution& execution) {
  forget_in_history(execution);
  scrub(execution.types(), execution.seen_arguments());
  if (scrub(execution.types(), execution.arguments())) execution.raise(PlanExecution::kRestarts);
  if (execution.step_state() == PlanExecution::kActing &&
      has_removed(execution.routine().kept, execution.locals(), agent_.removals))
    abort_step(execution, Reason::Invalid);
  if (execution.step_state() == PlanExecution::kFinishing) scrub(execution.routine().kept, execution.locals());

  // The method that chose the object has to choose again. An open one that passes it on was itself given it, or chose
  // it.
  const PlanCursor plan = execution.plan();
  const std::uint32_t first_to_do =
      execution.step_state() == PlanExecution::kFinishing ? record_after(program_, plan.log, plan.cursor) : plan.cursor;
  List<OpenMethod> above(arena_);
  std::uint32_t level = kNoIndex;
  for (std::uint32_t record = 0; record < plan.log.size(); record = record_after(program_, plan.log, record)) {
    const Alternative& alternative = program_.alternatives[plan.log[record]];
    Word* bindings = plan.log.data() + record + 1;
    const bool was_given = has_removed(program_.tasks[alternative.task].parameters, bindings, agent_.removals);
    const std::uint32_t depth = above.size();
    const bool is_open = depth < plan.open.size() && plan.open[depth].record == record;
    if (scrub(alternative.bindings, bindings) && (is_open || record >= first_to_do)) {
      const auto open_above = static_cast<std::uint32_t>(
          std::ranges::count_if(above, [&](const OpenMethod& method) { return method.record < plan.cursor; }));
      const bool parent_chose = was_given && open_above == depth;
      level = std::min(level, parent_chose ? std::max(depth, 1U) - 1 : open_above);
    }
    above.push({record, static_cast<Word>(alternative.subtasks.size())});
    while (!above.empty() && above.back().unfinished == 0) {
      above.pop();
      if (!above.empty()) --above.back().unfinished;
    }
  }
  if (level != kNoIndex) need_plan(execution, level, Reason::Invalid);
}

void Turn::forget_in_history(const PlanExecution& execution) {
  if (!agent_.behaviors->has_spawned_indices) return;
  for (const Preference& preference : program_.preferences) {
    if (!preference.is_trajectory()) continue;
    const std::uint32_t count = history_size(*domain_.schema, preference);
    for (std::uint32_t position = 0; position < count; ++position) {
      Word& word = execution.history()[preference.first_word + position];
      if (word == 0) continue;
      history_arguments(*domain_.schema, preference, position, spare_locals_);
      if (has_removed(preference.parameters, spare_locals_, agent_.removals)) word = 0;
    }
  }
}

bool Turn::names_removed(Note note) const {
  if (note.is() != Note::Is::Promise) {
    return has_removed(argument_types(program_, note.is(), note.key()), note.arguments().data(),
                       note.is() == Note::Is::Forced ? agent_.forced_at : agent_.removals);
  }
  const Variable& variable = program_.variables[note.body()[Note::kVariable]];
  return is_cell_removed(world_, variable, load_pair(note.body() + Note::kCell), agent_.removals) ||
         world_.is_removed(variable.type, note.body()[Note::kAfter], agent_.removals);
}

}  // namespace dandori::detail
