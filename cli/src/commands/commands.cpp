#include "commands/commands.hpp"

#include <map>

#include "tools/common/errors.hpp"
#include "tools/common/files.hpp"
#include "tools/project/api.hpp"

namespace dandori::cli {
namespace {

void check_not_an_input(const std::string& output, const std::vector<std::filesystem::path>& inputs) {
  const auto refuse = [&](std::string message) { throw BadInput({{.file = output, .message = std::move(message)}}); };
  if (output.empty()) fail("the name of an output file is empty");
  if (has_extension(output, ".htn") || project::has_hddl({{output}}))
    refuse("an output cannot have a source's name; a module's ends in .htnb");
  for (const std::filesystem::path& input : inputs) {
    std::error_code ignored;
    if (std::filesystem::equivalent(output, input, ignored)) refuse("the output would replace this input");
  }
}

}  // namespace

project::SetupRequest SetupOptions::request() const {
  return {.agent = snippet_of("--agent", agent),
          .loadout = loadout,
          .states = states,
          .assignments = snippets_of("--set", assignments),
          .preferences = snippets_of("--prefer", preferences),
          .requirements = snippets_of("--require", requirements)};
}

std::optional<Snippet> snippet_of(const std::string& flag, const std::optional<std::string>& value) {
  return value ? std::optional(Snippet{flag, *value}) : std::nullopt;
}

std::vector<Snippet> snippets_of(const std::string& flag, const std::vector<std::string>& values) {
  std::vector<Snippet> snippets;
  snippets.reserve(values.size());
  for (const std::string& value : values) snippets.push_back({flag, value});
  return snippets;
}

void check_outputs(const std::vector<OutputFlag>& outputs, const std::vector<std::filesystem::path>& inputs) {
  std::map<std::filesystem::path, std::string_view> flags;
  for (const auto& [flag, path] : outputs) {
    if (!path) continue;
    check_not_an_input(*path, inputs);
    // A pipe, as /dev/stdout may be, has no canonical path.
    std::error_code error;
    const std::filesystem::path real = weakly_canonical(std::filesystem::absolute(*path), error);
    const auto [earlier, is_new] = flags.emplace(error ? std::filesystem::path(*path) : real, flag);
    if (!is_new) fail(fmt::format("{} and {} name the same file", flag, earlier->second));
  }
}

void check_page_name(const std::string& path) {
  if (path.empty()) fail("the name of an output file is empty");
  for (const char* extension : {".htn", ".htnb", ".htnc", ".hddl", ".yaml", ".yml", ".json"}) {
    if (has_extension(path, extension))
      throw BadInput({{.file = path, .message = "this could be an input; the name after --html should end in .html"}});
  }
}

Exit exit_for(Status status) {
  if (has_plan(status)) return Exit::Done;
  return status == Status::NoPlan ? Exit::No : Exit::Limit;
}

}  // namespace dandori::cli
