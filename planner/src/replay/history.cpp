#include "replay/history.hpp"

namespace dandori::detail {

std::uint32_t history_position(const Schema& schema, const Preference& preference, const Word* arguments) {
  DANDORI_ASSERT(preference.is_trajectory());
  std::uint32_t position = 0;
  for (std::size_t i = 0; i < preference.parameters.size(); ++i) {
    const Type& type = schema.types[preference.parameters[i]];
    DANDORI_ASSERT(type.holds(arguments[i]));
    position = position * type.count + (arguments[i] - type.first);
  }
  return preference.first_word + position;
}

bool can_come_to(const Preference& preference, const Progression& progression) {
  const Automaton& automaton = preference.automaton;
  const bool may_owe = automaton.counted && progression.phase == automaton.owing;
  if (!preference.is_trajectory() ||
      progression.steps_owing > static_cast<std::uint32_t>(may_owe ? preference.steps : 0))
    return false;
  const auto leads_there = [&](const auto& row) { return std::ranges::count(row, progression.phase) > 0; };
  return progression.phase == kFirstPhase || progression.phase == kBroken ||
         std::ranges::any_of(automaton.next, leads_there);
}

void follow(Progression& progression, const Preference& preference, const Event& event, Evaluator& evaluator,
            Word* locals) {
  evaluator.count_round(preference.origin);
  const auto see = [&](const Event& point) {
    if (progression.phase == kKept || progression.phase == kBroken) return;
    evaluator.set_event(point);
    const Word first = evaluator.value(preference.first, locals);
    progression.see(preference, first | evaluator.value(preference.second, locals) << 1);
  };
  if (event.form == Form::Did && evaluator.program().alternatives[event.alternative].method == nullptr)
    progression.count_step(preference);
  if (event.form == Form::Starts || event.form == Form::Did) see(event);
  see({});
}

}  // namespace dandori::detail
