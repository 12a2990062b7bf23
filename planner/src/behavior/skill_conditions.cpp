#include "behavior/skill_conditions.hpp"

#include "behavior/promises.hpp"

namespace dandori::detail {
namespace {

// Calls `visit(skill, part)` for each part of its `when`, and of its users', that is false and not known to be spent.
template <class Visit>
void for_each_unexplained(Turn& turn, std::uint32_t skill, Visit&& visit) {
  for (; skill != kNoIndex; skill = turn.agent.behaviors->skills[skill].user) {
    const std::span<const Term> parts = turn.agent.behaviors->skills[skill].when;
    for (Word part = 0; part < parts.size(); ++part) {
      if (turn.value(parts[part], turn.spare_locals) == 0 && !turn.agent.notes.find(Note::Is::Spent, skill, &part))
        visit(skill, part);
    }
  }
}

bool has_unexplained(Turn& turn, std::uint32_t skill) {
  bool found = false;
  for_each_unexplained(turn, skill, [&](std::uint32_t, Word) { found = true; });
  return found;
}

std::uint32_t skill_of(const Turn& turn, const PlanCursor& plan, std::uint32_t depth) {
  return turn.agent.behaviors->steps[plan.log[plan.open[depth].record]].skill;
}

// Those of the goal and of the open methods under which that frame offset lies.
std::span<const std::uint32_t> skills_at(Turn& turn, std::uint32_t offset) {
  List<std::uint32_t> skills(turn.arena);
  for_each_slot(turn.agent, [&](const GoalSlot& slot) {
    if (!turn.lies_in(offset, slot.body())) return;
    skills.push(slot.goal->routine.skill);
    for_each_running(turn.agent, slot.body(), [&](const NodeInstance& instance) {
      if (!instance.node->is_plan() || !turn.lies_in(offset, instance)) return;
      const PlanCursor plan = PlanExecution(turn.agent, instance).plan();
      for (std::uint32_t depth = 0; depth < plan.open.size(); ++depth) skills.push(skill_of(turn, plan, depth));
    });
  });
  return skills.span();
}

}  // namespace

bool has_lapsed(Turn& turn, std::uint32_t skill) {
  if (!has_unexplained(turn, skill)) return false;
  note_promised_spending(turn);
  return has_unexplained(turn, skill);
}

DependencyMask open_skills_reads(const PlanExecution& execution) {
  const Behaviors& behaviors = execution.program.behaviors;
  if (behaviors.skill_reads == 0) return 0;
  const PlanCursor plan = execution.plan();
  DependencyMask reads = 0;
  for (const OpenMethod& method : plan.open) {
    for (std::uint32_t skill = behaviors.steps[plan.log[method.record]].skill; skill != kNoIndex;
         skill = behaviors.skills[skill].user)
      reads |= behaviors.skills[skill].reads;
  }
  return reads;
}

std::uint32_t lapsed_method(Turn& turn, const PlanExecution& execution) {
  for (std::uint32_t depth = 0; depth < execution[frames::kDepth]; ++depth) {
    if (has_lapsed(turn, skill_of(turn, execution.plan(), depth))) return depth;
  }
  return kNoIndex;
}

void note_spending(Turn& turn, std::uint32_t writer, std::span<const WriteSet::Cell> before) {
  ScratchState earlier(turn, turn.arena);
  for (const auto& [variable, cell, value] : before) earlier.write(*variable, cell, value);
  for (const std::uint32_t active : skills_at(turn, writer)) {
    for_each_unexplained(turn, active, [&](std::uint32_t skill, Word part) {
      if (turn.evaluator(earlier).holds(turn.agent.behaviors->skills[skill].when[part], turn.spare_locals))
        turn.add_note(Note::Is::Spent, skill, kForever, {&part, 1});
    });
  }
}

void note_promised_spending(Turn& turn) {
  struct Answer {
    std::uint32_t execution;
    WriteSet::Cell before;
  };
  List<Answer> answers(turn.arena);
  for (const Note note : turn.agent.notes) {
    if (note.is() != Note::Is::Promise) continue;
    const Word* body = note.body();
    if ((dependency_bit(body[Note::kVariable]) & turn.agent.behaviors->skill_reads) == 0 || is_owed(turn, note))
      continue;
    answers.push(
        {note.key(),
         {&turn.program.variables[body[Note::kVariable]], load_pair(body + Note::kCell), body[Note::kBefore]}});
  }
  for (const Answer& answer : answers) note_spending(turn, answer.execution, {&answer.before, 1});
}

void forget_regained(Turn& turn) {
  turn.agent.notes.erase_if([&](Note note) {
    return note.is() == Note::Is::Spent &&
           turn.value(turn.agent.behaviors->skills[note.key()].when[note.arguments()[0]], turn.spare_locals) != 0;
  });
}

}  // namespace dandori::detail
