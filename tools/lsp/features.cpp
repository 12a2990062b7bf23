#include "tools/lsp/features.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "dandori/format.hpp"
#include "tools/lsp/names_across_files.hpp"
#include "tools/lsp/transport.hpp"

namespace dandori::tools::lsp {
namespace {

// The protocol's SymbolKind and CompletionItemKind, each with a stand-in from its first version.
struct Icons {
  int symbol;
  int completion;
  int older_symbol = symbol;
  int older_completion = completion;
};

Icons icons_of(editor::Category category) {
  using editor::Category;
  switch (category) {
    case Category::Keyword: return {20, 14, 7, 14};
    case Category::Type: return {23, 22, 5, 7};
    case Category::Enum: return {10, 13};
    case Category::Member:
    case Category::State:
    case Category::Tag: return {22, 20, 14, 12};
    case Category::Resource:
    case Category::Object:
    case Category::Instance: return {19, 12, 8, 12};
    case Category::Constant: return {14, 21, 14, 12};
    case Category::Variable:
    case Category::Local: return {13, 6};
    case Category::Function:
    case Category::Task:
    case Category::Behavior: return {12, 3};
    case Category::Method: return {6, 2};
    case Category::Skill: return {5, 7};
    case Category::Event:
    case Category::Goal: return {24, 23, 12, 3};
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

std::string key_of_document(const Json& parameters) {
  return editor::file_key(path_of_uri(parameters.at("textDocument").at("uri").get<std::string>()));
}

Json Features::capabilities() const {
  Json offered = Json::parse(R"({
    "positionEncoding": "utf-16",
    "textDocumentSync": {"openClose": true, "change": 1},
    "definitionProvider": true,
    "referencesProvider": true,
    "documentHighlightProvider": true,
    "renameProvider": true,
    "hoverProvider": true,
    "completionProvider": {"triggerCharacters": ["."]},
    "documentSymbolProvider": true,
    "documentFormattingProvider": true
  })");
  if (client_.reports_saves) offered["textDocumentSync"]["save"] = true;
  if (client_.prepares_renames) offered["renameProvider"] = {{"prepareProvider", true}};
  if (client_.has_workspace_folders)
    offered["workspace"]["workspaceFolders"] = {{"supported", true}, {"changeNotifications", true}};
  return offered;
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
  // Any file may have become an importer, and only those that were compiled are watched.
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
      if (client_.takes_related_information) {
        entry["relatedInformation"].push_back({{"location", location_of(note.span)}, {"message", note.message}});
      } else {
        entry["message"].get_ref<std::string&>() +=
            fmt::format("\n{}: {}", workspace_.place_in_words(note.span), note.message);
      }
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
  const std::string text = client_.prefers_markdown
                               ? as_markdown(meaning)
                               : fmt::format("{}\n{}{}{}", meaning.heading, meaning.what,
                                             meaning.comment.empty() ? "" : "\n\n", meaning.comment);
  // The first version of the protocol has plain text only as a block of code.
  const Json contents = {
      {client_.takes_markup ? "kind" : "language", client_.prefers_markdown ? "markdown" : "plaintext"},
      {"value", text}};
  return {{"range", range_of(found->span)}, {"contents", contents}};
}

Json Features::completion(const DocumentRequest& request) {
  Json items = Json::array();
  for (const editor::Meaning& meaning :
       workspace_.analysis_of(request.key).completions(request.key, position_of(request))) {
    const Icons icons = icons_of(meaning.category);
    Json& item =
        items.emplace_back(Json{{"label", meaning.name},
                                {"kind", client_.completion_kinds.choose(icons.completion, icons.older_completion)},
                                {"detail", meaning.heading}});
    if (!meaning.comment.empty()) item["documentation"] = meaning.comment;
  }
  return items;
}

void Features::add_symbols(const std::vector<editor::OutlineItem>& items, std::string_view container, Json& symbols) {
  for (const editor::OutlineItem& item : items) {
    const Icons icons = icons_of(item.category);
    Json& symbol = symbols.emplace_back(
        Json{{"name", item.name}, {"kind", client_.symbol_kinds.choose(icons.symbol, icons.older_symbol)}});
    if (client_.takes_nested_symbols) {
      symbol.update({{"detail", item.detail},
                     {"range", range_of(item.whole)},
                     {"selectionRange", range_of(item.name_span)},
                     {"children", Json::array()}});
    } else {
      symbol.update({{"location", location_of(item.whole)}, {"containerName", container}});
    }
    add_symbols(item.children, item.name, client_.takes_nested_symbols ? symbol["children"] : symbols);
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
  const Json range = json_of(before.point_of({static_cast<std::uint32_t>(first + 1), 1}),
                             before.point_of({static_cast<std::uint32_t>(old_end + 1), 1}));
  return Json::array({{{"range", range}, {"newText", std::move(replacement)}}});
}

}  // namespace dandori::tools::lsp
