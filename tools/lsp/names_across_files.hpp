// References and renaming, in every file of the workspace that can see a name. One compilation knows only the files
// that it imports, so these put several together.
#pragma once

#include "tools/lsp/workspace.hpp"

namespace dandori::tools::lsp {

// In order of file and position. Empty if there is no name there.
std::vector<editor::Occurrence> references_to(Workspace& workspace, const std::string& key, editor::Position position);

// These throw a RequestError that says why the name cannot be changed.
editor::Hover name_to_rename(Workspace& workspace, const std::string& key, editor::Position position);
// The renamed files are compiled, to see that every name in them means what it did.
std::vector<editor::Span> spans_to_rename(Workspace& workspace, const std::string& key, editor::Position position,
                                          const std::string& new_name);

}  // namespace dandori::tools::lsp
