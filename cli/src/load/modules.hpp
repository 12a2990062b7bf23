// From the FILE arguments to modules.
#pragma once

#include <filesystem>
#include <span>
#include <vector>

#include "dandori/compiler.hpp"
#include "load/options.hpp"
#include "support/console.hpp"

namespace dandori::cli {

struct Modules {
  std::vector<Input> modules;  // each with its bytes as the contents
  std::vector<std::filesystem::path> files_read;
  std::vector<Diagnostic> warnings;  // already shown
};

// Both show the compiler's warnings, and throw BadInput after an error.
Modules compile_files(const InputOptions& inputs, Console& console, CompileOptions options = {});
// Where all files are modules already, they stay apart, and reach the runtime as they would in a game.
Modules load_files(const InputOptions& inputs, Console& console);

bool has_hddl(const InputOptions& inputs);
bool has_extension(const std::filesystem::path& path, std::string_view lower_case_extension);

// The files with these extensions in a folder and below it, sorted. Hidden folders and links to folders are passed
// over.
std::vector<std::filesystem::path> files_under(const std::filesystem::path& folder,
                                               std::initializer_list<std::string_view> extensions);
inline std::vector<std::filesystem::path> sources_under(const std::filesystem::path& folder) {
  return files_under(folder, {".htn"});
}

inline std::span<const std::byte> bytes_of(const Input& module) { return std::as_bytes(std::span(*module.contents)); }

}  // namespace dandori::cli
