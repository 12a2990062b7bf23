// As long as only events with a tick spawn and remove, it is known who is there for each, and they are tried in one
// world. Any other event is tried in a world of its own, into which all that it names is brought.
#include <algorithm>
#include <array>

#include "tools/simulate/apply_event.hpp"

namespace dandori::tools::simulate {
namespace {

using Words = std::set<std::string_view>;

bool changes_who_is_there(const ScenarioStep& step) {
  return !step.spawned.empty() || !step.joined.empty() || !step.removed.empty();
}

bool changes_who_is_there(const Rules& rules) {
  return std::ranges::any_of(rules.actions, [](const auto& entry) {
    const ActionRule& rule = entry.second;
    return std::ranges::any_of(
        std::array{&rule.on_start, &rule.on_hit, &rule.on_success, &rule.on_end}, [](const ScenarioSteps* steps) {
          return std::ranges::any_of(*steps, [](const ScenarioStep& step) { return changes_who_is_there(step); });
        });
  });
}

bool is_scheduled(const Scenario& scenario) {
  const auto is_open = [](const ScenarioEvent& event) {
    const bool comes_or_goes = event.source.find("spawn") || event.source.find("join") || !event.removed.empty();
    return (event.trigger && comes_or_goes) ||
           std::ranges::any_of(event.removed, [](const Removal& removal) { return removal.object.has_value(); }) ||
           std::ranges::any_of(event.steps, [](const ScenarioStep& step) { return changes_who_is_there(step); });
  };
  return !changes_who_is_there(scenario.rules) &&
         std::ranges::none_of(scenario.own_rules, [](const Rules& rules) { return changes_who_is_there(rules); }) &&
         std::ranges::none_of(scenario.events, is_open) && std::ranges::none_of(scenario.triggered, is_open);
}

// The names in an event, but for those that it spawns or adds itself.
Words names_needed(const data::Node& event) {
  Words words;
  add_words(event, words);
  Words own;
  if (const data::Node* spawn = event.find("spawn")) add_words(*spawn, own);
  if (const data::Node* join = event.find("join")) {
    for (const data::Entry& entry : join->entries("")) add_words(entry.key, own);
  }
  std::erase_if(words, [&](std::string_view word) { return own.contains(word); });
  return words;
}

class TrialWorld {
 public:
  TrialWorld(const Scenario& scenario, FormulaReader& formulas, project::Space& space, Deadline& deadline)
      : scenario_agents_(formulas.scenario_agents()),
        record_{.dt = scenario.dt},
        world_(formulas, space, {.is_trial = true}, record_, deadline) {}

  // False if that fails, as when a type has no room for them all. What needs them then cannot be tried.
  bool bring_in(const Words& words, const data::Node& place, bool agents_too) {
    const auto name_of = [&](std::string_view word) {
      return std::string(word) + (scenario_agents_.is_stem(word) ? "_1" : "");
    };
    try {
      for (const std::string_view word : words) {
        if (scenario_agents_.spawnable().contains(word) && !world_.has_object(name_of(word)))
          world_.spawn(name_of(word), place);
      }
      for (const std::string_view word : words) {
        const ScenarioAgent* role = agents_too ? scenario_agents_.find(word) : nullptr;
        const std::optional<std::size_t> agent_id = world_.find_id(name_of(word));
        if (role != nullptr && !(agent_id && world_.is_present(*agent_id))) world_.join(*role, name_of(word), place);
      }
    } catch (const BadInput&) {
      return false;
    }
    return true;
  }

  void try_numbered(const ScenarioAgent& role) {
    Words words;
    if (const data::Node* values = role.entry ? role.entry->find("state") : nullptr) add_words(*values, words);
    if (bring_in(words, *role.stem, false)) world_.join(role, role.name + "_1", *role.stem);
  }

  void try_event(ScenarioEvent event) {
    record_.ticks = event.tick;
    event.every = 0;
    std::erase_if(event.steps, [](const ScenarioStep& step) { return step.times || changes_who_is_there(step); });
    for (const std::optional<std::size_t> agent_id : subjects_of(event, world_)) {
      apply_event(event, agent_id, world_);
      if (!event.condition) world_.remove(event.removed, {agent_id});
      // It may well happen for only one of its agents.
      if (event.condition || event.trigger) break;
    }
  }

 private:
  const ScenarioAgents& scenario_agents_;
  RunRecord record_;
  SimulatedWorld world_;
};

}  // namespace

void dry_run(const Scenario& scenario, FormulaReader& formulas, project::Space& space, Deadline& deadline) {
  ErrorList errors;
  const auto try_alone = [&](const ScenarioEvent& event) {
    TrialWorld world(scenario, formulas, space, deadline);
    if (world.bring_in(names_needed(event.source), event.source, true)) errors.attempt([&] { world.try_event(event); });
  };
  for (const ScenarioAgent& role : formulas.scenario_agents().all()) {
    if (role.stem) errors.attempt([&] { TrialWorld(scenario, formulas, space, deadline).try_numbered(role); });
  }
  std::ranges::for_each(scenario.triggered, try_alone);
  if (!is_scheduled(scenario)) {
    std::ranges::for_each(scenario.events, try_alone);
  } else if (!scenario.events.empty()) {
    TrialWorld world(scenario, formulas, space, deadline);
    for (const ScenarioEvent& event : scenario.events) errors.attempt([&] { world.try_event(event); });
  }
  errors.throw_if_any();
}

}  // namespace dandori::tools::simulate
