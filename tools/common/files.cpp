#include "tools/common/files.hpp"

#include <algorithm>
#include <cctype>
#include <new>

namespace dandori::tools {

bool has_extension(const std::filesystem::path& path, std::string_view lower_case_extension) {
  return std::ranges::equal(path.extension().string(), lower_case_extension,
                            [](unsigned char written, char wanted) { return std::tolower(written) == wanted; });
}

std::vector<std::filesystem::path> files_under(const std::filesystem::path& folder,
                                               std::initializer_list<std::string_view> extensions) {
  namespace fs = std::filesystem;
  std::vector<fs::path> files;
  std::error_code error;
  for (fs::recursive_directory_iterator entry(folder, fs::directory_options::skip_permission_denied, error);
       !error && entry != fs::recursive_directory_iterator(); entry.increment(error)) {
    std::error_code ignored;
    if (entry->path().filename().string().starts_with('.')) {
      entry.disable_recursion_pending();
    } else if (std::ranges::any_of(extensions,
                                   [&](std::string_view wanted) { return has_extension(entry->path(), wanted); }) &&
               entry->is_regular_file(ignored)) {
      files.push_back(entry->path());
    }
  }
  if (error == std::errc::not_enough_memory) throw std::bad_alloc();
  std::sort(files.begin(), files.end());
  return files;
}

}  // namespace dandori::tools
