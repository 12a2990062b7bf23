#include "tools/codegen/api.hpp"

namespace dandori::tools::codegen {
namespace {

namespace fs = std::filesystem;

std::string for_make(const fs::path& path, std::string_view special) {
  std::string text;
  for (const char character : path.generic_string()) {
    if (special.find(character) != std::string_view::npos) text += '\\';
    if (character == '$') text += '$';
    text += character;
  }
  return text;
}

std::string as_prerequisite(const fs::path& path) { return for_make(path, " #:"); }

// A `%` would make the rule a pattern.
std::string as_target(const fs::path& path) { return for_make(path, " #:%"); }

}  // namespace

// The empty rules let Make go on when an import has been deleted.
Expected<std::string> make_rules(const std::string& output, const std::vector<fs::path>& inputs) {
  return guarded([&] {
    std::string rule = as_target(output) + ":";
    std::string empty_rules;
    for (const fs::path& input : inputs) {
      rule += " " + as_prerequisite(input);
      if (&input != inputs.data()) empty_rules += as_target(input) + ":\n";
    }
    return rule + "\n" + empty_rules;
  });
}

}  // namespace dandori::tools::codegen
