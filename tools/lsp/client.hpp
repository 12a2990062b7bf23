// What an editor has declared that it takes. Where it says nothing, it gets what the protocol's first version had.
#pragma once

#include <nlohmann/json.hpp>
#include <set>

namespace dandori::tools::lsp {

using Json = nlohmann::json;

// What a JSON pointer leads to, or null.
Json part_of(const Json& whole, const char* pointer);

// The values of SymbolKind or of CompletionItemKind that an editor has icons for.
class Kinds {
 public:
  explicit Kinds(const Json& value_set);
  // `older` is a kind of the first version, which all editors know.
  int choose(int wanted, int older) const { return declared_.contains(wanted) ? wanted : older; }

 private:
  std::set<int> declared_;
};

struct Client {
  explicit Client(const Json& capabilities = {});

  bool watches_files;
  bool has_workspace_folders;
  bool reports_saves;
  bool prepares_renames;
  bool takes_markup;
  bool prefers_markdown;
  bool takes_nested_symbols;
  bool takes_related_information;
  bool takes_diagnostic_versions;
  Kinds symbol_kinds;
  Kinds completion_kinds;
};

}  // namespace dandori::tools::lsp
