// Which sources on the disk may import a file. References and renaming have to look there, and compiling the whole
// workspace to find out would be slow. It goes by the file's name alone, so it may give too many.
#pragma once

#include <filesystem>
#include <map>
#include <set>
#include <string>
#include <vector>

namespace dandori::tools::lsp {

// The names, without folders, of the .htn files that the text has in quotes.
std::set<std::string> quoted_source_names(std::string_view text);

using ImportedNames = std::map<std::string, std::set<std::string>>;  // by the key of the importer

ImportedNames read_imported_names(const std::vector<std::filesystem::path>& files);

// Directly or not, the farthest first, and the file itself last.
std::vector<std::string> importers_of(const std::string& key, const ImportedNames& imports);

}  // namespace dandori::tools::lsp
