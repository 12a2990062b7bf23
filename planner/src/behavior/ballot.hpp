// A Ballot is one choice among goals: which candidates there are, in what order, and which of them may run together.
#pragma once

#include "behavior/turn.hpp"

namespace dandori::detail {

// A goal with its arguments.
struct Candidate {
  enum class Is : std::uint8_t {
    Passed,
    HeldOff,  // it would win only narrowly, against a narrow winner
    Taken,
    Planning,  // it waits for a plan or a grant. It displaces nothing yet, but nothing that it would displace may start
    Waiting,   // the same, for an `uninterrupted` to end
  };
  bool is_chosen() const { return is >= Is::Taken; }
  // Two events may have the same payload.
  bool is_in(const GoalSlot& slot) const {
    return goal == slot.goal && runs == (slot.state() == GoalSlot::kRunning) && slot.has(arguments);
  }

  const Goal* goal = nullptr;
  const Word* arguments = nullptr;  // and then its lets
  double utility = 0;
  double rank = 0;  // with `commit`
  bool runs = false;
  bool is_forced = false;
  bool is_new = false;  // it has only just become possible
  bool wins_narrowly = false;
  bool has_equals = false;     // among its goal's candidates
  bool has_old_items = false;  // its `find` got them before it had to wait
  Is is = Is::Passed;
};

struct Ballot {
  // What has happened to a goal in this turn.
  enum Mark : std::uint8_t { kStarted = 1, kTicked = 2, kDrains = 4, kHasRival = 8 };
  // So that a goal with many candidates that have no plan cannot hold a tick up.
  static constexpr std::uint32_t kMostFailedPlans = 8;

  std::span<std::uint8_t> marks;  // by goal
  List<Candidate> candidates;     // the best first
  std::uint32_t failed_plans = 0;
};

constexpr std::uint64_t kWorkOfScore = 2;
inline Zone zone_of(const Goal& goal) { return {WorkKind::Choice, goal.routine.name, goal.score.origin}; }

// True if the two cannot run together.
bool conflict(const Goal& one, const Goal& other);
// Candidates that share a bit may be taken to have been possible when they were not.
Word candidate_bit(const Goal& goal, const Word* arguments);
void add_candidate(Ballot& ballot, Candidate candidate);

// Fills in the candidates, and what becomes of each. It starts and aborts no goal, but may have one plan ahead.
// False if the budget has no room for all candidates. It then goes on in a later turn, and has none for now.
bool hold_ballot(Turn& turn, Ballot& ballot);
// The slot in which it has planned ahead, or else an idle one with its arguments.
GoalSlot slot_for(Turn& turn, const Candidate& candidate);
// For one that starts. False if the agent lacks what it holds, and has asked for that.
bool take_holds(Turn& turn, const Candidate& candidate);
// From now on it is no longer new.
void note_as_possible(AgentState& agent, const Candidate& candidate);

// Its score, or 0 if its skill's `when` is false.
double score_of(Turn& turn, const Goal& goal, Word* locals);
// It sits out, or has no plan.
bool is_resting(Turn& turn, std::uint32_t goal, Word* locals);

}  // namespace dandori::detail
