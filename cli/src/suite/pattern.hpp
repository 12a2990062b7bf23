// What a test says about steps and events. Names are checked when they are read, so a misspelt one cannot pass as
// absent.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "data/values.hpp"
#include "run/record.hpp"

namespace dandori::cli {

class Cast;

// `hit` matches any arguments, and `hit(_, 3)` any first one.
struct CallPattern {
  RunCall call;
  bool matches(const RunCall& actual) const;
};

// The names that a pattern may have. Each call throws BadInput.
class PatternReader {
 public:
  enum class Subject : std::uint8_t { Step, Task, Goal, Action, Preference };

  PatternReader(Library& library, std::vector<Domain> domains, const SpawnedObjects* spawned = nullptr)
      : library_(library), domains_(std::move(domains)), values_(library, spawned) {}

  CallPattern read(const Node& node, Subject subject);
  std::vector<CallPattern> read_list(const Node& node, Subject subject);

 private:
  struct Signature {
    std::string_view name;
    std::span<const ParameterInfo> parameters;
  };
  std::vector<Signature> signatures(Subject subject);

  Library& library_;
  std::vector<Domain> domains_;
  ValueReader values_;
};

bool all_match(std::span<const CallPattern> patterns, std::span<const RunCall> calls);

struct EventPattern {
  EventPattern(const Node& node, PatternReader& reader, const Cast& cast);

  // The same kind of event with the same name, whatever else differs.
  bool resembles(const RunEvent& event) const;
  bool matches(const RunEvent& event) const;

  Node place;
  RunEvent::Kind kind = RunEvent::Kind::Note;
  std::optional<CallPattern> subject;
  std::optional<std::vector<CallPattern>> steps;
  std::optional<std::size_t> agent;
  std::uint64_t first_tick = 0;
  std::uint64_t last_tick = std::numeric_limits<std::uint64_t>::max();
  std::optional<Outcome> outcome;
  std::optional<Reason> reason;
};

// On one line, much as it was written.
std::string flow_text(const Node& node);

}  // namespace dandori::cli
