#include "behavior/seeds.hpp"

namespace dandori::detail {
namespace {

// It draws nothing, so a `shuffle` does not change what `random` gives.
Word base_seed_of(const AgentState& agent) { return static_cast<Word>(scramble(~agent.random)); }

Word first_seed(Word base, const Goal& goal) {
  return static_cast<Word>(scramble(std::uint64_t{hash_text(goal.routine.name)} << 32 | base));
}

Word& seed_in(Note seeds, const AgentState& agent, const Goal& goal) {
  return seeds.arguments()[static_cast<std::size_t>(&goal - agent.behaviors->goals.data())];
}

}  // namespace

Word query_seed(const AgentState& agent, const Goal* goal) {
  if (!agent.behaviors->shuffles) return 0;
  const Note seeds = agent.notes.find(Note::Is::Seeds, 0);
  if (seeds) return goal == nullptr ? seeds.body()[Note::kBaseSeed] : seed_in(seeds, agent, *goal);
  return goal == nullptr ? base_seed_of(agent) : first_seed(base_seed_of(agent), *goal);
}

Note keep_seeds(AgentState& agent) {
  if (const Note kept = agent.notes.find(Note::Is::Seeds, 0)) return kept;
  const std::size_t words = Note::field_words(Note::Is::Seeds) + agent.behaviors->goals.size();
  const Note seeds = agent.notes.add_blank(agent.domain().allocator, Note::Is::Seeds, 0, kForever, words);
  if (seeds) derive_seeds(*agent.behaviors, seeds, base_seed_of(agent));
  return seeds;
}

void renew_seed(AgentState& agent, const Goal& goal) {
  const Note seeds = agent.notes.find(Note::Is::Seeds, 0);
  // Another of its candidates may have begun to plan with the present one.
  if (!seeds || slot_in(agent, goal, GoalSlot::kPlanning).goal != nullptr) return;
  Word& seed = seed_in(seeds, agent, goal);
  seed = static_cast<Word>(scramble(seed + kGoldenRatio));
}

void derive_seeds(const Behaviors& behaviors, Note seeds, Word base) {
  seeds.body()[Note::kBaseSeed] = base;
  std::ranges::transform(behaviors.goals, seeds.arguments().begin(),
                         [&](const Goal& goal) { return first_seed(base, goal); });
}

}  // namespace dandori::detail
