#include <iostream>

#include "commands/commands.hpp"
#include "system.hpp"
#include "tools/lsp/api.hpp"

namespace dandori::cli {

Exit run_lsp(const LspCommand& command, Console& console) {
  if (is_terminal(stdin)) console.note("waiting for an editor's messages; Ctrl-C ends it");
  use_binary_streams();
  return lsp::serve(std::cin, console, command.import_folders, console).or_throw() ? Exit::Done : Exit::No;
}

}  // namespace dandori::cli
