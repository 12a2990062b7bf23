// Patterns, with which a test speaks of steps and events without giving all their details, as in `hit(_, 3)`. Names are
// checked when they are read, so a misspelt one cannot pass as absent.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "tools/data/values.hpp"
#include "tools/simulate/record.hpp"
#include "tools/simulate/scenario_agents.hpp"

namespace dandori::tools::suite {

// `hit` matches any arguments, and `hit(_, 3)` any first one.
struct CallPattern {
  simulate::RunCall call;
  bool matches(const simulate::RunCall& actual) const;
};

// The names that a pattern may have. Each call throws BadInput.
class PatternReader {
 public:
  enum class Subject : std::uint8_t { Step, Task, Goal, Action, Preference };

  PatternReader(Library& library, std::vector<Domain> domains, const data::SpawnedObjects* spawned = nullptr)
      : library_(library), domains_(std::move(domains)), values_(library, spawned) {}

  CallPattern read(const data::Node& node, Subject subject);
  std::vector<CallPattern> read_list(const data::Node& node, Subject subject);

 private:
  struct Signature {
    std::string_view name;
    std::span<const ParameterInfo> parameters;
  };
  std::vector<Signature> signatures(Subject subject);

  Library& library_;
  std::vector<Domain> domains_;
  data::ValueReader values_;
};

bool all_match(std::span<const CallPattern> patterns, std::span<const simulate::RunCall> calls);

struct EventPattern {
  EventPattern(const data::Node& node, PatternReader& reader, const simulate::ScenarioAgents& scenario_agents);

  // The same kind of event with the same name, whatever else differs.
  bool resembles(const simulate::RunEvent& event) const;
  bool matches(const simulate::RunEvent& event) const;

  data::Node place;
  simulate::RunEvent::Kind kind = simulate::RunEvent::Kind::Note;
  std::optional<CallPattern> subject;
  std::optional<std::vector<CallPattern>> steps;
  std::optional<std::size_t> agent;
  std::uint64_t first_tick = 0;
  std::uint64_t last_tick = std::numeric_limits<std::uint64_t>::max();
  std::optional<Outcome> outcome;
  std::optional<Reason> reason;
};

// On one line, much as it was written.
std::string flow_text(const data::Node& node);

}  // namespace dandori::tools::suite
