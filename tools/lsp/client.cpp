#include "tools/lsp/client.hpp"

namespace dandori::tools::lsp {
namespace {

// The list is in the editor's order of preference.
bool has_markdown_first(const Json& formats) {
  for (const Json& format : formats) {
    if (format == "markdown" || format == "plaintext") return format == "markdown";
  }
  return false;
}

}  // namespace

Json part_of(const Json& whole, const char* pointer) {
  const Json::json_pointer path(pointer);
  return whole.contains(path) ? whole.at(path) : Json();
}

Kinds::Kinds(const Json& value_set) {
  for (const Json& kind : value_set) {
    if (kind.is_number_integer()) declared_.insert(kind.get<int>());
  }
}

Client::Client(const Json& capabilities)
    : watches_files(part_of(capabilities, "/workspace/didChangeWatchedFiles/dynamicRegistration") == true),
      has_workspace_folders(part_of(capabilities, "/workspace/workspaceFolders") == true),
      reports_saves(part_of(capabilities, "/textDocument/synchronization/didSave") == true),
      prepares_renames(part_of(capabilities, "/textDocument/rename/prepareSupport") == true),
      takes_markup(!part_of(capabilities, "/textDocument/hover/contentFormat").empty()),
      prefers_markdown(has_markdown_first(part_of(capabilities, "/textDocument/hover/contentFormat"))),
      takes_nested_symbols(part_of(capabilities, "/textDocument/documentSymbol/hierarchicalDocumentSymbolSupport") ==
                           true),
      takes_related_information(part_of(capabilities, "/textDocument/publishDiagnostics/relatedInformation") == true),
      takes_diagnostic_versions(part_of(capabilities, "/textDocument/publishDiagnostics/versionSupport") == true),
      symbol_kinds(part_of(capabilities, "/textDocument/documentSymbol/symbolKind/valueSet")),
      completion_kinds(part_of(capabilities, "/textDocument/completion/completionItemKind/valueSet")) {}

}  // namespace dandori::tools::lsp
