// From the files that a caller names to modules, which are all that the runtime takes. Sources, HDDL and compiled
// modules differ only here.
#pragma once

#include <filesystem>
#include <span>
#include <vector>

#include "dandori/compiler.hpp"
#include "tools/common/monitor.hpp"
#include "tools/project/options.hpp"

namespace dandori::tools::project {

struct Modules {
  std::vector<Input> modules;  // each with its bytes as the contents
  std::vector<std::filesystem::path> files_read;
  std::vector<Diagnostic> warnings;  // already shown
};

// Both show the compiler's warnings, and throw BadInput after an error.
Modules compile_files(const Sources& inputs, Monitor& monitor, CompileOptions options = {});
// Where all files are modules already, they stay apart, and reach the runtime as they would in a game.
Modules load_files(const Sources& inputs, Monitor& monitor);

bool has_hddl(const Sources& inputs);

inline std::span<const std::byte> bytes_of(const Input& module) { return std::as_bytes(std::span(*module.contents)); }

}  // namespace dandori::tools::project
