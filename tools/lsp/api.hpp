// The entry point of the language server, which answers an editor's questions about .htn sources in the Language
// Server Protocol. It works on any pair of streams. docs/editors.md lists what it offers.
#pragma once

#include <iosfwd>
#include <string>
#include <vector>

#include "tools/common/expected.hpp"
#include "tools/common/monitor.hpp"
#include "tools/common/text_sink.hpp"

namespace dandori::tools::lsp {

// Until `exit`, the end of the input, or the first message after the Monitor cancels. True if `shutdown` came first.
Expected<bool> serve(std::istream& input, TextSink& output, const std::vector<std::string>& import_folders,
                     Monitor& monitor);

}  // namespace dandori::tools::lsp
