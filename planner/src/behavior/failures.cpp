#include "behavior/failures.hpp"

namespace dandori::detail {
namespace {

// Of one group. A step whose arguments are numbers can fail in ever new ways.
constexpr std::size_t kMostRecords = 256;
// After so many retry delays in which it was free to fail and did not, it is no longer failing fast.
constexpr double kDelaysToCalmDown = 16;

double seconds_out(const Turn& turn, Note record) {
  return static_cast<double>(turn.crowd.options.retry_delay) * (1U << record.body()[Note::kDoublings]);
}

bool is_in_group(Note note, Note::Is kind, std::uint32_t group) {
  return note.is() == kind && note.body()[Note::kGroup] == group;
}

void make_room(Notes& notes, Note::Is kind, std::uint32_t group) {
  Note oldest;
  std::size_t count = 0;
  for (const Note note : notes) {
    if (is_in_group(note, kind, group) && (count++ == 0 || failed_at(note) < failed_at(oldest))) oldest = note;
  }
  if (count >= kMostRecords) notes.erase(oldest);
}

Note note_failure(Turn& turn, Note::Is kind, std::uint32_t key, std::span<const Word> arguments, std::uint32_t group) {
  Notes& notes = turn.agent.notes;
  Note record = turn.note_about(kind, key, arguments.data());
  if (!record) {
    make_room(notes, kind, group);
    record = turn.add_note(kind, key, kForever, arguments);
  }
  Word* body = record.body();
  // A first miss costs nothing, so the second is like a first failure.
  const bool was_out = body[Note::kStreak] >= (kind == Note::Is::Misses ? 2 : 1);
  const double calm = seconds_out(turn, record) + kDelaysToCalmDown * turn.crowd.options.retry_delay;
  const bool doubles = was_out && turn.now() < time_after(failed_at(record), calm);
  body[Note::kDoublings] = doubles ? std::min(body[Note::kDoublings] + 1, Note::kMostDoublings) : 0;
  body[Note::kStreak] = std::min(body[Note::kStreak] + 1, Word{2});
  body[Note::kGroup] = group;
  store_pair(body + Note::kFailedAt, turn.now());
  for (const Note note : notes) {
    if (is_in_group(note, kind, group))
      store_pair(note.body() + Note::kForgetAt, turn.after(2 * seconds_out(turn, note)));
  }
  return record;
}

// The outermost method above that record that has a `pick`, or null.
const Word* picker_of(const Program& program, std::span<const Word> log, std::uint32_t step) {
  for (std::uint32_t record = 0; record < step;) {
    if (const std::uint32_t next = task_after(program, log, record); next <= step) {
      record = next;
      continue;
    }
    const Alternative& above = program.alternatives[log[record]];
    if (!above.method->picks.empty()) return &log[record];
    record = record_after(program, log, record);
  }
  return nullptr;
}

}  // namespace

void note_step_failure(Turn& turn, const PlanExecution& execution, std::uint32_t record, Note::Is kind) {
  const std::span<const Word> log = execution.plan().log;
  const Word alternative = log[record];
  const Word* picker = picker_of(turn.program, log, record);
  const Word picking_task = picker == nullptr ? kNoIndex : turn.program.alternatives[*picker].task;
  const Word picks = picker == nullptr ? 0 : hash_picks(turn.program, picker);
  // The Log is a note too, and moves with the others.
  const auto arguments =
      turn.arena.copy(log.subspan(record + 1, turn.program.alternatives[alternative].bindings.size()));
  const Note noted = note_failure(turn, kind, alternative, arguments, execution.task());
  noted.body()[Note::kPicker] = picking_task;
  noted.body()[Note::kPicks] = picks;
  const Time until = turn.after(seconds_out(turn, noted));
  if (kind == Note::Is::StepFailures) turn.add_note(Note::Is::Excluded, alternative, until, arguments);
}

Time end_attempt(Turn& turn, const Attempt& attempt, Outcome outcome, double cooldown) {
  const Time rested = turn.after(cooldown);
  if (outcome != Outcome::Failure) {
    forgive(turn, attempt.kind, attempt.key, attempt.arguments.data());
    return rested;
  }
  const bool has_failed = turn.lack.follows_failure || !turn.lies_in(turn.lack.key, attempt.body);
  const double seconds =
      has_failed ? seconds_out(turn, note_failure(turn, attempt.kind, attempt.key, attempt.arguments, attempt.key))
                 : turn.crowd.options.retry_delay;
  // Its dead end says when to try again. A `plan` further in has none that counts, since starting over would repeat all
  // that comes before it.
  if (lacks_plan(turn, attempt.body)) return attempt.has_acted ? rested : turn.now();
  return std::max(rested, turn.after(seconds));
}

void forget_old_failures(Turn& turn, Note::Is kind, std::uint32_t group) {
  if (!turn.agent.notes.has(kind)) return;
  turn.agent.notes.erase_if([&](Note note) {
    return is_in_group(note, kind, group) && load_pair(note.body() + Note::kForgetAt) <= turn.now();
  });
}

void time_goal_failures(Turn& turn, std::uint32_t goal, bool is_running) {
  if (!is_running) forget_old_failures(turn, Note::Is::GoalFailures, goal);
  for (const Note note : turn.agent.notes) {
    if (is_in_group(note, Note::Is::GoalFailures, goal))
      note.set_until(is_running ? kForever : load_pair(note.body() + Note::kForgetAt));
  }
}

Word hash_picks(const Program& program, const Word* record) {
  const Alternative& method = program.alternatives[*record];
  std::uint64_t hash = 0;
  for (std::size_t i = program.tasks[method.task].parameters.size(); i < method.bindings.size(); ++i) {
    if (method.bindings[i] != kSourceIndexType) hash = scramble(hash + record[1 + i] + kGoldenRatio);
  }
  return static_cast<Word>(hash);
}

bool sits_out(const Turn& turn, Note record) {
  return turn.now() < time_after(failed_at(record), seconds_out(turn, record));
}

}  // namespace dandori::detail
