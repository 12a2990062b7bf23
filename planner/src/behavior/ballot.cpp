#include "behavior/ballot.hpp"

#include <cfloat>
#include <cmath>

#include "behavior/candidates.hpp"
#include "behavior/failures.hpp"
#include "behavior/holds.hpp"
#include "behavior/loop_items.hpp"
#include "behavior/narrow.hpp"
#include "behavior/plan_ahead.hpp"
#include "behavior/tally.hpp"
#include "behavior/trees.hpp"

namespace dandori::detail {
namespace {

// The best of the events that wait, or with `restart` the newest, which comes before the one that runs.
void nominate_event(Turn& turn, Ballot& ballot, std::uint32_t index) {
  const Goal& goal = turn.agent.behaviors->goals[index];
  Word* locals = turn.arena.uninitialized<Word>(goal.routine.local_count + goal.routine.kept.size());
  Word* best = locals + goal.routine.local_count;
  double highest = 0;
  for (Candidates all(turn, index); all.next(locals);) {
    turn.charge(kWorkOfScore);
    const double utility = turn.number(goal.score, locals);
    if (utility <= (goal.restarts ? 0 : highest) || is_resting(turn, index, locals)) continue;
    highest = utility;
    std::copy_n(locals, goal.routine.kept.size(), best);
  }
  if (highest == 0) return;
  Candidate candidate = {.goal = &goal, .arguments = best, .utility = highest, .rank = highest, .is_new = true};
  const Candidate* running = std::ranges::find(ballot.candidates, &goal, &Candidate::goal);
  if (running != ballot.candidates.end() && goal.restarts) {
    candidate.rank = std::max(highest, std::nextafter(running->rank, DBL_MAX));
  } else if (running != ballot.candidates.end() && is_narrow(highest, running->rank)) {
    return;
  }
  add_candidate(ballot, candidate);
}

// False if it cannot begin, or is known to have no plan.
bool nominate_forced(Turn& turn, Ballot& ballot, const Goal& goal, Note forced) {
  Word* locals = present_locals(turn, goal, forced.arguments().data());
  if (!may_begin(turn, goal, locals) || leads_to_dead_end(turn, *goal.routine.body, locals)) return false;
  add_candidate(ballot,
                {.goal = &goal, .arguments = locals, .utility = score_of(turn, goal, locals), .is_forced = true});
  return true;
}

// A goal's candidates all conflict, so only the one that runs and the best of the others can matter. False if it has
// more candidates than the budget has room for.
bool nominate(Turn& turn, Ballot& ballot, std::uint32_t index) {
  AgentState& agent = turn.agent;
  const Goal& goal = agent.behaviors->goals[index];
  turn.goal = &goal;
  const GoalSlot running = slot_in(agent, goal, GoalSlot::kRunning);
  bool has_defender = false;
  if (running.goal == nullptr) {
    if (agent.notes.has(Note::Is::GoalFailures)) time_goal_failures(turn, index, false);
  } else if (!running.is(Marks::kStranded)) {
    // Its skill has not lapsed, so if the `when` is false, it has been spent. A goal that has an end may go on to it.
    Word* locals = goal.is_plain ? running.locals() : present_locals(turn, goal, running.locals());
    const double utility =
        goal.routine.body->is_endless ? score_of(turn, goal, locals) : turn.number(goal.score, locals);
    const bool is_forced = static_cast<bool>(agent.notes.find(Note::Is::Forced, index, running.locals()));
    has_defender = utility > 0 || is_forced;
    if (has_defender) {
      const double rank = utility + turn.number(goal.commit, locals);
      add_candidate(ballot, {&goal, running.locals(), utility, rank, true, is_forced});
    }
    if (is_forced || (goal.parameters.empty() && !goal.is_event())) return true;
  }
  if ((ballot.marks[index] & Ballot::kStarted) != 0) {
    // It may start again in the next tick.
    agent.must_choose |= running.goal == nullptr;
    turn.wakes_again |= running.goal == nullptr;
    return true;
  }
  if (turn.value(goal.when, turn.spare_locals) == 0) {
    agent.frames()[goal.possible_word] = 0;
    return true;
  }
  const Note forced = agent.notes.find(Note::Is::Forced, index);
  if (forced && nominate_forced(turn, ballot, goal, forced)) return true;
  if (goal.is_event()) {
    nominate_event(turn, ballot, index);
    return true;
  }
  return nominate_best(turn, ballot, index, running, has_defender);
}

// False if it has to go on in a later turn.
bool nominate_all(Turn& turn, Ballot& ballot) {
  AgentState& agent = turn.agent;

  if (agent.notes.has(Note::Is::Tally)) outdate_tallies(turn);
  ballot.candidates.clear();
  for (std::uint32_t index = 0; index < ballot.marks.size(); ++index) {
    turn.begin_zone([&] { return zone_of(agent.behaviors->goals[index]); });
    const bool is_over = nominate(turn, ballot, index);
    turn.end_zone();
    if (!is_over) return false;
  }
  return true;
}

// For one that would displace those of `below` that run and conflict with it. True if there are any.
bool measure_lead(AgentState& agent, Candidate& candidate, std::span<const Candidate> below) {
  bool displaces = false;
  for (const Candidate& other : below) {
    if (!other.runs || !conflict(*candidate.goal, *other.goal)) continue;
    displaces = true;
    if (candidate.is_new || !is_narrow(candidate.rank, other.rank)) continue;
    candidate.wins_narrowly = true;
    if (slot_in(agent, *other.goal, GoalSlot::kRunning).is(Marks::kWonNarrowly)) candidate.is = Candidate::Is::HeldOff;
  }
  return displaces;
}

// For a goal that has planned ahead. False if a let has changed, but for a float, which is never the same twice.
bool renew_lets(const GoalSlot& slot, const Candidate& candidate) {
  const std::span<const TypeId> types = slot.goal->routine.kept;
  for (std::size_t i = slot.goal->parameters.size(); i < types.size(); ++i) {
    if (jitters(types[i])) slot.locals()[i] = candidate.arguments[i];
    if (slot.locals()[i] != candidate.arguments[i]) return false;
  }
  return true;
}

Found plan_for(Turn& turn, Ballot& ballot, const Candidate& candidate) {
  if (ballot.failed_plans >= Ballot::kMostFailedPlans) {
    turn.put_off();
    return Found::Later;
  }
  const GoalSlot slot = slot_for(turn, candidate);
  slot.set_state(GoalSlot::kPlanning);
  const Found found = plan_ahead(turn, slot.body());
  if (found == Found::Nothing) {
    slot.set_state(GoalSlot::kIdle);
    ++ballot.failed_plans;
  }
  return found;
}

bool has_items(AgentState& agent, const NodeInstance& body) {
  bool has_any = false;
  for_each_running(agent, body, [&](const NodeInstance& inner) {
    has_any |= inner.node->op == module::Op::Find && !is_asking(inner);
  });
  return has_any;
}

// Having no items is no failure, so the candidate is looked at again as often as anything else that reads space.
Found find_for(Turn& turn, Ballot& ballot, Candidate& candidate) {
  if (ballot.failed_plans >= Ballot::kMostFailedPlans || !turn.may_start()) {
    turn.put_off();
    return Found::Later;
  }
  const GoalSlot slot = slot_for(turn, candidate);
  slot.set_state(GoalSlot::kPlanning);
  stop_planning_ahead(turn, slot.body());
  candidate.has_old_items = slot.body().runs() && has_items(turn.agent, slot.body());
  turn.plans_ahead = true;
  const Outcome outcome = tick_node(turn, slot.body());
  turn.plans_ahead = false;
  if (outcome == Outcome::Success) return Found::Plan;
  if (outcome == Outcome::Running) return has_items(turn.agent, slot.body()) ? Found::Plan : Found::Later;
  slot.set_state(GoalSlot::kIdle);
  ++ballot.failed_plans;
  const auto index = static_cast<std::uint32_t>(slot.goal - turn.agent.behaviors->goals.data());
  // Even without a think interval, it makes way for the rest of this tick.
  turn.add_note(Note::Is::Rest, index, std::max(turn.after(turn.think_interval()), turn.now() + 1), slot.identity());
  return Found::Nothing;
}

// True if the agent has all that it has to hold to start.
bool ask_for_holds(Turn& turn, const Candidate& candidate) {
  Wants wants(turn);
  wants.add(candidate.goal->holds, candidate.arguments);
  const GoalSlot planning = slot_in(turn.agent, *candidate.goal, GoalSlot::kPlanning);
  if (planning.goal != nullptr && planning.has(candidate.arguments)) wants.add_for_first_plan(planning.body());
  return wants.ask(candidate.has_equals);
}

void mark_rivalled(const Turn& turn, Ballot& ballot, const Goal& rival) {
  for (std::size_t i = 0; i < ballot.marks.size(); ++i)
    ballot.marks[i] |= conflict(rival, turn.agent.behaviors->goals[i]) ? Ballot::kHasRival : 0;
}

// False if a candidate turned out to have no plan, so that the choice has to be made again.
bool weigh_candidates(Turn& turn, Ballot& ballot) {
  using Is = Candidate::Is;
  const auto all = ballot.candidates.span();
  for (std::size_t i = 0; i < all.size(); ++i) {
    Candidate& candidate = all[i];
    const auto rules_out = [&](const Candidate& above) {
      return above.is_chosen() && (above.is != Is::Planning || !candidate.runs) &&
             conflict(*candidate.goal, *above.goal);
    };
    if (std::ranges::any_of(all.first(i), rules_out)) continue;
    candidate.is = Is::Taken;
    if (candidate.runs) continue;
    const bool displaces = measure_lead(turn.agent, candidate, all.subspan(i + 1));
    if (candidate.is == Is::HeldOff) continue;
    // What its plan holds is asked for with its own holds, and an event is not used up by a goal that has no plan.
    const Goal& goal = *candidate.goal;
    turn.goal = &goal;
    Found found = Found::Plan;
    if (goal.routine.body->first_plan != nullptr && (displaces || !goal.holds.empty() || goal.is_event()))
      found = plan_for(turn, ballot, candidate);
    if (goal.routine.body->begins_with_find && !candidate.is_forced) found = find_for(turn, ballot, candidate);
    if (found == Found::Nothing) return false;
    if (found == Found::Later) candidate.is = Is::Planning;
    for_each_slot(turn.agent, [&](const GoalSlot& slot) {
      if (candidate.is == Is::Taken && slot.state() == GoalSlot::kRunning && conflict(*candidate.goal, *slot.goal) &&
          is_pinned(turn.agent, slot.body()))
        candidate.is = Is::Waiting;
    });
    if (turn.agent.behaviors->has_holds && candidate.is == Is::Taken && !ask_for_holds(turn, candidate))
      candidate.is = Is::Planning;
    if (candidate.is == Is::Taken) continue;
    turn.agent.must_choose = true;
    turn.has_chosen_cue |= goal.is_event();
    if (turn.agent.behaviors->has_holds) mark_rivalled(turn, ballot, goal);
  }
  return true;
}

}  // namespace

bool conflict(const Goal& one, const Goal& other) {
  for (std::size_t i = 0; i < one.uses.size(); ++i) {
    if (((one.uses[i] & (other.uses[i] | other.blocks[i])) | (other.uses[i] & one.blocks[i])) != 0) return true;
  }
  return one.alone || other.alone;
}

Word candidate_bit(const Goal& goal, const Word* arguments) {
  Word number = 0;
  for (std::size_t i = 0; i < goal.parameters.size(); ++i)
    number =
        number * 7 + (goal.parameters[i] == kVectorXType || goal.parameters[i] == kVectorYzType ? 0 : arguments[i]);
  return Word{1} << number % 32;
}

void add_candidate(Ballot& ballot, Candidate candidate) {
  if (candidate.is_forced) candidate.rank = DBL_MAX;
  Candidate* place = ballot.candidates.extend(1);
  for (; place != ballot.candidates.begin(); --place) {
    if (place[-1].rank > candidate.rank || (place[-1].rank == candidate.rank && (place[-1].runs || !candidate.runs)))
      break;
    new (place) Candidate(place[-1]);
  }
  new (place) Candidate(candidate);
}

bool hold_ballot(Turn& turn, Ballot& ballot) {
  for (bool is_decided = false; !is_decided;) {
    if (!nominate_all(turn, ballot)) {
      ballot.candidates.clear();
      turn.agent.must_choose = turn.wants_turn = true;
      return false;
    }
    is_decided = weigh_candidates(turn, ballot);
    // While a candidate waits for its search there is a Ballot in each turn, which must not have to start over.
    if (turn.agent.notes.has(Note::Is::Tally) &&
        (!is_decided || std::ranges::count(ballot.candidates, Candidate::Is::Planning, &Candidate::is) == 0))
      drop_tallies(turn);
  }
  for (const Candidate& candidate : ballot.candidates) {
    if (candidate.is_new && !candidate.is_chosen()) note_as_possible(turn.agent, candidate);
  }
  return true;
}

GoalSlot slot_for(Turn& turn, const Candidate& candidate) {
  const Goal& goal = *candidate.goal;
  if (const GoalSlot planning = slot_in(turn.agent, goal, GoalSlot::kPlanning); planning.goal != nullptr) {
    if (planning.has(candidate.arguments) && (goal.lets.empty() || renew_lets(planning, candidate))) return planning;
    abort_node(turn, planning.body());
    planning.set_state(GoalSlot::kIdle);
  }
  const GoalSlot slot = slot_in(turn.agent, goal, GoalSlot::kIdle);
  DANDORI_ASSERT(slot.goal != nullptr);
  for (std::size_t i = 0; i < goal.routine.kept.size(); ++i) slot.locals()[i] = candidate.arguments[i];
  if (!goal.parameters.empty())
    to_values(*turn.domain.schema, turn.world.roster(), goal.parameters, slot.locals(), slot.values().data());
  return slot;
}

bool take_holds(Turn& turn, const Candidate& candidate) {
  Wants wants(turn);
  wants.add(candidate.goal->holds, candidate.arguments);
  return wants.take();
}

void note_as_possible(AgentState& agent, const Candidate& candidate) {
  agent.frames()[candidate.goal->possible_word] |= candidate_bit(*candidate.goal, candidate.arguments);
}

double score_of(Turn& turn, const Goal& goal, Word* locals) {
  return turn.value(goal.when, turn.spare_locals) != 0 ? turn.number(goal.score, locals) : 0;
}

bool is_resting(Turn& turn, std::uint32_t goal, Word* locals) {
  const Notes& notes = turn.agent.notes;
  return turn.note_about(Note::Is::Rest, goal, locals) ||
         (notes.has(Note::Is::DeadEnd) &&
          leads_to_dead_end(turn, *turn.agent.behaviors->goals[goal].routine.body, locals));
}

}  // namespace dandori::detail
