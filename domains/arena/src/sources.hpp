// The files that a game's modules come from, and noticing when one is saved.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

namespace arena {

struct Module {
  std::vector<std::byte> bytes;
  std::string label;
};

class Sources {
 public:
  // `baked` is a module that the build has made, to be added after the source's.
  explicit Sources(std::filesystem::path root, std::filesystem::path baked = {})
      : root_(std::move(root)), baked_(std::move(baked)) {}

  // Throws std::runtime_error with the first error, its line and a caret.
  std::vector<Module> build();
  // Since they were last built.
  bool have_changed() const;

 private:
  std::filesystem::path root_;
  std::filesystem::path baked_;
  std::map<std::filesystem::path, std::string> contents_;
};

}  // namespace arena
