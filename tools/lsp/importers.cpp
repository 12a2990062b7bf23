#include "tools/lsp/importers.hpp"

#include <algorithm>

#include "dandori/analysis.hpp"
#include "text/unicode.hpp"
#include "tools/common/files.hpp"
#include "tools/lsp/document.hpp"
#include "tools/lsp/transport.hpp"

namespace dandori::tools::lsp {

std::set<std::string> quoted_source_names(std::string_view text) {
  constexpr std::size_t kExtension = std::string_view(".htn").size();
  std::set<std::string> names;
  for (std::size_t end = kExtension + 1; (end = text.find('"', end)) != std::string_view::npos; ++end) {
    if (text[end - kExtension] != '.') continue;
    const std::size_t begin = text.find_last_of("\"/\n", end - 1) + 1;
    const std::string_view name = text.substr(begin, end - begin);
    if (has_extension(path_of_text(name), ".htn")) names.insert(compiler::normalise(name));
  }
  return names;
}

ImportedNames read_imported_names(const std::vector<std::filesystem::path>& files) {
  ImportedNames imports;
  for (const std::filesystem::path& file : files) {
    const std::optional<std::string> text = read_source_as_written(file);
    if (text) imports.emplace(editor::file_key(file), quoted_source_names(*text));
  }
  return imports;
}

std::vector<std::string> importers_of(const std::string& key, const ImportedNames& imports) {
  std::multimap<std::string_view, const std::string*> by_name;
  for (const auto& [importer, names] : imports) {
    for (const std::string& name : names) by_name.emplace(name, &importer);
  }
  std::vector<std::string> found = {key};
  std::set<std::string_view> seen = {key};
  for (std::size_t next = 0; next < found.size(); ++next) {
    const auto [first, end] = by_name.equal_range(compiler::normalise(found[next].substr(found[next].rfind('/') + 1)));
    for (auto importer = first; importer != end; ++importer) {
      if (seen.insert(*importer->second).second) found.push_back(*importer->second);
    }
  }
  std::reverse(found.begin(), found.end());
  return found;
}

}  // namespace dandori::tools::lsp
