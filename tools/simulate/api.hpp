// The entry point for playing a scenario: agents act in a world that a YAML file describes in place of a game, and all
// that happens is recorded. docs/scenarios.md is the user's view.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "tools/common/expected.hpp"
#include "tools/common/monitor.hpp"
#include "tools/project/options.hpp"
#include "tools/simulate/record.hpp"

namespace dandori::tools::simulate {

struct RunOptions {
  std::uint64_t ticks = 100;
  project::SearchOptions search;  // the time limit is for the whole run, and the others are for each search
  bool scores = false;
  bool is_checked = false;  // the same scenario has been played before, so it needs no dry run
};

struct Request {
  project::Sources sources;
  project::SetupRequest setup;
  std::vector<std::string> scenarios;  // paths; a later file adds to an earlier one
  RunOptions options;
  std::vector<Snippet> only;                // the agents or stems to show, or none for all
  std::optional<std::uint64_t> capture_at;  // capture the last search of a shown agent up to this tick
  bool profile = false;                     // of the shown agents
};

// Plain data, which needs nothing else to stay alive.
struct Simulation {
  RunRecord record;
  std::vector<bool> shown;         // for each of the record's agents
  std::string stop;                // why it ended early, or empty
  std::vector<std::string> notes;  // on agents that have no goal
  RunCapture capture;
  std::optional<Diagnostic> cut;  // a note on what it was busy with, if it ended inside a tick
  std::optional<RunProfile> profile;
};

Expected<Simulation> simulate(const Request& request, Monitor& monitor);

}  // namespace dandori::tools::simulate
