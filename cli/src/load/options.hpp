// The arguments that several commands share.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace dandori::cli {

constexpr std::uint64_t kMostTicks = 1'000'000'000;

struct InputOptions {
  std::vector<std::string> files;
  std::vector<std::string> import_folders;
};

struct SetupOptions {
  std::optional<std::string> agent;
  std::optional<std::string> loadout;
  std::vector<std::string> states;
  std::vector<std::string> assignments;
  std::vector<std::string> preferences;
  std::vector<std::string> requirements;
};

struct SearchOptions {
  static constexpr double kDefaultSeconds = 10;

  bool first = false;
  std::uint64_t seed = 0;
  std::optional<double> seconds;
  std::optional<std::uint64_t> work;
  std::uint64_t megabytes = 1024;
};

}  // namespace dandori::cli
