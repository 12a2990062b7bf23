#include "behavior/glance.hpp"

#include "behavior/ballot.hpp"
#include "behavior/promises.hpp"
#include "behavior/recheck.hpp"
#include "behavior/replan.hpp"

namespace dandori::detail {
namespace {

// Of one whose step is acting, outside any `uninterrupted`.
bool plan_stands(Turn& turn, const PlanExecution& execution, bool is_pinned) {
  take_changes(turn, execution);
  if (execution.needs_plan()) return false;
  if (is_pinned) return true;
  const Time next_thought =
      execution.is(PlanExecution::kWantsBetter) ? load_pair(&execution[frames::kNextThought]) : kForever;
  if (turn.now() >= next_thought) return false;
  if (execution.standing() == Standing::Unchecked && !still_works(turn, execution)) return false;
  execution.set_standing(Standing::Sound);
  turn.agent.turn_at = std::min(turn.agent.turn_at, next_thought);
  return true;
}

}  // namespace

bool glance(Turn& turn) {
  AgentState& agent = turn.agent;
  if (agent.notes.has(Note::Is::Promise)) hear_answers(turn);
  if ((agent.stale & agent.turn_reads) != 0 || agent.turn_reads == kAllDependencies) return false;
  if ((agent.stale & agent.behaviors->score_reads) != 0 && !choice_stands(turn, agent.stale)) {
    agent.must_choose = true;
    return false;
  }
  agent.stale = 0;
  // The host may change something while it answers a question, and then the agent has another glance.
  agent.wake_at = agent.turn_at;
  for (const Note note : agent.notes) {
    if (note.is() != Note::Is::Plan) continue;
    const PlanWatch watch = PlanWatch::of(note);
    const PlanExecution execution(agent, {watch.node, agent.frames() + note.key()});
    const Note end = agent.notes.end();
    if (!plan_stands(turn, execution, watch.think_at == kForever) || agent.notes.end() != end) return false;
  }
  agent.wake_at = std::min(agent.wake_at, agent.turn_at);
  return agent.turn_at > turn.now() && !turn.is_interrupted();
}

}  // namespace dandori::detail
