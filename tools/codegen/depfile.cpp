// One text has to serve Make, Ninja and CMake. They all undo only three escapes: `\ `, `\#` and `$$`.
#include <fmt/core.h>

#include <algorithm>

#include "tools/codegen/api.hpp"

namespace dandori::tools::codegen {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void refuse_path(const fs::path& path, std::string_view what, std::string_view advice = {}) {
  throw BadInput({{.file = path.generic_string(),
                   .message = fmt::format("a depfile cannot hold a path with {}; rename it{}", what, advice)}});
}

// A drive's colon is not looked at, since all three read it as it stands.
void check_for_all_readers(const fs::path& path) {
  const std::string text = path.generic_string().substr(path.root_name().generic_string().size());
  if (std::ranges::any_of(text, [](unsigned char byte) { return byte < ' ' || byte == 0x7F; }))
    refuse_path(path, "a control character, such as a tab or a line break");
  if (const std::size_t at = text.find_first_of(":;|\\*?\"<>^`"); at != std::string::npos)
    refuse_path(path, fmt::format("'{}'", text[at]));
}

// Make would read a pattern, an assignment, a home folder or an archive's member, and go on without the rule.
std::optional<char> misread_by_make(const fs::path& path, bool is_target) {
  const std::string text = path.generic_string();
  if (is_target && text.find('%') != std::string::npos) return '%';
  if (text.find('=') != std::string::npos) return '=';
  if (path.lexically_normal().generic_string().starts_with('~')) return '~';
  if (text.ends_with(')') && text.find('(') != std::string::npos) return ')';
  return std::nullopt;
}

std::string escaped_path(const fs::path& path) {
  std::string text;
  for (const char character : path.generic_string()) {
    if (character == ' ' || character == '#') text += '\\';
    if (character == '$') text += '$';
    text += character;
  }
  return text;
}

}  // namespace

Expected<std::string> make_rules(const std::string& output, const std::vector<fs::path>& inputs) {
  return guarded([&] {
    // CMake names its outputs in full, and escapes the rule again for Make. It must work in any folder that it can.
    const bool may_be_for_cmake = fs::path(output).is_absolute();
    const auto written = [&](const fs::path& path, bool is_target) {
      check_for_all_readers(path);
      if (const auto misread = misread_by_make(path, is_target); misread && !may_be_for_cmake) {
        refuse_path(path, fmt::format("this '{}', which Make would misread", *misread),
                    ", or for Ninja or CMake give --output as an absolute path");
      }
      return escaped_path(path);
    };
    std::string rule = written(output, true) + ":";
    // These let Make go on when an import has been deleted.
    std::string empty_rules;
    for (const fs::path& input : inputs) {
      rule += " " + written(input, false);
      if (&input != inputs.data() && !misread_by_make(input, true)) empty_rules += escaped_path(input) + ":\n";
    }
    return rule + "\n" + empty_rules;
  });
}

}  // namespace dandori::tools::codegen
