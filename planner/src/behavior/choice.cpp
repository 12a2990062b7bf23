// Choosing by utility: among goals, and among the options of a `utility` node.
#include <cfloat>

#include "behavior/turn.hpp"

namespace dandori::detail {

struct Turn::Candidate {
  enum class Is : std::uint8_t {
    Passed,
    Taken,
    Planning,  // it displaces nothing yet, but nothing that it would displace may start
    Waiting,   // the same, for an `uninterrupted` to end
  };

  const Goal* goal = nullptr;
  const Word* arguments = nullptr;
  double utility = 0;
  double rank = 0;  // with `commit`
  GoalSlot slot;    // if it runs, or plans ahead
  bool runs = false;
  bool is_forced = false;
  Is is = Is::Passed;
};

struct Turn::Ballot {
  enum Mark : std::uint8_t { kStarted = 1, kTicked = 2, kDrains = 4 };

  void add(Candidate candidate) {
    if (candidate.is_forced) candidate.rank = DBL_MAX;
    Candidate* place = candidates.extend(1);
    for (; place != candidates.begin(); --place) {
      if (place[-1].rank > candidate.rank || (place[-1].rank == candidate.rank && (place[-1].runs || !candidate.runs)))
        break;
      new (place) Candidate(place[-1]);
    }
    new (place) Candidate(candidate);
  }

  std::span<std::uint8_t> marks;  // by goal
  List<Candidate> candidates;     // the best first
  std::uint32_t failed_plans = 0;
};

namespace {

// So that a goal with many candidates that have no plan cannot hold a tick up.
constexpr std::uint32_t kMostFailedPlans = 8;

bool conflict(const Goal& one, const Goal& other) {
  for (std::size_t i = 0; i < one.uses.size(); ++i) {
    if (((one.uses[i] & (other.uses[i] | other.blocks[i])) | (other.uses[i] & one.blocks[i])) != 0) return true;
  }
  return one.alone || other.alone;
}

GoalSlot slot_in(AgentState& agent, const Goal& goal, GoalSlot::State state) {
  for (std::uint32_t number = 0; number < goal.slot_count; ++number) {
    if (const GoalSlot slot(agent, goal, number); slot.state() == state) return slot;
  }
  return {};
}

}  // namespace

void Turn::run_goals(bool chooses) {
  if (chooses) return choose_and_run(true, 0, false);
  const auto goals = agent_.behaviors->goals;
  for (const Goal& goal : goals) {
    const GoalSlot slot = slot_in(agent_, goal, GoalSlot::kRunning);
    if (slot.goal == nullptr) continue;
    const Outcome outcome = tick(slot.body());
    if (outcome == Outcome::Running) continue;
    end_goal(slot, outcome);
    if (pass_ == Pass::Settle) {
      agent_.must_choose = true;
      continue;
    }
    return choose_and_run(false, static_cast<std::uint32_t>(&goal - goals.data()) + 1, had_late_plan(slot.body()));
  }
}

// That many of the first goals have had their tick, if they run. Unless it `chooses` first, one has just ended.
void Turn::choose_and_run(bool chooses, std::uint32_t ticked, bool last_has_started) {
  const auto goals = agent_.behaviors->goals;
  Ballot ballot = {arena_.array<std::uint8_t>(goals.size()), List<Candidate>(arena_)};
  for (std::uint32_t index = 0; index < ticked; ++index) ballot.marks[index] = Ballot::kTicked;
  if (last_has_started) ballot.marks[ticked - 1] |= Ballot::kStarted;
  bool has_ended = !chooses;
  while (true) {
    ballot.candidates.clear();
    if (chooses && may_start()) {
      choose(ballot);
    } else if (chooses) {
      agent_.must_choose = true;
      put_off();
    }
    chooses = std::exchange(has_ended, false);
    for_each_slot(agent_, [&](const GoalSlot& slot) {
      std::uint8_t& marks = ballot.marks[static_cast<std::size_t>(slot.goal - goals.data())];
      if (slot.state() != GoalSlot::kRunning || (marks & Ballot::kTicked) != 0) return;
      marks |= Ballot::kTicked;
      chooses |= tick_goal(slot, (marks & Ballot::kDrains) != 0);
      if (slot.state() == GoalSlot::kIdle && had_late_plan(slot.body())) marks |= Ballot::kStarted;
    });
    for (const Candidate& candidate : ballot.candidates) {
      if (candidate.is != Candidate::Is::Taken || candidate.runs) continue;
      chooses |= !may_start();
      if (chooses) break;
      ballot.marks[static_cast<std::size_t>(candidate.goal - goals.data())] = Ballot::kStarted | Ballot::kTicked;
      const GoalSlot slot = open_slot(candidate, GoalSlot::kRunning);
      if (is_heard()) {
        report({.kind = EventKind::GoalStart,
                .name = candidate.goal->routine.name,
                .arguments = slot.values(),
                .utility = static_cast<float>(candidate.utility),
                .forced = candidate.is_forced});
      }
      chooses = tick_goal(slot, false);
    }
    if (!chooses) return;
  }
}

// True if it has ended, or can now be displaced.
bool Turn::tick_goal(const GoalSlot& slot, bool drains) {
  const Outcome outcome = drains ? drain(slot.body()) : tick(slot.body());
  if (outcome == Outcome::Running) return drains && !is_pinned(agent_, slot.body());
  end_goal(slot, outcome);
  return true;
}

void Turn::end_goal(const GoalSlot& slot, Outcome outcome) {
  DANDORI_ASSERT(slot.state() == GoalSlot::kRunning && !slot.body().runs());
  const Goal& goal = *slot.goal;
  const auto index = static_cast<std::uint32_t>(&goal - agent_.behaviors->goals.data());
  slot.state() = GoalSlot::kIdle;
  if (const Note forced = agent_.notes.find(Note::Is::Forced, index, slot.locals())) agent_.notes.erase(forced);
  if (is_heard()) report(EventKind::GoalEnd, goal.routine.name, slot.values(), outcome);
  const double least = outcome == Outcome::Failure ? crowd_.options.retry_delay : 0;
  const Time until = after(std::max(number(goal.cooldown, slot.locals()), least));
  if (until > crowd_.now) add_note(Note::Is::Rest, index, until, {slot.locals(), goal.routine.kept.size()});
}

void Turn::abort_goal(const GoalSlot& slot) {
  abort(slot.body());
  if (std::exchange(slot.state(), GoalSlot::kIdle) == GoalSlot::kRunning && is_heard())
    report(EventKind::GoalEnd, slot.goal->routine.name, slot.values(), Outcome::Aborted);
}

GoalSlot Turn::open_slot(const Candidate& candidate, GoalSlot::State state) {
  const Goal& goal = *candidate.goal;
  GoalSlot slot = slot_in(agent_, goal, GoalSlot::kPlanning);
  if (slot.goal != nullptr && !slot.has(candidate.arguments)) abort_goal(std::exchange(slot, GoalSlot()));
  if (slot.goal == nullptr) {
    slot = slot_in(agent_, goal, GoalSlot::kIdle);
    DANDORI_ASSERT(slot.goal != nullptr);
    for (std::size_t i = 0; i < goal.routine.kept.size(); ++i) {
      slot.locals()[i] = candidate.arguments[i];
      new (&slot.values()[i])
          Value(to_value(*domain_.schema, world_.roster(), goal.routine.kept[i], candidate.arguments[i]));
    }
  }
  slot.state() = state;
  return slot;
}

double Turn::score_of(const Goal& goal, Word* locals) {
  return value(goal.when, locals) != 0 ? number(goal.score, locals) : 0;
}

bool Turn::is_resting(std::uint32_t goal, Word* locals) {
  return !agent_.notes.empty() && (agent_.notes.find(Note::Is::Rest, goal, locals) ||
                                   is_dead_end(*agent_.behaviors->goals[goal].routine.body, locals));
}

bool Turn::is_dead_end(const Behavior& node, Word* locals) {
  if (!node.is_plan() || !agent_.notes.find(Note::Is::DeadEnd, node.index)) return false;
  Word arguments[limits::kParameters];
  for (std::size_t i = 0; i < node.terms.size(); ++i) arguments[i] = value(node.terms[i], locals);
  return static_cast<bool>(agent_.notes.find(Note::Is::DeadEnd, node.index, arguments));
}

// A goal's candidates all conflict, so only the one that runs and the best of the others can matter.
void Turn::nominate(Ballot& ballot, std::uint32_t index) {
  const Goal& goal = agent_.behaviors->goals[index];
  const auto types = goal.routine.kept;
  const GoalSlot running = slot_in(agent_, goal, GoalSlot::kRunning);
  const Note forced = agent_.notes.find(Note::Is::Forced, index);

  const bool runs_forced = running.goal != nullptr && forced && running.has(forced.body());
  if (running.goal != nullptr) {
    const double utility = score_of(goal, running.locals());
    if (utility > 0 || runs_forced) {
      ballot.add({&goal, running.locals(), utility, utility + number(goal.commit, running.locals()), running, true,
                  runs_forced});
    }
  }
  if ((ballot.marks[index] & Ballot::kStarted) != 0) {
    // It may start again in the next tick.
    agent_.must_choose |= running.goal == nullptr;
    wakes_again_ |= running.goal == nullptr;
    return;
  }
  if (runs_forced || (running.goal != nullptr && types.empty())) return;

  Word* locals = arena_.uninitialized<Word>(goal.routine.local_count + types.size());
  Word* best = locals + goal.routine.local_count;
  if (forced) {
    std::ranges::copy(forced.arguments(), locals);
    if (!is_dead_end(*goal.routine.body, locals))
      return ballot.add({.goal = &goal, .arguments = locals, .utility = score_of(goal, locals), .is_forced = true});
  }
  if (value(goal.when, locals) == 0) return;
  double highest = 0;
  Combinations all(*domain_.schema, world_.roster(), types);
  for (bool has_more = types.empty() || all.next(locals); has_more; has_more = !types.empty() && all.next(locals)) {
    const double utility = number(goal.score, locals);
    if (utility <= highest || (running.goal != nullptr && running.has(locals)) || is_resting(index, locals)) continue;
    highest = utility;
    std::copy_n(locals, types.size(), best);
  }
  if (highest > 0) ballot.add({&goal, best, highest, highest});
}

// False if a candidate turned out to have no plan, so that the choice has to be made again.
bool Turn::weigh_candidates(Ballot& ballot) {
  using Is = Candidate::Is;
  const auto all = ballot.candidates.span();
  for (std::size_t i = 0; i < all.size(); ++i) {
    Candidate& candidate = all[i];
    const auto clashes = [&](const Candidate& other) { return conflict(*candidate.goal, *other.goal); };
    const auto rules_out = [&](const Candidate& above) {
      return above.is != Is::Passed && (above.is != Is::Planning || !candidate.runs) && clashes(above);
    };
    if (std::ranges::any_of(all.first(i), rules_out)) continue;
    candidate.is = Is::Taken;
    if (candidate.runs) continue;
    const auto is_displaced = [&](const Candidate& below) { return below.runs && clashes(below); };
    if (candidate.goal->routine.body->is_plan() && std::ranges::any_of(all.subspan(i + 1), is_displaced)) {
      Found found = Found::Later;
      if (ballot.failed_plans < kMostFailedPlans) {
        candidate.slot = open_slot(candidate, GoalSlot::kPlanning);
        found = plan_ahead(candidate.slot.body());
      } else {
        put_off();
      }
      if (found == Found::Nothing) {
        candidate.slot.state() = GoalSlot::kIdle;
        ++ballot.failed_plans;
        return false;
      }
      if (found == Found::Later) candidate.is = Is::Planning;
    }
    for_each_slot(agent_, [&](const GoalSlot& slot) {
      if (candidate.is == Is::Taken && conflict(*candidate.goal, *slot.goal) && is_pinned(agent_, slot.body()))
        candidate.is = Is::Waiting;
    });
    agent_.must_choose |= candidate.is != Is::Taken;
  }
  return true;
}

void Turn::choose(Ballot& ballot) {
  const auto goals = agent_.behaviors->goals;
  do {
    ballot.candidates.clear();
    for (std::uint32_t goal = 0; goal < goals.size(); ++goal) nominate(ballot, goal);
  } while (!weigh_candidates(ballot));

  for_each_slot(agent_, [&](const GoalSlot& slot) {
    const auto keeps = [&](const Candidate& candidate) {
      return candidate.is != Candidate::Is::Passed && candidate.goal == slot.goal && slot.has(candidate.arguments);
    };
    if (std::ranges::any_of(ballot.candidates, keeps)) return;
    if (!is_pinned(agent_, slot.body())) return abort_goal(slot);
    ballot.marks[static_cast<std::size_t>(slot.goal - goals.data())] |= Ballot::kDrains;
    agent_.must_choose = true;
  });
}

Turn::Found Turn::plan_ahead(const NodeInstance& instance) {
  if (!instance.runs() && !may_start()) return Found::Later;
  if (execute_plan(instance, false) == Outcome::Failure) return Found::Nothing;
  return PlanExecution(agent_, instance).needs_plan() ? Found::Later : Found::Plan;
}

// 1 + the option, or 0.
Word Turn::best_option(const NodeInstance& instance, bool& keeps_chosen) {
  Word best = 0;
  double highest = 0;
  keeps_chosen = false;
  for (Word i = 0; i < instance.node->children.size(); ++i) {
    const Behavior& option = instance.node->children[i];
    const bool is_chosen = instance.frame[frames::kChosen] == i + 1;
    double rank = number(option.terms[0], instance.locals);
    if (rank <= 0) continue;
    if (is_chosen) {
      keeps_chosen = true;
      rank += number(option.terms[1], instance.locals);
    } else if (agent_.notes.find(Note::Is::Pause, instance.site + option.site) ||
               is_dead_end(option.children[0], instance.locals)) {
      continue;
    }
    if (best != 0 && (is_chosen ? rank < highest : rank <= highest)) continue;
    best = i + 1;
    highest = rank;
  }
  return best;
}

// True if the option that runs has to make way, but is in an `uninterrupted`.
bool Turn::choose_option(const NodeInstance& instance) {
  Word& chosen = instance.frame[frames::kChosen];
  Word& challenger = instance.frame[frames::kChallenger];
  Word& half = instance.frame[frames::kHalf];
  Word best = 0;
  for (Found found = Found::Nothing; found == Found::Nothing;) {
    bool keeps_chosen = false;
    best = best_option(instance, keeps_chosen);
    if (challenger != 0 && challenger != best) {
      abort(instance.option(challenger - 1, half ^ 1));
      challenger = 0;
    }
    if (best == chosen) return false;
    if (!keeps_chosen || !instance.inside(best - 1).node->is_plan()) break;
    if (std::exchange(challenger, best) == 0) instance.option(best - 1, half ^ 1).frame[0] = 0;
    found = plan_ahead(instance.option(best - 1, half ^ 1));
    if (found == Found::Later) return false;
  }
  if (chosen != 0) {
    if (is_pinned(agent_, instance.option(chosen - 1, half))) return true;
    abort(instance.option(chosen - 1, half));
  }
  chosen = best;
  if (std::exchange(challenger, 0) != 0) {
    half ^= 1;
  } else if (chosen != 0) {
    instance.option(chosen - 1, half).frame[0] = 0;
  }
  return false;
}

Outcome Turn::utility(const NodeInstance& instance) {
  Word& chosen = instance.frame[frames::kChosen];
  if (!instance.runs()) std::fill(instance.frame + 1, instance.frame + frames::kUtilityWords, 0);
  instance.frame[0] = 1;
  for (Word ticked = 0;;) {
    const bool chooses = may_start();
    const bool drains = chooses && choose_option(instance);
    if (chosen == 0) return chooses ? Outcome::Failure : put_off();
    if (std::exchange(ticked, chosen) == chosen) return put_off();
    const NodeInstance body = instance.option(chosen - 1, instance.frame[frames::kHalf]);
    const Outcome outcome = drains ? drain(body) : tick(body);
    if (outcome == Outcome::Running) {
      if (!drains || is_pinned(agent_, body)) return outcome;
      continue;
    }
    const Behavior& option = instance.node->children[std::exchange(chosen, 0) - 1];
    const bool failed = outcome == Outcome::Failure;
    const Time until =
        after(std::max<double>(number(option.terms[2], instance.locals), failed ? crowd_.options.retry_delay : 0));
    if (failed || until > crowd_.now) add_note(Note::Is::Pause, instance.site + option.site, until, std::size_t{0});
    if (failed) continue;
    abort(instance);
    return outcome;
  }
}

}  // namespace dandori::detail
