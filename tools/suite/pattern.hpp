// Patterns, with which a test speaks of steps and events without giving all their details, as in `hit(_, 3)`. Names are
// checked when they are read, so a misspelt one cannot pass as absent.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "tools/data/values.hpp"
#include "tools/simulate/run.hpp"

namespace dandori::tools::suite {

// `hit` matches any arguments, and `hit(_, 3)` any first one. A stem matches all that are numbered after it.
struct CallPattern {
  simulate::RunCall call;
  const simulate::ScenarioAgents* scenario_agents = nullptr;
  float tolerance = 0;  // a vector matches those that are at most so far from it
  bool matches(const simulate::RunCall& actual) const;
};

// The names that a pattern may have. Each call throws BadInput.
class PatternReader {
 public:
  enum class Subject : std::uint8_t { Step, Task, Goal, Action, Preference, Event, Resource };

  PatternReader(Library& library, std::vector<Domain> domains, float tolerance,
                const simulate::ScenarioAgents* scenario_agents = nullptr)
      : library_(library),
        domains_(std::move(domains)),
        tolerance_(tolerance),
        scenario_agents_(scenario_agents),
        values_(library, scenario_agents == nullptr ? nullptr : &scenario_agents->spawnable()) {}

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
  float tolerance_;
  const simulate::ScenarioAgents* scenario_agents_;
  data::ValueReader values_;
};

bool all_match(std::span<const CallPattern> patterns, std::span<const simulate::RunCall> calls);

struct EventPattern {
  enum class Use : std::uint8_t {
    Single,
    Counted,  // it may have the keys of a Tally too
    Lasting,  // likewise, and it names what lasts: `action`, `goal` or `hold`; its kind is then that of the start
  };

  EventPattern(const data::Node& node, Use use, PatternReader& reader, const simulate::Run& of);

  // Whether it is an event of one of these agents.
  bool is_about(const simulate::RunEvent& event) const;

  // The same kind of event with the same name, whatever else differs.
  bool resembles(const simulate::RunEvent& event) const;
  bool matches(const simulate::RunEvent& event) const;

  data::Node place;
  const simulate::Run* run;
  simulate::RunEvent::Kind kind = simulate::RunEvent::Kind::Note;
  std::optional<CallPattern> subject;
  std::optional<std::vector<CallPattern>> steps;
  std::optional<simulate::AgentChoice> agents;
  std::uint64_t first_tick = 0;
  std::uint64_t last_tick = std::numeric_limits<std::uint64_t>::max();
  std::optional<Outcome> outcome;
  std::optional<Reason> reason;
};

// "tick 3: gob: start MoveTo(gate)"
std::string event_line(const simulate::RunRecord& record, const simulate::RunEvent& event);

// On one line, much as it was written.
std::string flow_text(const data::Node& node);

}  // namespace dandori::tools::suite
