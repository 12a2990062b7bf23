#include <fmt/core.h>

#include "tools/common/files.hpp"
#include "tools/common/messages.hpp"
#include "tools/suite/api.hpp"

namespace dandori::tools::suite {
namespace {

std::vector<std::string> suite_paths(const std::vector<std::string>& given) {
  std::vector<std::string> paths;
  for (const std::string& path : given) {
    std::error_code ignored;
    if (has_extension(path, ".htn") || has_extension(path, ".htnb")) {
      throw BadInput({{.file = path, .message = "this is a domain; give a suite that names it under 'files'"}});
    }
    if (!std::filesystem::is_directory(path, ignored)) {
      paths.push_back(path);
      continue;
    }
    const std::size_t before = paths.size();
    for (const std::filesystem::path& file : files_under(path, {".yaml", ".yml", ".json"})) {
      if (has_extension(file.stem(), ".test")) paths.push_back(file.string());
    }
    if (paths.size() == before)
      fail(fmt::format("the folder {} has no suite: no name ends in .test.yaml", quoted(path)));
  }
  return paths;
}

}  // namespace

Expected<std::vector<std::string>> find_suites(const std::vector<std::string>& paths) {
  return guarded([&] { return suite_paths(paths); });
}

}  // namespace dandori::tools::suite
