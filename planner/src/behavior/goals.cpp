#include "behavior/goals.hpp"

#include "behavior/ballot.hpp"
#include "behavior/failures.hpp"
#include "behavior/holds.hpp"
#include "behavior/mail.hpp"
#include "behavior/plan_ahead.hpp"
#include "behavior/removal.hpp"
#include "behavior/seeds.hpp"
#include "behavior/skill_conditions.hpp"
#include "behavior/trees.hpp"

namespace dandori::detail {
namespace {

// What one tick of a goal has come to.
enum class GoalTick : std::uint8_t {
  GoesOn,
  MakesWay,   // it has ended, or can now be displaced
  HadNoPlan,  // and so has done nothing at all
};

std::uint32_t index_of(const Turn& turn, const Goal& goal) {
  return static_cast<std::uint32_t>(&goal - turn.agent.behaviors->goals.data());
}

void rest(Turn& turn, const GoalSlot& slot, Time until) {
  if (until > turn.now()) turn.add_note(Note::Is::Rest, index_of(turn, *slot.goal), until, slot.identity());
}

void clean_up_goal(Turn& turn, const GoalSlot& slot) {
  scrub(turn, slot.goal->routine.kept, slot.locals());
  turn.run(slot.goal->cleanup, slot.locals(), kNoIndex);
}

void end_order(Turn& turn, const GoalSlot& slot) {
  Notes& notes = turn.agent.notes;
  if (const Note forced = notes.find(Note::Is::Forced, index_of(turn, *slot.goal), slot.locals())) notes.erase(forced);
}

// It was not displaced: its own score has fallen to 0, or its `while` is false.
void end_by_itself(Turn& turn, const GoalSlot& slot) {
  abort_goal(turn, slot);
  if (turn.agent.notes.has(Note::Is::Place)) release_ended(turn);
  rest(turn, slot, turn.after(turn.number(slot.goal->cooldown, slot.locals())));
}

GoalTick end_goal(Turn& turn, const GoalSlot& slot, Outcome outcome) {
  DANDORI_ASSERT(slot.state() == GoalSlot::kRunning && !slot.body().runs());
  const std::uint32_t index = index_of(turn, *slot.goal);
  const Attempt attempt = {Note::Is::GoalFailures, index, slot.identity(), slot.body(), slot.is(Marks::kHasActed)};
  slot.set_state(GoalSlot::kIdle);
  end_order(turn, slot);
  if (turn.is_heard()) turn.report(EventKind::GoalEnd, slot.goal->routine.name, slot.values(), outcome);
  if (outcome != Outcome::Success && !slot.goal->cleanup.empty()) clean_up_goal(turn, slot);
  if (turn.agent.notes.has(Note::Is::Place)) release_ended(turn);
  rest(turn, slot, end_attempt(turn, attempt, outcome, turn.number(slot.goal->cooldown, slot.locals())));
  const bool did_nothing = outcome == Outcome::Failure && !attempt.has_acted && lacks_plan(turn, attempt.body);
  if (turn.agent.behaviors->shuffles) renew_seed(turn.agent, *slot.goal);
  turn.lack = {};
  return did_nothing ? GoalTick::HadNoPlan : GoalTick::MakesWay;
}

// A goal whose skill has lapsed starts nothing more. True if it has ended for that, or for a removed object.
bool ends_stranded(Turn& turn, const GoalSlot& slot, bool tests_skill) {
  turn.goal = slot.goal;
  if (tests_skill && has_lapsed(turn, slot.goal->routine.skill)) slot.raise(Marks::kStranded);
  if (!slot.is(Marks::kStranded) || wind_down(turn, slot.body(), false)) return false;
  const Outcome outcome =
      is_pinned(turn.agent, slot.body()) ? tick_node(turn, slot.body(), Pass::WindDown) : Outcome::Running;
  if (outcome == Outcome::Running) {
    end_by_itself(turn, slot);
  } else {
    end_goal(turn, slot, outcome);
  }
  return true;
}

bool ends_by_while(Turn& turn, const GoalSlot& slot) {
  turn.guarded |= slot.goal->watched_reads;
  if (turn.pass == Pass::Settle || turn.value(slot.goal->watched, slot.locals()) != 0) return false;
  end_order(turn, slot);
  end_by_itself(turn, slot);
  return true;
}

// For one that has to make way once its `uninterrupted` has ended.
GoalTick drain_goal(Turn& turn, const GoalSlot& slot) {
  const bool is_stranded = slot.is(Marks::kStranded);
  slot.raise(Marks::kHasActed);
  const Outcome outcome = tick_node(turn, slot.body(), is_stranded ? Pass::WindDown : Pass::Drain);
  if (outcome != Outcome::Running) return end_goal(turn, slot, outcome);
  // What follows an action that has just ended is for the next pass.
  if (is_stranded && turn.pass == Pass::Settle) return GoalTick::GoesOn;
  const bool makes_way = is_stranded ? ends_stranded(turn, slot, false) : !is_pinned(turn.agent, slot.body());
  return makes_way ? GoalTick::MakesWay : GoalTick::GoesOn;
}

inline GoalTick tick_goal(Turn& turn, const GoalSlot& slot, bool drains) {
  turn.goal = slot.goal;
  if (!slot.goal->is_plain && ends_by_while(turn, slot)) return GoalTick::MakesWay;
  // Another goal may have made its skill's `when` false since they were chosen.
  if ((turn.agent.stale & turn.agent.behaviors->skill_reads) != 0 && turn.pass != Pass::Settle &&
      ends_stranded(turn, slot, true))
    return GoalTick::MakesWay;
  if (drains || slot.is(Marks::kStranded)) return drain_goal(turn, slot);
  const std::uint32_t steps_taken = turn.steps_taken;
  turn.begin_zone([&] { return tree_zone(*slot.goal); });
  const Outcome outcome = tick_node(turn, slot.body());
  turn.end_zone();
  if (turn.steps_taken != steps_taken) slot.raise(Marks::kHasActed);
  return outcome == Outcome::Running ? GoalTick::GoesOn : end_goal(turn, slot, outcome);
}

GoalTick start_goal(Turn& turn, const Candidate& candidate) {
  turn.goal = candidate.goal;
  const GoalSlot slot = slot_for(turn, candidate);
  if (candidate.has_old_items) abort_node(turn, slot.body());
  if (slot.state() == GoalSlot::kPlanning) stop_planning_ahead(turn, slot.body());
  slot.set_state(GoalSlot::kRunning);
  turn.has_rival = false;
  if (slot.goal->is_event() && !candidate.is_forced) {
    take_cue(turn, index_of(turn, *slot.goal), slot.locals());
    slot.raise(Marks::kHasCue);
  }
  if (turn.agent.notes.has(Note::Is::GoalFailures)) time_goal_failures(turn, index_of(turn, *slot.goal), true);
  if (candidate.wins_narrowly) slot.raise(Marks::kWonNarrowly);
  if (candidate.is_new) note_as_possible(turn.agent, candidate);
  if (turn.is_heard()) {
    turn.report({.kind = EventKind::GoalStart,
                 .name = candidate.goal->routine.name,
                 .arguments = slot.values(),
                 .utility = static_cast<float>(candidate.utility),
                 .forced = candidate.is_forced});
  }
  return tick_goal(turn, slot, false);
}

// Aborts a goal that the Ballot has not chosen, or has it drain.
void make_way(Turn& turn, Ballot& ballot, const GoalSlot& slot) {
  const Candidate* own =
      std::ranges::find_if(ballot.candidates, [&](const Candidate& candidate) { return candidate.is_in(slot); });
  const bool is_candidate = own != ballot.candidates.end();
  if (is_candidate && own->is_chosen()) return;
  if (slot.state() == GoalSlot::kPlanning) return abort_goal(turn, slot);
  if (is_pinned(turn.agent, slot.body())) {
    ballot.marks[index_of(turn, *slot.goal)] |= Ballot::kDrains;
    turn.agent.must_choose = true;
    return;
  }
  if (!is_candidate) return end_by_itself(turn, slot);
  const auto replaces_it = [&](const Candidate& newer) {
    return newer.goal == slot.goal && slot.goal->restarts && newer.is_chosen();
  };
  const bool waits_again = slot.is(Marks::kHasCue) && std::ranges::none_of(ballot.candidates, replaces_it);
  abort_goal(turn, slot);
  // One that was started by an order has never been noted as possible.
  turn.agent.must_choose |= turn.agent.frames()[slot.goal->possible_word] == 0 && !slot.goal->is_event();
  if (waits_again) put_cue_back(turn, index_of(turn, *slot.goal), slot.locals());
  // What it has held off may fit beside the winner.
  if (std::ranges::count(ballot.candidates, Candidate::Is::HeldOff, &Candidate::is) != 0)
    turn.agent.must_choose = turn.wakes_again = true;
}

void choose_goals(Turn& turn, Ballot& ballot) {
  if (turn.agent.behaviors->shuffles && !keep_seeds(turn.agent)) turn.run_out();
  if (!turn.agent.behaviors->skills.empty()) {
    for_each_slot(turn.agent, [&](const GoalSlot& slot) {
      if (slot.state() == GoalSlot::kRunning) ends_stranded(turn, slot, true);
    });
  }
  if (!hold_ballot(turn, ballot)) return;
  for_each_slot(turn.agent, [&](const GoalSlot& slot) { make_way(turn, ballot, slot); });
}

// True if one of them has made way, or could not start.
bool start_chosen(Turn& turn, Ballot& ballot) {
  for (const Candidate& candidate : ballot.candidates) {
    if (candidate.is != Candidate::Is::Taken || candidate.runs) continue;
    // Something that has ended since the Ballot may have given back what it holds.
    if (!turn.may_start() || (!candidate.goal->holds.empty() && !take_holds(turn, candidate))) return true;
    std::uint8_t& marks = ballot.marks[index_of(turn, *candidate.goal)];
    marks = Ballot::kStarted | Ballot::kTicked;
    const GoalTick result = start_goal(turn, candidate);
    if (result == GoalTick::HadNoPlan && ++ballot.failed_plans < Ballot::kMostFailedPlans) marks = Ballot::kTicked;
    if (result != GoalTick::GoesOn) return true;
  }
  return false;
}

// That many of the first goals have had their tick, if they run. Unless it `chooses` first, one has just ended.
void choose_and_run(Turn& turn, bool chooses, std::uint32_t ticked, bool last_has_started) {
  Ballot ballot = {turn.arena.array<std::uint8_t>(turn.agent.behaviors->goals.size()), List<Candidate>(turn.arena)};
  for (std::uint32_t index = 0; index < ticked; ++index) ballot.marks[index] = Ballot::kTicked;
  if (last_has_started) ballot.marks[ticked - 1] |= Ballot::kStarted;
  bool has_ended = !chooses;
  do {
    ballot.candidates.clear();
    if (chooses && turn.may_start()) {
      choose_goals(turn, ballot);
    } else if (chooses) {
      turn.agent.must_choose = true;
      turn.put_off();
    }
    chooses = std::exchange(has_ended, false);
    for_each_slot(turn.agent, [&](const GoalSlot& slot) {
      std::uint8_t& marks = ballot.marks[index_of(turn, *slot.goal)];
      if (slot.state() != GoalSlot::kRunning || (marks & Ballot::kTicked) != 0) return;
      marks |= Ballot::kTicked;
      turn.has_rival = (marks & Ballot::kHasRival) != 0;
      chooses |= tick_goal(turn, slot, (marks & Ballot::kDrains) != 0) != GoalTick::GoesOn;
      if (slot.state() == GoalSlot::kIdle && turn.had_late_plan(slot.body())) marks |= Ballot::kStarted;
    });
    chooses = chooses || start_chosen(turn, ballot);
  } while (chooses);
  turn.goal = nullptr;
}

}  // namespace

void run_goals(Turn& turn, bool chooses) {
  if (chooses) return choose_and_run(turn, true, 0, false);
  for (const Goal& goal : turn.agent.behaviors->goals) {
    const GoalSlot slot = slot_in(turn.agent, goal, GoalSlot::kRunning);
    if (slot.goal == nullptr) continue;
    turn.has_rival = false;
    if (tick_goal(turn, slot, false) == GoalTick::GoesOn) continue;
    if (turn.pass == Pass::Settle) {
      turn.agent.must_choose = true;
      continue;
    }
    return choose_and_run(turn, false, index_of(turn, goal) + 1, turn.had_late_plan(slot.body()));
  }
  turn.goal = nullptr;
}

void abort_goal(Turn& turn, const GoalSlot& slot) {
  turn.goal = slot.goal;
  abort_node(turn, slot.body());
  const bool was_running = slot.state() == GoalSlot::kRunning;
  slot.set_state(GoalSlot::kIdle);
  if (!was_running) return;
  if (turn.is_heard()) turn.report(EventKind::GoalEnd, slot.goal->routine.name, slot.values(), Outcome::Aborted);
  if (!slot.goal->cleanup.empty() && turn.cleans_up) clean_up_goal(turn, slot);
  if (turn.agent.behaviors->shuffles) renew_seed(turn.agent, *slot.goal);
}

}  // namespace dandori::detail
