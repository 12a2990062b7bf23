// What a caller asks for: which files to load, how to set a character up, and how long a search may take. Plans,
// explanations, scenarios and suites all take these.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "tools/common/snippet.hpp"

namespace dandori::tools::project {

struct Sources {
  std::vector<std::string> files;
  std::vector<std::string> import_folders;
};

struct SetupRequest {
  std::optional<Snippet> agent;
  std::optional<std::string> loadout;  // a path
  std::vector<std::string> states;     // paths; a later file overrides an earlier one
  std::vector<Snippet> assignments;    // "health(wolf)=3"
  std::vector<Snippet> preferences;    // "quiet weight 2: never(did(roar))"
  std::vector<Snippet> requirements;   // "alive: always(hp > 0)"
};

struct SearchOptions {
  static constexpr double kDefaultSeconds = 10;
  static constexpr std::uint64_t kDefaultMegabytes = 1024;

  bool first = false;
  std::uint64_t seed = 0;
  std::optional<double> seconds;
  std::optional<std::uint64_t> work;
  std::optional<std::uint64_t> megabytes;

  std::size_t bytes() const { return static_cast<std::size_t>(megabytes.value_or(kDefaultMegabytes) << 20); }
};

}  // namespace dandori::tools::project
