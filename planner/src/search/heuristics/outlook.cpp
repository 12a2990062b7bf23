#include "search/heuristics/outlook.hpp"

namespace dandori::detail {
namespace {

constexpr std::uint32_t kGoalsPerUnit = 2;

void add_to(Outlook& sum, const Outlook& part) {
  sum.penalty += part.penalty;
  sum.unmet += part.unmet;
}

}  // namespace

OutlookMeter::OutlookMeter(const DomainData& domain, const PreferenceTracker& preferences, Arena& arena)
    : preferences_(preferences),
      index_(domain, preferences, true, arena),
      most_(kMostPoints / static_cast<std::int64_t>(2 * preferences.instances().size() + 2)),
      listed_goals_(arena),
      unlisted_goals_(arena),
      host_goals_(arena),
      trajectories_(arena.array<std::uint64_t>(preferences.phase_words() / 2)),
      measured_(arena.array<Outlook>(preferences.instances().size())) {
  for (std::uint32_t at = 0; at < measured_.size(); ++at) {
    const PreferenceTracker::Instance& instance = preferences.instances()[at];
    const auto preference = static_cast<std::uint32_t>(instance.code - domain.code.preferences.data());
    if (instance.is_goal) {
      (index_.lists(preference) ? listed_goals_ : instance.code->asks_host ? host_goals_ : unlisted_goals_).push(at);
    } else {
      trajectories_[at / (2 * kPhasesPerWord)] |= std::uint64_t{1} << at % (2 * kPhasesPerWord) * 2;
    }
  }
}

inline Outlook OutlookMeter::of_goal(std::uint32_t index, Machine& machine) const {
  const PreferenceTracker::Instance& instance = preferences_.instances()[index];
  if (instance.code->unmet_parts.exists()) {
    PreferenceTracker::enter(instance, machine);
    return {.unmet = as_int(machine.value(instance.code->unmet_parts))};
  }
  Score charged;
  if (!PreferenceTracker::charge_if_unmet(instance, machine, charged)) return {.unmet = 1};
  return {.penalty = std::min(charged.penalty, most_)};
}

Outlook OutlookMeter::with_unlisted(Outlook sum, Machine& machine) const {
  for (const std::uint32_t goal : unlisted_goals_) add_to(sum, of_goal(goal, machine));
  machine.fuel -= unlisted_goals_.size() / kGoalsPerUnit + static_cast<std::int64_t>(trajectories_.size() / 2);
  for (std::uint32_t pair = 0; pair < trajectories_.size(); ++pair) {
    for (auto owing = preferences_.liable_in(2 * pair, machine) & trajectories_[pair]; owing != 0; owing &= owing - 1) {
      const PreferenceTracker::Instance& instance = preferences_.first_of(owing, 2 * pair);
      add_to(sum, instance.hard ? Outlook{.unmet = 1} : Outlook{.penalty = std::min(instance.points, most_)});
    }
  }
  return sum;
}

Outlook OutlookMeter::with_host(Outlook sum, Machine& machine) const {
  for (const std::uint32_t goal : host_goals_) add_to(sum, of_goal(goal, machine));
  machine.fuel -= host_goals_.size() / kGoalsPerUnit;
  return sum;
}

Outlook OutlookMeter::measure(Machine& machine) {
  measured_sum_ = {};
  for (const std::uint32_t goal : listed_goals_) add_to(measured_sum_, measured_[goal] = of_goal(goal, machine));
  machine.fuel -= listed_goals_.size() / kGoalsPerUnit;
  return with_unlisted(measured_sum_, machine);
}

Outlook OutlookMeter::measure_change(Machine& machine, const Undo* mark) {
  Outlook sum = measured_sum_;
  std::uint32_t count = 0;
  index_.for_each_affected(machine, mark, [&](std::uint32_t goal) {
    add_to(sum, {-measured_[goal].penalty, -measured_[goal].unmet});
    add_to(sum, of_goal(goal, machine));
    ++count;
    return true;
  });
  machine.fuel -= count / kGoalsPerUnit;
  return with_unlisted(sum, machine);
}

}  // namespace dandori::detail
