#include "behavior/observe.hpp"

namespace dandori::detail {

void add_to_history(Turn& turn, const PlanExecution& execution, const Event& event, std::uint64_t named,
                    DependencyMask moved) {
  const Behaviors& behaviors = *turn.agent.behaviors;
  Evaluator live = turn.evaluator(turn);
  Word* locals = turn.spare_locals;
  for (std::uint32_t index = 0; index < turn.program.preferences.size(); ++index) {
    const Preference& preference = turn.program.preferences[index];
    const bool concerns = (named >> index % 64 & 1) != 0 || (moved & behaviors.preference_reads[index]) != 0 ||
                          (event.form == Form::Did && preference.automaton.counted);
    if (!concerns || !preference.is_trajectory()) continue;
    for (Combinations all(*turn.domain.schema, turn.world.roster(), preference.parameters); all.next(locals);) {
      Word& word = execution.history()[history_position(*turn.domain.schema, preference, locals)];
      Progression progression = Progression::from(word);
      follow(progression, preference, event, live, locals);
      if (progression.word() != word && progression.phase != kKept) follow(progression, preference, {}, live, locals);
      word = progression.word();
      if (preference.hard && progression.phase == kBroken && live.holds(preference.when, locals))
        execution.worsen(Standing::Doomed);
    }
  }
}

}  // namespace dandori::detail
