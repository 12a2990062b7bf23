// A scenario file, with its names and types checked: how actions go, what `extern def`s answer, and what happens when.
// It is read whole before the first tick, so that a mistake does not wait for its tick. docs/scenarios.md describes the
// file.
#pragma once

#include <map>
#include <optional>
#include <vector>

#include "dandori/crowd.hpp"
#include "tools/simulate/move_rule.hpp"
#include "tools/simulate/record.hpp"
#include "tools/simulate/steps.hpp"

namespace dandori::tools::simulate {

// How the mock host performs one `extern action`.
struct ActionRule {
  std::optional<Formula> ticks;
  std::optional<Formula> seconds;
  std::vector<Outcome> results;  // of an agent's first, second, ... run of it; the last holds for the rest
  std::optional<Formula> fails_if;
  ScenarioSteps on_start;
  ScenarioSteps on_success;
  ScenarioSteps on_end;
  std::optional<MoveRule> move;
  std::optional<Formula> hit_seconds;
  ScenarioSteps on_hit;
};

// The answer of an `extern def` or an `extern query` where its first arguments are these.
struct AnswerRow {
  std::vector<Formula> arguments;
  data::Node place;
  std::vector<Formula> parts;  // one for a def; those of a query are items, or one source
};

// By the name of the action or the def. A later row overrides an earlier one.
using ActionRules = std::map<std::string_view, ActionRule>;
using Answers = std::map<std::string_view, std::vector<AnswerRow>>;

struct Rules {
  ActionRules actions;
  Answers answers;
};

struct ScenarioEvent {
  data::Node source;  // has the parts that can only be read once objects are spawned
  std::uint64_t tick = 0;
  std::uint64_t every = 0;
  std::optional<AgentChoice> agents;  // it happens for each of them
  std::optional<Formula> trigger;     // `when`
  std::optional<Formula> condition;
  std::optional<Place> at;  // of what it spawns
  std::vector<TerrainChange> terrain;
  ScenarioSteps steps;
  std::vector<Formula> sendings;
  PaceChange pace;
  AgentChoice stopped;
  AgentChoice paused;
  AgentChoice resumed;
  std::vector<Removal> removed;
  Answers answers;
  float seconds = 0;  // of `force`

  bool is_due(std::uint64_t now) const { return now == tick || (every > 0 && now > tick && (now - tick) % every == 0); }
};

struct Scenario {
  // Later documents override earlier ones, and add to their agents and events. Throws BadInput.
  Scenario(std::span<const data::Node> documents, FormulaReader& formulas);
  // What can be checked without a domain.
  static void check_keys(const data::Node& document);

  float dt = 0.1F;
  std::uint64_t budget = kNoBudget;
  std::optional<data::Node> written_budget;
  CrowdOptions options;
  std::optional<Formula> until;
  Rules rules;
  std::vector<Rules> own_rules;          // for each ScenarioAgent
  std::vector<ScenarioEvent> events;     // by their first tick, and then as written
  std::vector<ScenarioEvent> triggered;  // those that have a `when`, as written
};

}  // namespace dandori::tools::simulate
