#include "behavior/take_turn.hpp"

#include "behavior/choice_stands.hpp"
#include "behavior/glance.hpp"
#include "behavior/goals.hpp"
#include "behavior/holds.hpp"
#include "behavior/mail.hpp"
#include "behavior/plan_search.hpp"
#include "behavior/promises.hpp"
#include "behavior/removal.hpp"
#include "behavior/skill_conditions.hpp"

namespace dandori::detail {

namespace {

constexpr std::uint64_t kWorkOfGlance = 3;
constexpr std::uint64_t kWorkOfTurn = 10;

// What has ended counts before anything that has changed since.
void take_in_ends(Turn& turn) {
  if (std::exchange(turn.agent.has_finished_action, false)) {
    turn.pass = Pass::Settle;
    run_goals(turn, false);
  }
  if (turn.agent.removals != turn.world.removals) forget_removed(turn);
}

// A change of modules leaves everything stale, and may have taken a place away.
void check_places(Turn& turn, DependencyMask stale) {
  if (stale == kAllDependencies && turn.agent.behaviors->has_holds) [[unlikely]]
    abort_unplaced(turn);
}

// If the agent's own writes have made a `while` false.
void sweep(Turn& turn) {
  if ((turn.agent.stale & turn.guarded) == 0) return;
  turn.pass = Pass::Sweep;
  run_goals(turn, false);
}

void stand_by(Turn& turn) {
  AgentState& agent = turn.agent;
  take_in_ends(turn);
  check_places(turn, agent.stale);
  if (!agent.is_stopped) {
    turn.pass = Pass::WindDown;
    run_goals(turn, false);
  }
  sweep(turn);
  if (agent.notes.has(Note::Is::Place)) release_ended(turn);
  set_wake_conditions(agent, false);
  // Its `while`s have been tested, although what they read still counts as changed.
  agent.wake();
}

void think_and_act(Turn& turn) {
  AgentState& agent = turn.agent;
  turn.charge(kWorkOfTurn);
  if (!agent.notes.empty()) {
    if (agent.notes.has(Note::Is::Promise)) hear_answers(turn);
    if (const Note look = agent.notes.find(Note::Is::SecondLook, 0); look && look.until() <= turn.now())
      agent.notice(kAllDependencies);
    agent.must_choose |= agent.notes.erase_if([&](Note note) { return note.until() <= turn.now(); });
    if (agent.notes.has(Note::Is::Spent)) forget_regained(turn);
  }
  take_in_ends(turn);
  if (agent.notes.has(Note::Is::Mail, Note::Is::Lost)) [[unlikely]]
    read_mail(turn);
  turn.stale = std::exchange(agent.stale, 0);
  check_places(turn, turn.stale);
  if (!agent.is_stopped) {
    turn.pass = Pass::Full;
    run_goals(turn, std::exchange(agent.must_choose, false) ||
                        ((turn.stale & agent.behaviors->score_reads) != 0 && !choice_stands(turn, turn.stale, false)));
  }
  sweep(turn);
  if (turn.crowd.pending_search.agent == &agent && !turn.has_searched) [[unlikely]] {
    // Others wait behind it, so it is kept only if the turn has not come as far as its goal.
    if (agent.notes.has(Note::Is::Tally)) {
      turn.wants_hard_search = true;
    } else {
      put_pending_search_off(turn.crowd);
    }
  }
  if (agent.notes.has(Note::Is::Place, Note::Is::Asking, Note::Is::Cue)) [[unlikely]] {
    if (agent.notes.has(Note::Is::Place, Note::Is::Asking)) release_unused(turn);
    if (agent.notes.has(Note::Is::Cue)) time_cues(turn);
  }
  set_wake_conditions(agent, turn.wakes_again || agent.requests != 0);
  if ((agent.stale & agent.watched) != 0) agent.alert();
}

bool gets_by_with_glance(Turn& turn) {
  const AgentState& agent = turn.agent;
  if (agent.turn_at <= turn.now() || turn.service != Service::Turn || turn.was_polled || turn.is_interrupted())
    return false;
  turn.charge(kWorkOfGlance);
  return glance(turn);
}

}  // namespace

bool take_turn(Turn& turn) {
  AgentState& agent = turn.agent;
  turn.begin_zone([] { return Zone(); });
  turn.prepare();
  if (!turn.stands_by())
    agent.heeds_at = agent.pace.is_distant(turn.crowd.options) ? agent.next_heeding(turn.now()) : 0;
  const bool needs_turn = !gets_by_with_glance(turn);
  if (turn.stands_by()) {
    stand_by(turn);
  } else if (needs_turn) {
    think_and_act(turn);
  }
  turn.end_zone();
  turn.crowd.report_questions(agent);
  return needs_turn || turn.was_polled;
}

void halt_agent(Turn& turn, bool cleans_up) {
  turn.cleans_up = cleans_up;
  for_each_slot(turn.agent, [&](const GoalSlot& slot) { abort_goal(turn, slot); });
  if (cleans_up && turn.agent.notes.has(Note::Is::Place, Note::Is::Asking)) release_unused(turn);
  turn.agent.notes.erase_if([](Note note) { return note.is() == Note::Is::Tally; });
  turn.agent.must_choose = true;
  set_wake_conditions(turn.agent, true);
}

}  // namespace dandori::detail
