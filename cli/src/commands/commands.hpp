// Each command's flags, as a struct that program.cpp fills, and the function that runs it. A command checks its flags,
// calls the libraries in tools/, prints, and chooses the exit code. It throws BadInput for the exit code of that name.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "console.hpp"
#include "tools/project/bake.hpp"
#include "tools/project/options.hpp"

namespace dandori::cli {

enum class Exit : std::uint8_t { Done = 0, No = 1, BadInput = 2, Limit = 3 };

// The flags that choose a character and its state.
struct SetupOptions {
  std::optional<std::string> agent;
  std::optional<std::string> loadout;
  std::vector<std::string> states;
  std::vector<std::string> assignments;
  std::vector<std::string> preferences;
  std::vector<std::string> requirements;

  project::SetupRequest request() const;
};

// A flag's values, labelled so that a diagnostic names the flag.
std::optional<Snippet> snippet_of(const std::string& flag, const std::optional<std::string>& value);
std::vector<Snippet> snippets_of(const std::string& flag, const std::vector<std::string>& values);

struct OutputFlag {
  std::string_view flag;
  std::optional<std::string> path;
};
// Refuses an output that would replace a source, one of the inputs or another output.
void check_outputs(const std::vector<OutputFlag>& outputs, const std::vector<std::filesystem::path>& inputs);

// Refuses a name after --html that an input could have, since the page would replace it.
void check_page_name(const std::string& path);

// Of `plan` and `explain`.
Exit exit_for(Status status);

struct CheckCommand {
  project::Sources inputs;
  SetupOptions setup;
};
Exit run_check(const CheckCommand& command, Console& console);

struct CompileCommand {
  project::Sources inputs;
  project::BakeRequest data;
  std::string output;
  std::optional<std::string> depfile;
  std::optional<std::string> header;
  std::optional<std::string> name_space;
  bool embed = false;
  bool separate = false;
  bool strip = false;
};
Exit run_compile(const CompileCommand& command, Console& console);

struct ExplainCommand {
  project::Sources inputs;
  SetupOptions setup;
  project::SearchOptions search;
  std::optional<std::string> task;
  std::optional<std::string> capture;
  std::optional<std::string> query;
  std::optional<std::string> why_not;
  std::optional<std::string> html;
  bool json = false;
};
Exit run_explain(const ExplainCommand& command, Console& console);

struct FmtCommand {
  std::vector<std::string> files;
  bool check = false;
};
Exit run_fmt(const FmtCommand& command, Console& console);

struct InspectCommand {
  project::Sources inputs;
  SetupOptions setup;
  bool dot = false;
};
Exit run_inspect(const InspectCommand& command, Console& console);

struct LspCommand {
  std::vector<std::string> import_folders;
};
Exit run_lsp(const LspCommand& command, Console& console);

struct PlanCommand {
  project::Sources inputs;
  SetupOptions setup;
  project::SearchOptions search;
  std::optional<std::string> task;
  bool json = false;
  bool ipc = false;
};
Exit run_plan(const PlanCommand& command, Console& console);

struct RunCommand {
  project::Sources inputs;
  SetupOptions setup;
  project::SearchOptions search;
  std::vector<std::string> scenarios;
  std::uint64_t ticks = 100;
  std::vector<std::string> only;
  bool scores = false;
  bool profile = false;
  bool json = false;
  bool changes = false;
  std::optional<std::string> capture;
  std::uint64_t capture_at = UINT64_MAX;
  std::optional<std::string> html;
};
Exit run_run(const RunCommand& command, Console& console);

struct SampleCommand {
  std::vector<std::string> models;
  std::optional<std::string> rig;
  std::optional<std::string> root;
  std::optional<std::string> clips;
  std::optional<std::string> output;
  std::optional<std::string> depfile;
  bool json = false;
};
Exit run_sample(const SampleCommand& command, Console& console);

struct TestCommand {
  std::vector<std::string> suites;
  std::vector<std::string> import_folders;
  std::optional<std::string> filter;
  std::optional<std::string> junit;
};
Exit run_test(const TestCommand& command, Console& console);

}  // namespace dandori::cli
