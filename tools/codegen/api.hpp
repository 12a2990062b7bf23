// The entry points for the files that `compile` writes for a game's build: a C++ header, so that a misspelt name fails
// to compile, and a depfile, so that a changed import is compiled again. docs/embedding.md shows both.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "tools/common/expected.hpp"
#include "tools/project/project.hpp"

namespace dandori::tools::codegen {

struct HeaderOptions {
  std::filesystem::path path;              // only its name counts, as the default namespace
  std::optional<std::string> name_space;   // may be nested with "::"
  std::optional<std::string_view> module;  // bytes to embed
};
// The text of a header with the project's names.
Expected<std::string> cpp_header(project::Project& project, const HeaderOptions& options);

// Says, as Make rules, that the output is made from the inputs. Fails on a path that Make, Ninja or CMake would
// misread.
Expected<std::string> make_rules(const std::string& output, const std::vector<std::filesystem::path>& inputs);

}  // namespace dandori::tools::codegen
