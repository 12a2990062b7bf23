#include "behavior/candidates.hpp"

#include "behavior/holds.hpp"

namespace dandori::detail {

Word* present_locals(Turn& turn, const Goal& goal, const Word* arguments) {
  Word* locals = turn.arena.uninitialized<Word>(goal.routine.local_count);
  std::copy_n(arguments, goal.parameters.size(), locals);
  turn.evaluator(turn).run(goal.lets, locals);
  return locals;
}

Candidates::Candidates(Turn& turn, std::uint32_t goal)
    : turn_(turn), goal_(turn.agent.behaviors->goals[goal]), arguments_(turn.arena) {
  if (!goal_.is_event()) {
    is_over_types_ = goal_.sources.empty();
    if (is_over_types_) return;
    add_combinations(turn.arena.uninitialized<Word>(goal_.routine.local_count), 0);
    turn.charge(count_ / 2);
    return;
  }
  if (!turn.agent.notes.has(Note::Is::Cue)) return;
  // One that was displaced is older than those that were waiting then.
  for (const Word was_displaced : {1U, 0U}) {
    for (const Note note : turn.agent.notes) {
      if (note.is() != Note::Is::Cue || note.key() != goal || note.body()[Note::kWasDisplaced] != was_displaced)
        continue;
      arguments_.append(note.arguments());
      ++count_;
    }
  }
}

void Candidates::add_combinations(Word* locals, std::size_t parameter) {
  if (parameter == goal_.parameters.size()) {
    arguments_.append({locals, parameter});
    ++count_;
    return;
  }
  const auto add_rest = [&] {
    add_combinations(locals, parameter + width_of(whole_type(goal_.parameters[parameter])));
    return true;
  };
  if (const Term* source = goal_.sources[parameter])
    return turn_.evaluator(turn_).for_each_item(*source, locals, locals + parameter, add_rest);
  for (const Word member : members_of(turn_.domain.schema->types[goal_.parameters[parameter]], turn_.world.roster())) {
    locals[parameter] = member;
    add_rest();
  }
}

bool Candidates::next(Word* locals) {
  while (next_of_any(locals)) {
    if (may_begin(turn_, goal_, locals)) return true;
  }
  return false;
}

Word Candidates::lot_of(const Word* locals) const {
  const Notes& notes = turn_.agent.notes;
  if (goal_.holds.empty() || !notes.has(Note::Is::Place, Note::Is::Asking)) return 0;
  Wants wants(turn_);
  wants.add(goal_.holds, locals);
  if (wants.are_held_or_asked_for()) return kNoIndex;
  if (!notes.has(Note::Is::Asking)) return 0;
  return static_cast<Word>(scramble(scramble(turn_.crowd.tick << 32 | turn_.agent.handle.index) + given_) >> 33);
}

bool Candidates::next_of_any(Word* locals) {
  if (is_over_types_) {
    Combinations all(*turn_.domain.schema, turn_.world.roster(), goal_.parameters);
    all.skip_to(given_++);
    if (!all.next(locals)) return false;
    turn_.evaluator(turn_).run(goal_.lets, locals);
    return true;
  }
  if (given_ >= count_) return false;
  const std::size_t width = goal_.parameters.size();
  std::copy_n(arguments_.data() + given_++ * width, width, locals);
  // A place that has only shifted a little is still the one that the goal is about.
  const bool has_vector = goal_.value_count != width && !goal_.is_event();
  for (std::uint32_t number = 0; has_vector && number < goal_.slot_count; ++number) {
    const GoalSlot slot(turn_.agent, goal_, number);
    if (slot.state() != GoalSlot::kIdle && turn_.are_alike(goal_.parameters, slot.locals(), locals))
      std::copy_n(slot.locals(), width, locals);
  }
  turn_.evaluator(turn_).run(goal_.lets, locals);
  return true;
}

}  // namespace dandori::detail
