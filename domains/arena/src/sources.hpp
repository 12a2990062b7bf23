// The .htn files of a game, compiled again whenever one is saved.
#pragma once

#include <filesystem>
#include <map>
#include <string>

#include "dandori/compiler.hpp"

namespace arena {

class Sources {
 public:
  explicit Sources(std::filesystem::path root) : root_(std::move(root)) {}

  const std::filesystem::path& root() const { return root_; }
  dandori::Compilation compile();
  // Since they were last compiled.
  bool have_changed() const;

 private:
  std::filesystem::path root_;
  std::map<std::filesystem::path, std::string> contents_;
};

// The first error, with its line and a caret.
std::string first_error(const dandori::Compilation& compilation);

}  // namespace arena
