#include "sources.hpp"

#include <algorithm>
#include <fstream>
#include <sstream>

namespace arena {
namespace {

// The files are small, and a time stamp can miss the second of two quick saves.
std::string contents_of(const std::filesystem::path& path) {
  std::ostringstream text;
  text << std::ifstream(path, std::ios::binary).rdbuf();
  return text.str();
}

}  // namespace

dandori::Compilation Sources::compile() {
  // Read before compiling, so that a save in between shows as a change. Files that a broken import hides stay watched.
  contents_.try_emplace(root_);
  for (auto& [path, contents] : contents_) contents = contents_of(path);
  dandori::Compilation compilation = dandori::compile({{root_}});
  for (const std::filesystem::path& path : compilation.files_read) contents_.try_emplace(path, contents_of(path));
  return compilation;
}

bool Sources::have_changed() const {
  return std::ranges::any_of(contents_, [](const auto& file) { return contents_of(file.first) != file.second; });
}

std::string first_error(const dandori::Compilation& compilation) {
  for (dandori::Diagnostic diagnostic : compilation.diagnostics) {
    if (diagnostic.severity != dandori::Severity::Error) continue;
    diagnostic.file = std::filesystem::path(diagnostic.file).filename().string();
    return dandori::render(diagnostic);
  }
  return "";
}

}  // namespace arena
