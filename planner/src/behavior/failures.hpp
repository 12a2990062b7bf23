// Giving up: what an agent remembers of steps, goal candidates and options that fail, and how long they sit out.
//
// A failure record is a note that outlasts the sitting out. It is only forgotten at a free choice, and each failure in
// its group keeps it for longer. Otherwise two targets that each take a while to fail would wipe out each other's
// record, and a third would never get its turn. A group is one goal, one option, or the steps of one planned task.
#pragma once

#include "behavior/turn.hpp"

namespace dandori::detail {

// For the step at that record of the running plan. `kind` is StepFailures, which also leaves it out, or Misses.
void note_step_failure(Turn& turn, const PlanExecution& execution, std::uint32_t record, Note::Is kind);

// A goal's candidate or an option, and its tree.
struct Attempt {
  Note::Is kind = Note::Is::GoalFailures;
  std::uint32_t key = 0;
  std::span<const Word> arguments;
  NodeInstance body;
  bool has_acted = false;  // a plan of its has taken a step
};
// For one that has ended so: until when it sits out, with its own cooldown.
Time end_attempt(Turn& turn, const Attempt& attempt, Outcome outcome, double cooldown);
// True if it has failed because the `plan` that it begins with has none.
inline bool lacks_plan(const Turn& turn, const NodeInstance& body) {
  return turn.lack.node != nullptr && turn.lack.node == body.node->first_plan && turn.lies_in(turn.lack.key, body);
}

// It has succeeded.
inline void forgive(Turn& turn, Note::Is kind, std::uint32_t key, const Word* arguments) {
  if (const Note record = turn.note_about(kind, key, arguments)) turn.agent.notes.erase(record);
}
// At a free choice in that group.
void forget_old_failures(Turn& turn, Note::Is kind, std::uint32_t group);

// While a goal does not run, its choice is free all the time. So its records then lapse by the clock, which wakes the
// agent.
void time_goal_failures(Turn& turn, std::uint32_t goal, bool is_running);

// Of the method at that record of a Log.
Word hash_picks(const Program& program, const Word* record);
inline bool has_failed_twice(Note record) { return record.body()[Note::kStreak] >= 2; }
inline Time failed_at(Note record) { return load_pair(record.body() + Note::kFailedAt); }
// Until its time is over.
bool sits_out(const Turn& turn, Note record);

}  // namespace dandori::detail
