// The answers to an editor's requests about a document, such as hover and rename. The compiler's Analysis finds them;
// this puts them into the protocol's JSON, in the forms that the editor has said it takes.
#pragma once

#include "tools/lsp/client.hpp"
#include "tools/lsp/workspace.hpp"

namespace dandori::tools::lsp {

std::string key_of_document(const Json& parameters);

class Features {
 public:
  Features(Workspace& workspace, const Client& client) : workspace_(workspace), client_(client) {}

  Json capabilities() const;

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
  const Client& client_;
};

}  // namespace dandori::tools::lsp
