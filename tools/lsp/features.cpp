#include "tools/lsp/features.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "dandori/format.hpp"
#include "tools/lsp/names_across_files.hpp"
#include "tools/lsp/transport.hpp"

namespace dandori::tools::lsp {
namespace {

// The protocol's SymbolKind and CompletionItemKind.
struct Icons {
  int symbol;
  int completion;
};

Icons icons_of(editor::Category category) {
  using editor::Category;
  switch (category) {
    case Category::Keyword: return {20, 14};
    case Category::Type: return {23, 22};
    case Category::Enum: return {10, 13};
    case Category::Member:
    case Category::State:
    case Category::Tag: return {22, 20};
    case Category::Object:
    case Category::Instance: return {19, 12};
    case Category::Constant: return {14, 21};
    case Category::Variable:
    case Category::Local: return {13, 6};
    case Category::Function:
    case Category::Task:
    case Category::Behavior: return {12, 3};
    case Category::Method: return {6, 2};
    case Category::Skill: return {5, 7};
    case Category::Goal: return {24, 23};
    case Category::Preference: break;
  }
  return {7, 10};
}

Json json_of(Point point) { return {{"line", point.line}, {"character", point.character}}; }
Json json_of(Point start, Point end) { return {{"start", json_of(start)}, {"end", json_of(end)}}; }

std::string as_markdown(const editor::Meaning& meaning) {
  std::string fence = "```";
  while (meaning.heading.find(fence) != std::string::npos) fence += '`';
  std::string text = fmt::format("{0}htn\n{1}\n{0}\n{2}", fence, meaning.heading, meaning.what);
  if (!meaning.comment.empty()) text += "\n\n";
  // Comments here put code in backticks, and are plain text otherwise.
  bool is_code = false;
  for (const char character : meaning.comment) {
    if (character == '`') is_code = !is_code;
    if (!is_code && std::string_view("\\*_[<#&~|").find(character) != std::string_view::npos) text += '\\';
    text += character;
  }
  return text;
}

}  // namespace

Json part_of(const Json& whole, const char* pointer) {
  const Json::json_pointer path(pointer);
  return whole.contains(path) ? whole.at(path) : Json();
}

std::string key_of_document(const Json& parameters) {
  return editor::file_key(path_of_uri(parameters.at("textDocument").at("uri").get<std::string>()));
}

Json Features::capabilities() {
  return Json::parse(R"({
    "positionEncoding": "utf-16",
    "textDocumentSync": {"openClose": true, "change": 1, "save": true},
    "definitionProvider": true,
    "referencesProvider": true,
    "documentHighlightProvider": true,
    "renameProvider": {"prepareProvider": true},
    "hoverProvider": true,
    "completionProvider": {"triggerCharacters": ["."]},
    "documentSymbolProvider": true,
    "documentFormattingProvider": true,
    "workspace": {"workspaceFolders": {"supported": true, "changeNotifications": true}}
  })");
}

void Features::adapt_to(const Json& client_capabilities) {
  const Json formats = part_of(client_capabilities, "/textDocument/hover/contentFormat");
  takes_markdown_ = std::find(formats.begin(), formats.end(), "markdown") != formats.end();
  takes_nested_symbols_ =
      part_of(client_capabilities, "/textDocument/documentSymbol/hierarchicalDocumentSymbolSupport") == true;
}

std::optional<Json> Features::answer(std::string_view method, const Json& parameters) {
  struct Feature {
    std::string_view method;
    Json (Features::*answer)(const DocumentRequest&);
    bool reads_other_files = false;
  };
  static constexpr Feature kFeatures[] = {
      {"textDocument/definition", &Features::definition},
      {"textDocument/references", &Features::references, true},
      {"textDocument/documentHighlight", &Features::highlights},
      {"textDocument/prepareRename", &Features::prepare_rename},
      {"textDocument/rename", &Features::rename, true},
      {"textDocument/hover", &Features::hover},
      {"textDocument/completion", &Features::completion},
      {"textDocument/documentSymbol", &Features::outline},
      {"textDocument/formatting", &Features::formatting},
  };
  const Feature* feature = std::ranges::find(kFeatures, method, &Feature::method);
  if (feature == std::end(kFeatures)) return std::nullopt;
  const DocumentRequest request{key_of_document(parameters), parameters};
  // Not every editor says when a file changes on the disk.
  if (feature->reads_other_files || !workspace_.open_documents().contains(request.key)) workspace_.forget_disk();
  if (!workspace_.analysis_of(request.key).has_source(request.key)) return std::optional<Json>(std::in_place);
  return (this->*feature->answer)(request);
}

editor::Position Features::position_of(const DocumentRequest& request) {
  const Json& point = request.parameters.at("position");
  const auto number = [&](const char* name) {
    if (!point.at(name).is_number_unsigned())
      throw RequestError{fmt::format("`{}` is not a count", name), RequestError::Code::InvalidParameters};
    return static_cast<std::uint32_t>(std::min<std::uint64_t>(point.at(name).get<std::uint64_t>(), UINT32_MAX));
  };
  return workspace_.document(request.key).position_of({number("line"), number("character")});
}

Json Features::range_of(const editor::Span& span) {
  const Document& document = workspace_.document(span.file);
  return json_of(document.point_of(span.begin), document.point_of(span.end));
}

Json Features::location_of(const editor::Span& span) {
  return {{"uri", workspace_.uri_of(span.file)}, {"range", range_of(span)}};
}

Json Features::diagnostics(const std::string& key) {
  const editor::Analysis& analysis = workspace_.analysis_of(key);
  Json list = Json::array();
  for (const editor::Problem& problem : analysis.has_source(key) ? analysis.problems(key) : analysis.errors()) {
    Json& entry = list.emplace_back(Json{{"range", range_of(problem.span)},
                                         {"severity", static_cast<int>(problem.severity) + 1},
                                         {"source", "dandori"},
                                         {"message", problem.message}});
    for (const editor::Problem& note : problem.notes) {
      entry["relatedInformation"].push_back({{"location", location_of(note.span)}, {"message", note.message}});
    }
  }
  return list;
}

Json Features::definition(const DocumentRequest& request) {
  const auto found = workspace_.analysis_of(request.key).hover(request.key, position_of(request));
  return found && found->meaning.declaration ? location_of(*found->meaning.declaration) : Json();
}

Json Features::references(const DocumentRequest& request) {
  const bool wants_declaration = part_of(request.parameters, "/context/includeDeclaration") == true;
  Json locations = Json::array();
  for (const editor::Occurrence& occurrence : references_to(workspace_, request.key, position_of(request))) {
    if (wants_declaration || !occurrence.is_declaration()) locations.push_back(location_of(occurrence.span));
  }
  return locations;
}

Json Features::highlights(const DocumentRequest& request) {
  const editor::Analysis& analysis = workspace_.analysis_of(request.key);
  const editor::Occurrence* asked = analysis.occurrence_at(request.key, position_of(request));
  Json ranges = Json::array();
  for (const editor::Occurrence& occurrence : analysis.occurrences()) {
    if (asked == nullptr || occurrence.declaration != asked->declaration || occurrence.span.file != request.key)
      continue;
    ranges.push_back({{"range", range_of(occurrence.span)}});
  }
  return ranges;
}

Json Features::prepare_rename(const DocumentRequest& request) {
  const editor::Hover name = name_to_rename(workspace_, request.key, position_of(request));
  return {{"range", range_of(name.span)}, {"placeholder", name.meaning.name}};
}

Json Features::rename(const DocumentRequest& request) {
  const auto new_name = request.parameters.at("newName").get<std::string>();
  Json changes = Json::object();
  for (const editor::Span& span : spans_to_rename(workspace_, request.key, position_of(request), new_name)) {
    changes[workspace_.uri_of(span.file)].push_back({{"range", range_of(span)}, {"newText", new_name}});
  }
  return {{"changes", std::move(changes)}};
}

Json Features::hover(const DocumentRequest& request) {
  const auto found = workspace_.analysis_of(request.key).hover(request.key, position_of(request));
  if (!found) return nullptr;
  const editor::Meaning& meaning = found->meaning;
  const std::string text = takes_markdown_ ? as_markdown(meaning)
                                           : fmt::format("{}\n{}{}{}", meaning.heading, meaning.what,
                                                         meaning.comment.empty() ? "" : "\n\n", meaning.comment);
  return {{"range", range_of(found->span)},
          {"contents", {{"kind", takes_markdown_ ? "markdown" : "plaintext"}, {"value", text}}}};
}

Json Features::completion(const DocumentRequest& request) {
  Json items = Json::array();
  for (const editor::Meaning& meaning :
       workspace_.analysis_of(request.key).completions(request.key, position_of(request))) {
    Json& item = items.emplace_back(
        Json{{"label", meaning.name}, {"kind", icons_of(meaning.category).completion}, {"detail", meaning.heading}});
    if (!meaning.comment.empty()) item["documentation"] = meaning.comment;
  }
  return items;
}

void Features::add_symbols(const std::vector<editor::OutlineItem>& items, std::string_view container, Json& symbols) {
  for (const editor::OutlineItem& item : items) {
    Json& symbol = symbols.emplace_back(Json{{"name", item.name}, {"kind", icons_of(item.category).symbol}});
    if (takes_nested_symbols_) {
      symbol.update({{"detail", item.detail},
                     {"range", range_of(item.whole)},
                     {"selectionRange", range_of(item.name_span)},
                     {"children", Json::array()}});
    } else {
      symbol.update({{"location", location_of(item.whole)}, {"containerName", container}});
    }
    add_symbols(item.children, item.name, takes_nested_symbols_ ? symbol["children"] : symbols);
  }
}

Json Features::outline(const DocumentRequest& request) {
  Json symbols = Json::array();
  add_symbols(workspace_.analysis_of(request.key).outline(request.key), {}, symbols);
  return symbols;
}

// One edit, from the first line that differs to the last, so that marks and folds outside it stay.
Json Features::formatting(const DocumentRequest& request) {
  const Document& before = workspace_.document(request.key);
  std::vector<Diagnostic> errors;
  std::optional<std::string> text = format_source(before.text(), request.key, errors);
  // A syntax error is on show already, and editors format at every save.
  if (!text && errors.front().line == 0) throw RequestError{errors.front().message};
  if (!text) return nullptr;
  if (*text == before.text()) return Json::array();
  const Document after(std::move(*text));
  std::size_t first = 0;
  std::size_t old_end = before.line_count();
  std::size_t new_end = after.line_count();
  while (first + 1 < std::min(old_end, new_end) && before.whole_line(first) == after.whole_line(first)) ++first;
  for (; std::min(old_end, new_end) > first + 1 && before.whole_line(old_end - 1) == after.whole_line(new_end - 1);
       --old_end)
    --new_end;
  std::string replacement;
  for (std::size_t line = first; line < new_end; ++line) replacement += after.whole_line(line);
  const Json range =
      json_of({static_cast<std::uint32_t>(first), 0}, before.point_of({static_cast<std::uint32_t>(old_end + 1), 1}));
  return Json::array({{{"range", range}, {"newText", std::move(replacement)}}});
}

}  // namespace dandori::tools::lsp
