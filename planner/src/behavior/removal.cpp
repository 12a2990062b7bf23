#include "behavior/removal.hpp"

#include "behavior/goals.hpp"
#include "behavior/holds.hpp"
#include "behavior/loops.hpp"
#include "behavior/plan_execution.hpp"
#include "behavior/replan.hpp"
#include "behavior/trees.hpp"

namespace dandori::detail {
namespace {

using module::Op;

void forget_in_goal(Turn& turn, const GoalSlot& slot) {
  turn.goal = slot.goal;
  // An event that does not use its object is no less true without it.
  for (const Term& unused : slot.goal->unused_payload) scrub(turn, {&unused.type, 1}, slot.locals() + unused.value);
  if (!scrub(turn, slot.goal->routine.kept, slot.locals())) return;
  turn.agent.must_choose = true;
  if (!wind_down(turn, slot.body(), false) && !is_pinned(turn.agent, slot.body())) return abort_goal(turn, slot);
  slot.raise(Marks::kStranded);
}

// The action is aborted, and its node fails.
void forget_in_action(Turn& turn, const NodeInstance& instance) {
  if (instance.frame[0] != action_state(Outcome::Running) || !has_removed_argument(turn, instance)) return;
  abort_node(turn, instance);
  instance.frame[0] = action_state(Outcome::Aborted);
}

void forget_in_history(Turn& turn, const PlanExecution& execution) {
  if (!turn.agent.behaviors->has_spawned_indices) return;
  for (const Preference& preference : turn.program.preferences) {
    if (!preference.is_trajectory()) continue;
    const std::uint32_t count = history_size(*turn.domain.schema, preference);
    for (std::uint32_t position = 0; position < count; ++position) {
      Word& word = execution.history()[preference.first_word + position];
      if (word == 0) continue;
      history_arguments(*turn.domain.schema, preference, position, turn.spare_locals);
      if (has_removed(turn, preference.parameters, turn.spare_locals, turn.agent.removals)) word = 0;
    }
  }
}

// The method that chose the object has to choose again. An open one that passes it on was itself given it, or chose it.
void forget_in_log(Turn& turn, const PlanExecution& execution) {
  const PlanCursor plan = execution.plan();
  const std::uint32_t first_to_do =
      execution.step_state() == StepState::Finishing ? record_after(turn.program, plan.log, plan.cursor) : plan.cursor;
  List<OpenMethod> above(turn.arena);
  std::uint32_t level = kNoIndex;
  for (std::uint32_t record = 0; record < plan.log.size(); record = record_after(turn.program, plan.log, record)) {
    const Alternative& alternative = turn.program.alternatives[plan.log[record]];
    Word* bindings = plan.log.data() + record + 1;
    // A loop passes over an object that has gone, so its round is all that has to be planned again.
    const bool was_given =
        !turn.program.task_infos[alternative.task].helper &&
        has_removed(turn, turn.program.tasks[alternative.task].parameters, bindings, turn.agent.removals);
    const std::uint32_t depth = above.size();
    const bool is_open = depth < plan.open.size() && plan.open[depth].record == record;
    if (scrub(turn, alternative.bindings, bindings) && (is_open || record >= first_to_do)) {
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
  if (level != kNoIndex) need_plan(turn, execution, level, Reason::Invalid);
}

void forget_in_execution(Turn& turn, const PlanExecution& execution, bool is_uninterrupted) {
  forget_in_history(turn, execution);
  for (const Note note : turn.agent.notes) {
    if (note.is() == Note::Is::Method && note.key() == execution.key())
      scrub(turn, turn.agent.behaviors->steps[note.body()[Note::kAlternative]].kept, note.arguments().data());
  }
  scrub(turn, execution.types(), execution.seen_arguments());
  if (scrub(turn, execution.types(), execution.arguments())) execution.worsen(Standing::Superseded);
  if (execution.has_step() && scrub(turn, execution.routine().kept, execution.locals()) && execution.is_acting()) {
    need_plan(turn, execution, execution.level_around_step(), Reason::Invalid);
    stop_step(turn, execution, is_uninterrupted);
  }
  forget_in_log(turn, execution);
}

void forget_in_tree(Turn& turn, const NodeInstance& instance, bool is_uninterrupted) {
  const Behavior& node = *instance.node;
  if (node.op == Op::ExternAction) return forget_in_action(turn, instance);
  if (node.op == Op::Invoke)
    scrub(turn, turn.agent.behaviors->routines[node.index].kept, instance.frame + frames::kLocals);
  if (node.op == Op::ForEach || node.op == Op::Find) {
    for_each_loop_value(turn.agent, instance, [&](TypeId type, std::span<Word> words) {
      for (Word& word : words) scrub(turn, {&type, 1}, &word);
    });
  }
  if (node.is_plan()) forget_in_execution(turn, PlanExecution(turn.agent, instance), is_uninterrupted);
  NodeInstance child;
  for (Children all(turn.agent, instance); all.next(child);)
    forget_in_tree(turn, child, is_uninterrupted || node.op == Op::Uninterrupted);
}

// Nothing is equal to `none` there, so a newcomer in the object's slot starts from the beginning.
void forget_in_bookmark(const Turn& turn, Note bookmark) {
  const std::span<Word> pairs = bookmark.arguments();
  for (std::size_t at = 0; at < pairs.size(); at += 2) scrub(turn, pairs.subspan(at, 1), &pairs[at + 1]);
}

bool names_removed(const Turn& turn, Note note) {
  // An event still counts, with `none` in the object's place.
  if (note.is() == Note::Is::Mail || note.is() == Note::Is::Cue || note.is() == Note::Is::Place) return false;

  if (note.is() != Note::Is::Promise) {
    return has_removed(turn, argument_types(turn.domain, note.is(), note.key()), note.arguments().data(),
                       note.is() == Note::Is::Forced ? turn.agent.forced_at : turn.agent.removals);
  }
  const Variable& variable = turn.program.variables[note.body()[Note::kVariable]];
  return is_cell_removed(turn.world, variable, load_pair(note.body() + Note::kCell), turn.agent.removals) ||
         turn.world.is_removed(variable.type, note.body()[Note::kAfter], turn.agent.removals);
}

}  // namespace

bool has_removed(const Turn& turn, std::span<const TypeId> types, const Word* words, std::uint64_t since) {
  return std::ranges::any_of(
      types, [&](const TypeId& type) { return turn.world.is_removed(type, words[&type - types.data()], since); });
}

bool scrub(const Turn& turn, std::span<const TypeId> types, Word* words) {
  bool found = false;
  for (std::size_t i = 0; turn.agent.removals != turn.world.removals && i < types.size(); ++i) {
    if (!turn.world.is_removed(types[i], words[i], turn.agent.removals)) continue;
    words[i] = 0;
    found = true;
  }
  return found;
}

void forget_removed(Turn& turn) {
  AgentState& agent = turn.agent;
  // An abort may remove more, which then waits for the next turn.
  const std::uint64_t removals = turn.world.removals;
  if (!agent.refresh()) turn.run_out();
  for_each_slot(agent, [&](const GoalSlot& slot) { forget_in_goal(turn, slot); });
  for_each_slot(agent, [&](const GoalSlot& slot) {
    turn.goal = slot.goal;
    if (slot.body().runs()) forget_in_tree(turn, slot.body(), false);
  });
  turn.goal = nullptr;
  if (agent.notes.has(Note::Is::Place)) release_removed(turn);
  for (const Note note : agent.notes) {
    if (note.is() == Note::Is::Cue)
      agent.must_choose |= scrub(turn, agent.behaviors->goals[note.key()].parameters, note.arguments().data());
    if (note.is() == Note::Is::Bookmark) forget_in_bookmark(turn, note);
  }
  agent.must_choose |= agent.notes.erase_if([&](Note note) { return names_removed(turn, note); });
  agent.removals = removals;
}

}  // namespace dandori::detail
