#include "behavior/left_out.hpp"

#include "behavior/failures.hpp"
#include "support/sort.hpp"

namespace dandori::detail {
namespace {

bool has_step_records(const Notes& notes) { return notes.has(Note::Is::StepFailures) || notes.has(Note::Is::Misses); }

bool is_suspect(const Turn& turn, const PlanExecution& execution, Note note) {
  if (note.is() != Note::Is::StepFailures && note.is() != Note::Is::Misses) return false;
  if (!has_failed_twice(note) || note.body()[Note::kGroup] != execution.task()) return false;
  if (note.is() == Note::Is::Misses) return sits_out(turn, note);
  const bool has_siblings = note.body()[Note::kPicker] != kNoIndex || !note.arguments().empty();
  return has_siblings && !sits_out(turn, note);
}

// In the order in which they are let back in.
std::span<const Note> suspects_of(Turn& turn, const PlanExecution& execution) {
  if (!has_step_records(turn.agent.notes)) return {};
  List<Note> suspects(turn.arena);
  for (const Note note : turn.agent.notes) {
    if (is_suspect(turn, execution, note)) suspects.push(note);
  }
  sort_by(suspects.span(), [](Note note) { return std::pair(note.is() == Note::Is::Misses, failed_at(note)); });
  return suspects.span();
}

template <class Test>
bool any_record(const Program& program, std::span<const Word> log, Test&& test) {
  for (std::uint32_t record = 0; record < log.size(); record = record_after(program, log, record)) {
    if (test(&log[record])) return true;
  }
  return false;
}

// True if the plan does the same kind of thing as the one in which that step failed, to something else.
bool is_sibling(const Program& program, std::span<const Word> log, Note failure) {
  const std::uint32_t picker = failure.body()[Note::kPicker];
  return any_record(program, log, [&](const Word* record) {
    if (picker == kNoIndex) return *record == failure.key();
    const Alternative& alternative = program.alternatives[*record];
    return alternative.task == picker && alternative.method != nullptr && !alternative.method->picks.empty() &&
           hash_picks(program, record) != failure.body()[Note::kPicks];
  });
}

// A better plan does not go back to what has failed, if the running one is at the same work with other arguments.
bool may_not_displace(const Turn& turn, const PlanExecution& execution, Note note) {
  const bool has_failed = note.is() == Note::Is::StepFailures;
  if (!has_failed && !is_suspect(turn, execution, note)) return false;
  const std::span<const Word> log = execution.plan().log;
  const auto is_it = [&](const Word* record) {
    return *record == note.key() &&
           turn.are_alike(turn.program.alternatives[*record].bindings, note.arguments().data(), record + 1);
  };
  return !any_record(turn.program, log, is_it) && (!has_failed || is_sibling(turn.program, log, note));
}

}  // namespace

std::span<const Word> steps_left_out(Turn& turn, const PlanExecution& execution) {
  const Notes& notes = turn.agent.notes;
  if (!notes.has(Note::Is::Excluded) && !has_step_records(notes)) return {};
  List<Word> steps(turn.arena);
  const auto leave_out = [&](Note note) {
    steps.push(note.key());
    steps.append(note.arguments());
  };
  for (const Note note : notes) {
    if (note.is() == Note::Is::Excluded || (!execution.needs_plan() && may_not_displace(turn, execution, note)))
      leave_out(note);
  }
  if (execution.needs_plan()) {
    const std::span<const Note> suspects = suspects_of(turn, execution);
    for (std::size_t i = execution[frames::kLeniency]; i < suspects.size(); ++i) leave_out(suspects[i]);
  }
  return steps.span();
}

bool may_pass_suspects_over(Turn& turn, const PlanExecution& execution, std::span<const Word> log) {
  const std::span<const Note> suspects = suspects_of(turn, execution);
  const std::size_t let_in = execution[frames::kLeniency];
  if (let_in >= suspects.size() || suspects[let_in].is() == Note::Is::Misses) return true;
  return std::ranges::any_of(
      suspects, [&](Note note) { return note.is() == Note::Is::StepFailures && is_sibling(turn.program, log, note); });
}

// It doubles, so that many suspects take few searches.
bool raise_leniency(Turn& turn, const PlanExecution& execution) {
  const std::span<const Note> suspects = suspects_of(turn, execution);
  Word& leniency = execution[frames::kLeniency];
  if (leniency >= suspects.size()) return false;
  const auto failed = static_cast<Word>(std::ranges::count(suspects, Note::Is::StepFailures, &Note::is));
  const Word doubled = std::max(2 * leniency, Word{1});
  leniency = leniency < failed ? std::min(doubled, failed) : doubled;
  return true;
}

}  // namespace dandori::detail
