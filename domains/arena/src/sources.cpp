#include "sources.hpp"

#include <algorithm>
#include <fstream>
#include <span>
#include <sstream>

#include "dandori/compiler.hpp"

namespace arena {
namespace {

// The files are small, and a time stamp can miss the second of two quick saves.
std::string contents_of(const std::filesystem::path& path) {
  std::ostringstream text;
  text << std::ifstream(path, std::ios::binary).rdbuf();
  return text.str();
}

std::string first_error(const dandori::Compilation& compilation) {
  for (dandori::Diagnostic diagnostic : compilation.diagnostics) {
    if (diagnostic.severity != dandori::Severity::Error) continue;
    diagnostic.file = std::filesystem::path(diagnostic.file).filename().string();
    return dandori::render(diagnostic);
  }
  return "";
}

}  // namespace

std::vector<Module> Sources::build() {
  // Read before compiling, so that a save in between shows as a change. Files that a broken import hides stay watched.
  contents_.try_emplace(root_);
  if (!baked_.empty()) contents_.try_emplace(baked_);
  for (auto& [path, contents] : contents_) contents = contents_of(path);
  dandori::Compilation compilation = dandori::compile({{root_}});
  for (const std::filesystem::path& path : compilation.files_read) contents_.try_emplace(path, contents_of(path));
  if (!compilation) throw std::runtime_error(first_error(compilation));

  std::vector<Module> modules = {{std::move(compilation.module), root_.stem().string()}};
  if (baked_.empty()) return modules;
  const std::span<const std::byte> bytes = std::as_bytes(std::span(contents_[baked_]));
  if (bytes.empty()) throw std::runtime_error(baked_.string() + ": cannot be read, or is empty");
  modules.push_back({{bytes.begin(), bytes.end()}, baked_.filename().string()});
  return modules;
}

bool Sources::have_changed() const {
  return std::ranges::any_of(contents_, [](const auto& file) { return contents_of(file.first) != file.second; });
}

}  // namespace arena
