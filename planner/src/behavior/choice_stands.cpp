#include "behavior/choice_stands.hpp"

#include "behavior/ballot.hpp"

namespace dandori::detail {
namespace {

bool is_simple(const Goal& goal) { return goal.is_plain && goal.parameters.empty(); }

// Of one that is, as a Ballot would have it. 0 if it is no candidate.
double rank_of_simple(Turn& turn, std::uint32_t index, bool runs) {
  const Goal& goal = turn.agent.behaviors->goals[index];
  turn.goal = &goal;
  turn.begin_zone([&] { return zone_of(goal); });
  turn.charge(kWorkOfScore);
  Word* locals = turn.spare_locals;
  double rank = score_of(turn, goal, locals);
  if (rank > 0 && runs) rank += turn.number(goal.commit, locals);
  if (rank > 0 && !runs && turn.agent.notes.has(Note::Is::Rest, Note::Is::DeadEnd) && is_resting(turn, index, locals))
    rank = 0;
  turn.end_zone();
  return std::max(rank, 0.0);
}

// True if all goals are simple, and each that is possible conflicts with one that runs and ranks no lower.
bool are_rivals_ruled_out(Turn& turn) {
  AgentState& agent = turn.agent;
  const std::span<const Goal> goals = agent.behaviors->goals;
  if (!std::ranges::all_of(goals, is_simple)) return false;
  const auto runs = [&](const Goal& goal) { return GoalSlot(agent, goal, 0).state() != GoalSlot::kIdle; };
  double* ranks = turn.arena.uninitialized<double>(goals.size());
  for (std::uint32_t index = 0; index < goals.size(); ++index)
    ranks[index] = rank_of_simple(turn, index, runs(goals[index]));
  turn.goal = nullptr;
  for (std::size_t index = 0; index < goals.size(); ++index) {
    const auto rules_it_out = [&](const Goal& other) {
      return ranks[&other - goals.data()] >= ranks[index] && runs(other) && conflict(goals[index], other);
    };
    if (ranks[index] > 0 && !runs(goals[index]) && std::ranges::none_of(goals, rules_it_out)) return false;
  }
  for (std::size_t index = 0; index < goals.size(); ++index) {
    if (!runs(goals[index])) agent.frames()[goals[index].possible_word] = ranks[index] > 0 ? 1 : 0;
  }
  return true;
}

}  // namespace

bool choice_stands(Turn& turn, DependencyMask changed, bool is_news) {
  AgentState& agent = turn.agent;
  using enum Note::Is;
  if (agent.notes.has(Forced, GoalFailures, Cue, Spent, Tally)) return false;
  const std::span<const Goal> goals = agent.behaviors->goals;
  bool has_rivals = false;
  bool has_new_rank = false;
  for (std::uint32_t index = 0; index < goals.size(); ++index) {
    const Goal& goal = goals[index];
    const Word* frames = agent.frames();
    const Word state = frames[goal.first_word] | (goal.slot_count == 1 ? 0 : frames[goal.first_word + goal.slot_words]);
    const bool runs = state != GoalSlot::kIdle;
    if (runs && ((state & GoalSlot::kStateBits) != GoalSlot::kRunning || (state & Marks::kStranded) != 0)) return false;
    if ((changed & goal.reads & ~(is_news ? goal.reads_at_self : 0)) == 0) {
      has_rivals |= !runs && frames[goal.possible_word] != 0;
      continue;
    }
    if (!is_simple(goal)) return false;
    const bool is_possible = rank_of_simple(turn, index, runs) > 0;
    if (runs && !is_possible) return false;
    if (!runs && !is_possible) agent.frames()[goal.possible_word] = 0;
    has_rivals |= !runs && is_possible;
    has_new_rank |= is_possible;
  }
  turn.goal = nullptr;
  return !(has_rivals && has_new_rank) || are_rivals_ruled_out(turn);
}

}  // namespace dandori::detail
