// The language server.
#pragma once

#include <iosfwd>
#include <string>
#include <vector>

#include "support/console.hpp"

namespace dandori::cli::lsp {

// Until `exit` or the end of the input. True if `shutdown` came first.
bool serve(std::istream& input, Console& console, const std::vector<std::string>& import_folders);

}  // namespace dandori::cli::lsp
