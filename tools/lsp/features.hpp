// The answers to an editor's requests about a document, such as hover and rename. The compiler's Analysis finds them;
// this puts them into the protocol's JSON, in the forms that the editor has said it takes.
#pragma once

#include <nlohmann/json.hpp>

#include "tools/lsp/workspace.hpp"

namespace dandori::tools::lsp {

using Json = nlohmann::json;

// What a JSON pointer leads to, or null.
Json part_of(const Json& whole, const char* pointer);
std::string key_of_document(const Json& parameters);

class Features {
 public:
  explicit Features(Workspace& workspace) : workspace_(workspace) {}

  static Json capabilities();
  void adapt_to(const Json& client_capabilities);

  // Nothing if the method is not one of these.
  std::optional<Json> answer(std::string_view method, const Json& parameters);
  Json diagnostics(const std::string& key);

 private:
  struct DocumentRequest {
    std::string key;
    const Json& parameters;
  };

  Json definition(const DocumentRequest& request);
  Json references(const DocumentRequest& request);
  Json highlights(const DocumentRequest& request);
  Json prepare_rename(const DocumentRequest& request);
  Json rename(const DocumentRequest& request);
  Json hover(const DocumentRequest& request);
  Json completion(const DocumentRequest& request);
  Json outline(const DocumentRequest& request);
  Json formatting(const DocumentRequest& request);

  editor::Position position_of(const DocumentRequest& request);
  Json range_of(const editor::Span& span);
  Json location_of(const editor::Span& span);
  void add_symbols(const std::vector<editor::OutlineItem>& items, std::string_view container, Json& symbols);

  Workspace& workspace_;
  bool takes_markdown_ = false;
  bool takes_nested_symbols_ = false;
};

}  // namespace dandori::tools::lsp
