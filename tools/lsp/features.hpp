// The answers to an editor's questions about a document, in the protocol's JSON.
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
  struct Question {
    std::string key;
    const Json& parameters;
  };

  Json definition(const Question& question);
  Json references(const Question& question);
  Json highlights(const Question& question);
  Json prepare_rename(const Question& question);
  Json rename(const Question& question);
  Json hover(const Question& question);
  Json completion(const Question& question);
  Json outline(const Question& question);
  Json formatting(const Question& question);

  editor::Position position_of(const Question& question);
  Json range_of(const editor::Span& span);
  Json location_of(const editor::Span& span);
  void add_symbols(const std::vector<editor::OutlineItem>& items, std::string_view container, Json& symbols);

  Workspace& workspace_;
  bool takes_markdown_ = false;
  bool takes_nested_symbols_ = false;
};

}  // namespace dandori::tools::lsp
