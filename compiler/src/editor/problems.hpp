// The compiler's and the linker's messages as an editor wants them: with a span to underline, and with an error in an
// imported file also shown on the import.
#pragma once

#include "checked_project.hpp"
#include "editor/index.hpp"

namespace dandori::editor {

// Each with its notes.
std::vector<Problem> compile_problems(const std::vector<Diagnostic>& diagnostics);

// From linking the top level, and each agent that the first file declares.
std::vector<Problem> link_problems(const compiler::Project& project, const Index& index,
                                   std::span<const std::byte> module);

// Those in the source, and on each of its imports the first error behind it.
std::vector<Problem> problems_seen_from(const Indexed& source, const std::string& key, const std::vector<Problem>& all);

}  // namespace dandori::editor
