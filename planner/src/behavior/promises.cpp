#include "behavior/promises.hpp"

#include "behavior/failures.hpp"
#include "behavior/skill_conditions.hpp"

namespace dandori::detail {
namespace {

bool is_promise_of(const PlanExecution& execution, Note note) {
  return note.is() == Note::Is::Promise && note.key() == execution.key();
}

bool is_answered(Turn& turn, const PlanExecution& execution, Note note) {
  return is_promise_of(execution, note) && note.body()[Note::kFate] != Note::kUnmet && !is_owed(turn, note);
}

const Variable& variable_of(const Turn& turn, Note promise) {
  return turn.program.variables[promise.body()[Note::kVariable]];
}

bool is_about_body(const Turn& turn, Note promise) { return variable_of(turn, promise).is_body; }

bool is_unwritten(Turn& turn, Note promise) {
  return turn.read(variable_of(turn, promise), load_pair(promise.body() + Note::kCell)) ==
         promise.body()[Note::kBefore];
}

// A vector has a note for each part, and they stand or fall together.
bool is_same_promise(const Turn& turn, Note promise, Note other) {
  return other.is() == Note::Is::Promise && other.key() == promise.key() &&
         other.body()[Note::kPromiser] == promise.body()[Note::kPromiser] &&
         load_pair(other.body() + Note::kCell) == load_pair(promise.body() + Note::kCell) &&
         &variable_of(turn, other).first_part() == &variable_of(turn, promise).first_part();
}

// The parts of an answered vector that have kept their value will bring no news, and would seem to be owed by
// themselves.
void drop_unwritten_parts(Turn& turn, const PlanExecution& execution) {
  for (const Note note : turn.agent.notes) {
    if (is_answered(turn, execution, note) && is_unwritten(turn, note)) note.set_until(0);
  }
  turn.agent.notes.erase_if([&](Note note) { return is_promise_of(execution, note) && note.until() == 0; });
}

// One who makes for a target that moves will end where that is by then. So these promises are worked out anew, from
// where the bodies that they are about stood when the step began.
void assume_body_promises(Turn& turn, const PlanExecution& execution, ScratchState& memory) {
  ScratchState at_start(memory, turn.arena);
  for (const Note note : turn.agent.notes) {
    if (is_promise_of(execution, note) && is_about_body(turn, note))
      at_start.write(variable_of(turn, note), load_pair(note.body() + Note::kCell), note.body()[Note::kBefore]);
  }
  if (at_start.writes().empty()) return;
  ScratchState expected(at_start, turn.arena);
  turn.evaluator(expected).run(execution.alternative().expect, execution.locals());
  for (const auto& [variable, cell, value] : expected.writes()) {
    if (variable->is_body) memory.write(*variable, cell, value);
  }
}

// Goes through the promises of that one's plan and variable: marks those that have their value, and takes the changes
// that were put down to them. False if there were more changes than that.
bool explain_changes(Turn& turn, Note promise) {
  const Word variable = promise.body()[Note::kVariable];
  std::uint64_t changes = 0;
  std::uint64_t kept = 0;
  for (const Note note : turn.agent.notes) {
    Word* body = note.body();
    if (note.is() != Note::Is::Promise || note.key() != promise.key() || body[Note::kVariable] != variable) continue;
    changes += std::exchange(body[Note::kChanges], 0);
    if (body[Note::kFate] != Note::kOpen ||
        turn.read(turn.program.variables[variable], load_pair(body + Note::kCell)) != body[Note::kAfter])
      continue;
    body[Note::kFate] = Note::kAnswered;
    ++kept;
  }
  return changes <= kept;
}

// A step that has been given all that it expected has ended its run of misses.
void forgive_misses(Turn& turn, const PlanExecution& execution) {
  List<std::uint32_t> satisfied(turn.arena);
  for (const Note note : turn.agent.notes) {
    if (is_answered(turn, execution, note) && !is_owed_to(turn, execution, note.body()[Note::kPromiser]))
      satisfied.push(note.body()[Note::kPromiser]);
  }
  for (const std::uint32_t record : satisfied) {
    const Word* step = &execution.plan().log[record];
    forgive(turn, Note::Is::Misses, *step, step + 1);
  }
}

}  // namespace

void make_promises(Turn& turn, const PlanExecution& execution) {
  ScratchState before(turn, turn.arena);
  assume_promises(turn, execution, before, kNoIndex);
  turn.evaluator(before).run(execution.alternative().effect, execution.locals());
  ScratchState expected(before, turn.arena);
  turn.evaluator(expected).run(execution.alternative().expect, execution.locals());
  for (const WriteSet::Cell& cell : expected.writes()) {
    const Word present = turn.read(*cell.variable, cell.cell);
    const auto changes = [&](const Variable& part) {
      return expected.read(part, cell.cell) != before.read(part, cell.cell);
    };
    if (!cell.variable->is_body && std::ranges::none_of(cell.variable->first_part().parts(), changes)) continue;
    Word* body = turn.add_note(Note::Is::Promise, execution.key(), kForever).body();
    body[Note::kVariable] = static_cast<Word>(cell.variable - turn.program.variables.data());
    store_pair(body + Note::kCell, cell.cell);
    body[Note::kBefore] = present;
    body[Note::kAfter] = cell.value;
    body[Note::kPromiser] = execution[frames::kCursor];
  }
}

bool is_owed(Turn& turn, Note promise) {
  if (promise.body()[Note::kFate] == Note::kUnmet) return false;
  if (is_about_body(turn, promise)) return true;
  if (!is_unwritten(turn, promise)) return false;
  if (variable_of(turn, promise).first_part().later_parts == 0) return true;
  for (const Note other : turn.agent.notes) {
    if (is_same_promise(turn, promise, other) && !is_unwritten(turn, other)) return false;
  }
  return true;
}

void assume_promises(Turn& turn, const PlanExecution& execution, ScratchState& memory, std::uint32_t only_of) {
  if (!turn.agent.notes.has(Note::Is::Promise)) return;
  const bool follows_bodies = turn.domain.schema->body_type != 0 && execution.is_acting();
  if (follows_bodies) assume_body_promises(turn, execution, memory);
  for (const Note note : turn.agent.notes) {
    if (!is_promise_of(execution, note) || (follows_bodies && is_about_body(turn, note)) || !is_owed(turn, note))
      continue;
    const Word* body = note.body();
    if (only_of == kNoIndex || only_of == body[Note::kPromiser])
      memory.write(turn.program.variables[body[Note::kVariable]], load_pair(body + Note::kCell), body[Note::kAfter]);
  }
}

bool is_owed_to(Turn& turn, const PlanExecution& execution, std::uint32_t record) {
  for (const Note note : turn.agent.notes) {
    if (is_promise_of(execution, note) && note.body()[Note::kPromiser] == record && is_owed(turn, note)) return true;
  }
  return false;
}

void hear_answers(Turn& turn) {
  for (const Note note : turn.agent.notes) {
    if (note.is() != Note::Is::Promise || note.body()[Note::kChanges] == 0) continue;
    if (!explain_changes(turn, note)) turn.agent.notice(dependency_bit(note.body()[Note::kVariable]));
  }
}

void take_answers(Turn& turn, const PlanExecution& execution) {
  Notes& notes = turn.agent.notes;
  if (!notes.has(Note::Is::Promise)) return;
  if (notes.has(Note::Is::Misses)) forgive_misses(turn, execution);
  if (turn.agent.behaviors->skill_reads != 0) note_promised_spending(turn);
  hear_answers(turn);
  drop_unwritten_parts(turn, execution);
  notes.erase_if([&](Note note) {
    if (!is_answered(turn, execution, note)) return false;
    // News of a write to the World in this very tick only comes with the next.
    const bool awaits_news =
        note.body()[Note::kFate] == Note::kOpen && turn.program.variables[note.body()[Note::kVariable]].info.shared;
    if (awaits_news) note.set_until(std::min(note.until(), turn.now() + 1));
    return !awaits_news;
  });
}

bool has_moved_bodies(Turn& turn, const PlanExecution& execution) {
  if (!turn.agent.notes.has(Note::Is::Promise)) return false;
  for (const Note note : turn.agent.notes) {
    if (is_promise_of(execution, note) && is_about_body(turn, note) && !is_unwritten(turn, note)) return true;
  }
  return false;
}

void count_bodies_as_moved(Turn& turn, const PlanExecution& execution) {
  if (!turn.agent.notes.has(Note::Is::Promise) || turn.domain.schema->body_type == 0) return;
  turn.agent.notes.erase_if([&](Note note) { return is_promise_of(execution, note) && is_about_body(turn, note); });
}

void withdraw_promises(Turn& turn, const PlanExecution& execution) {
  if (!turn.agent.notes.has(Note::Is::Promise)) return;
  hear_answers(turn);
  turn.agent.notes.erase_if([&](Note note) {
    return is_promise_of(execution, note) && note.body()[Note::kPromiser] == execution[frames::kCursor];
  });
}

std::uint32_t give_up_on_promises(Turn& turn, const PlanExecution& execution) {
  Note latest;
  for (const Note note : turn.agent.notes) {
    if (is_promise_of(execution, note) && is_owed(turn, note) &&
        (!latest || note.body()[Note::kPromiser] > latest.body()[Note::kPromiser]))
      latest = note;
  }
  DANDORI_ASSERT(latest);
  for (const Note note : turn.agent.notes) {
    if (is_same_promise(turn, latest, note)) note.body()[Note::kFate] = Note::kUnmet;
  }
  const std::uint32_t promiser = latest.body()[Note::kPromiser];
  turn.agent.notes.erase_if(
      [&](Note note) { return is_promise_of(execution, note) && note.body()[Note::kFate] != Note::kUnmet; });
  return promiser;
}

PromiseView unmet_promise(Turn& turn, const PlanExecution& execution) {
  for (const Note note : turn.agent.notes) {
    if (!is_promise_of(execution, note) || note.body()[Note::kFate] != Note::kUnmet) continue;
    const Variable& variable = variable_of(turn, note).first_part();
    Words value = {};
    for (const Variable& part : variable.parts())
      value[&part - &variable] = turn.read(part, load_pair(note.body() + Note::kCell));
    for (const Note other : turn.agent.notes) {
      if (is_same_promise(turn, note, other)) value[&variable_of(turn, other) - &variable] = other.body()[Note::kAfter];
    }
    Word indices[limits::kTableIndices];
    TypeId types[limits::kTableIndices];
    indices_of(variable, load_pair(note.body() + Note::kCell), indices);
    std::ranges::transform(variable.axes, types, &Axis::type);
    return {variable.info.name, turn.values_of({types, variable.axes.size()}, indices),
            variable.later_parts != 0 ? vector_at(value.data()) : turn.values_of({&variable.type, 1}, value.data())[0]};
  }
  return {};
}

}  // namespace dandori::detail
