#include "commands/commands.hpp"

#include "tools/common/errors.hpp"
#include "tools/common/files.hpp"

namespace dandori::cli {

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
