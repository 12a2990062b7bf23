#include "behavior/take_turn.hpp"

#include "behavior/goals.hpp"
#include "behavior/holds.hpp"
#include "behavior/mail.hpp"
#include "behavior/promises.hpp"
#include "behavior/removal.hpp"
#include "behavior/skill_conditions.hpp"

namespace dandori::detail {

void take_turn(Turn& turn) {
  AgentState& agent = turn.agent;
  turn.prepare();
  if (!agent.notes.empty()) {
    if (agent.notes.has(Note::Is::Promise)) hear_answers(turn);
    agent.must_choose |= agent.notes.erase_if([&](Note note) { return note.until() <= turn.now(); });
    if (agent.notes.has(Note::Is::Spent)) forget_regained(turn);
  }
  // What has ended counts before anything that has changed since.
  if (std::exchange(agent.has_finished_action, false)) {
    turn.pass = Pass::Settle;
    run_goals(turn, false);
  }
  if (agent.removals != turn.world.removals) forget_removed(turn);
  if (agent.notes.has(Note::Is::Mail, Note::Is::Lost)) [[unlikely]]
    read_mail(turn);
  turn.stale = std::exchange(agent.stale, 0);
  // That is what a change of modules leaves.
  if (turn.stale == kAllDependencies && agent.behaviors->has_holds) [[unlikely]]
    abort_unplaced(turn);
  if (!agent.is_stopped) {
    turn.pass = Pass::Full;
    run_goals(turn, std::exchange(agent.must_choose, false) || (turn.stale & agent.behaviors->score_reads) != 0);
  }
  if ((agent.stale & turn.guarded) != 0) {
    turn.pass = Pass::Sweep;
    run_goals(turn, false);
  }
  // Others wait behind it.
  if (turn.crowd.pending_search.agent == &agent && !turn.has_searched) turn.crowd.drop_pending_search();
  if (agent.notes.has(Note::Is::Place, Note::Is::Asking, Note::Is::Cue)) [[unlikely]] {
    if (agent.notes.has(Note::Is::Place, Note::Is::Asking)) release_unused(turn);
    if (agent.notes.has(Note::Is::Cue)) time_cues(turn);
  }
  set_wake_conditions(agent, turn.wakes_again || agent.requests != 0);
}

void halt_agent(Turn& turn, bool cleans_up) {
  turn.cleans_up = cleans_up;
  for_each_slot(turn.agent, [&](const GoalSlot& slot) { abort_goal(turn, slot); });
  if (cleans_up && turn.agent.notes.has(Note::Is::Place, Note::Is::Asking)) release_unused(turn);
  turn.agent.must_choose = true;
  set_wake_conditions(turn.agent, true);
}

}  // namespace dandori::detail
