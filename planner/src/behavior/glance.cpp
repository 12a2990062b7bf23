#include "behavior/glance.hpp"

#include "behavior/actions.hpp"
#include "behavior/choice_stands.hpp"
#include "behavior/promises.hpp"
#include "behavior/recheck.hpp"
#include "behavior/replan.hpp"
#include "behavior/trees.hpp"

namespace dandori::detail {
namespace {

constexpr std::uint64_t kWorkOfRound = 3;

// For what has happened during the glance, such as a callback's doing.
bool needs_turn(const Turn& turn) {
  const AgentState& agent = turn.agent;
  return agent.turn_at <= turn.now() || (agent.stale & agent.turn_reads) != 0 || turn.is_interrupted();
}

// The lowest from that one on, or kNoIndex. A callback may move the notes, so a glance goes by keys.
std::uint32_t next_plan(const Notes& notes, std::uint32_t from) {
  std::uint32_t key = kNoIndex;
  for (const Note note : notes) {
    if (note.is() == Note::Is::Plan && note.key() >= from) key = std::min(key, note.key());
  }
  return key;
}

// False if another plan has taken over, or the search has to wait.
bool finds_nothing_better(Turn& turn, PlanExecution& execution) {
  // A rival may have to ask for what it holds.
  if (turn.agent.behaviors->has_holds) return false;
  improve(turn, execution);
  if (execution.visit.adoptions != 0) turn.adopted_in_glance = execution.key();
  return execution.visit.adoptions == 0 && !execution.is(PlanExecution::kQueued | PlanExecution::kWantsBetter);
}

// Of one whose step is acting, outside any `uninterrupted`.
bool plan_stands(Turn& turn, Note plan) {
  AgentState& agent = turn.agent;
  if (agent.behaviors->shuffles) turn.goal = &goal_at(agent, plan.key());
  PlanWatch watch = PlanWatch::of(plan);
  PlanExecution execution(agent, {watch.node, agent.frames() + plan.key()});
  const bool is_due = turn.now() >= watch.think_at;
  const DependencyMask changed = load_pair(&execution[frames::kChanged]);
  if (changed != 0 && (is_due || (changed & watch.urgent) != 0)) take_changes(turn, execution);
  if (execution.needs_plan()) return false;
  if (watch.think_at == kForever) return true;
  if (execution.standing() == Standing::Unchecked && !still_works(turn, execution)) return false;
  execution.set_standing(Standing::Sound);
  const bool wants_better = execution.is(PlanExecution::kWantsBetter);
  const Time next_thought = load_pair(&execution[frames::kNextThought]);
  if (!wants_better || turn.now() < next_thought) {
    if (wants_better || changed != 0) agent.stir_by(std::max(next_thought, turn.now() + 1));
    return true;
  }
  if (!finds_nothing_better(turn, execution)) return false;
  watch.think_at = thinking_time(execution);
  watch.keep_in(agent.notes.find(Note::Is::Plan, execution.key()));
  return true;
}

// For the goals from `next` on whose frames begin before that offset. False if what one has written needs a turn.
bool run_services(Turn& turn, const Goal*& next, std::uint32_t before) {
  AgentState& agent = turn.agent;
  const Behaviors& behaviors = *agent.behaviors;
  for (; next != std::to_address(behaviors.goals.end()) && next->first_word < before; ++next) {
    const GoalSlot slot(agent, *next, 0);
    if (!next->is_service || slot.state() != GoalSlot::kRunning) continue;
    if (turn.now() >= next_round_of(slot)) {
      // Goals tick in written order.
      if (agent.polled_count != 0 && agent.polled[0] < next->first_word && !turn.was_polled) {
        if (needs_turn(turn)) return false;
        turn.was_polled = true;
        poll_sleeper(turn.crowd, turn.call, agent);
        turn.forget_answers();
        if (agent.has_finished_action || needs_turn(turn)) return false;
      }
      turn.goal = next;
      turn.begin_zone([&] { return tree_zone(*next); });
      turn.charge(kWorkOfRound);
      tick_node(turn, slot.body());
      turn.end_zone();
      if ((agent.stale & (agent.turn_reads | behaviors.skill_reads | behaviors.holder_dependencies)) != 0) return false;
    }
    agent.stir_by(next_round_of(slot));
  }
  return true;
}

}  // namespace

bool glance(Turn& turn) {
  AgentState& agent = turn.agent;
  const Behaviors& behaviors = *agent.behaviors;
  if (agent.notes.has(Note::Is::Promise)) hear_answers(turn);
  if ((agent.stale & agent.turn_reads) != 0 || agent.turn_reads == kAllDependencies) return false;
  if ((agent.stale & behaviors.score_reads) != 0 && !choice_stands(turn, agent.stale, true)) {
    agent.must_choose = true;
    return false;
  }
  agent.stale = 0;
  // What changes from here on wakes it again.
  agent.wake_at = agent.turn_at;
  const Goal* service = behaviors.goals.data();
  for (std::uint32_t key = next_plan(agent.notes, 0);; key = next_plan(agent.notes, key + 1)) {
    if (behaviors.has_services && !run_services(turn, service, key)) return false;
    if (needs_turn(turn)) return false;
    if (key == kNoIndex) break;
    if (!plan_stands(turn, agent.notes.find(Note::Is::Plan, key))) return false;
  }
  agent.assume_news_of_self();
  return true;
}

}  // namespace dandori::detail
