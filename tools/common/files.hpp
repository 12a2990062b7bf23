// Telling files apart by their extensions, in any case, and finding them in folders. All tools go by the same rules, so
// that a folder means the same files to each.
#pragma once

#include <filesystem>
#include <initializer_list>
#include <string_view>
#include <vector>

namespace dandori::tools {

bool has_extension(const std::filesystem::path& path, std::string_view lower_case_extension);

// The files with these extensions in a folder and below it, sorted. Hidden folders and links to folders are passed
// over.
std::vector<std::filesystem::path> files_under(const std::filesystem::path& folder,
                                               std::initializer_list<std::string_view> extensions);
inline std::vector<std::filesystem::path> sources_under(const std::filesystem::path& folder) {
  return files_under(folder, {".htn"});
}

}  // namespace dandori::tools
