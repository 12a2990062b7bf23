#include "tools/lsp/names_across_files.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "text/names.hpp"
#include "text/unicode.hpp"
#include "tools/lsp/transport.hpp"

namespace dandori::tools::lsp {
namespace {

using editor::Analysis;
using editor::Occurrence;
using editor::Span;

std::map<std::string, std::string> renamed_texts(Workspace& workspace, const std::set<Span>& spans,
                                                 const std::string& new_name) {
  std::map<std::string, std::string> texts;
  for (auto span = spans.begin(); span != spans.end();) {
    const std::string& file = span->file;
    const Document& document = workspace.document(file);
    std::string text;
    std::size_t copied = 0;
    for (; span != spans.end() && span->file == file; ++span) {
      text.append(document.text(), copied, document.offset_of(span->begin) - copied).append(new_name);
      copied = document.offset_of(span->end);
    }
    texts.emplace(file, Document(text.append(document.text(), copied), document.origin()).for_compiler());
  }
  return texts;
}

// For each occurrence, the number of the first that means the same. Renaming moves names, but keeps their order.
std::vector<std::size_t> bindings_of(const Analysis& analysis) {
  std::map<Span, std::size_t> firsts;
  std::vector<std::size_t> bindings;
  for (const Occurrence& occurrence : analysis.occurrences()) {
    bindings.push_back(firsts.emplace(occurrence.declaration, bindings.size()).first->second);
  }
  return bindings;
}

void check_renaming(Workspace& workspace, const Analysis& before, const Analysis& after, const std::string& new_name) {
  const std::vector<editor::Problem> earlier = before.errors();
  const std::vector<editor::Problem> later = after.errors();
  std::multiset<std::pair<std::string_view, std::uint32_t>> lines;
  for (const editor::Problem& error : earlier) lines.emplace(error.span.file, error.span.begin.line);
  for (const editor::Problem& error : later) {
    if (!lines.extract({error.span.file, error.span.begin.line}).empty()) continue;
    throw RequestError{fmt::format("the name `{}` would give an error at {}: {}", new_name,
                                   workspace.place_in_words(error.span), error.message)};
  }
  const std::vector<std::size_t> old_bindings = bindings_of(before);
  const std::vector<std::size_t> new_bindings = bindings_of(after);
  if (old_bindings == new_bindings) return;
  const auto same =
      static_cast<std::size_t>(std::ranges::mismatch(old_bindings, new_bindings).in1 - old_bindings.begin());
  const Span& changed = before.occurrences()[std::min(same, old_bindings.size() - 1)].span;
  throw RequestError{fmt::format("the name `{}` is taken, so renaming would change what {} means", new_name,
                                 workspace.place_in_words(changed))};
}

}  // namespace

std::vector<Occurrence> references_to(Workspace& workspace, const std::string& key, editor::Position position) {
  const Occurrence* asked = workspace.analysis_of(key).occurrence_at(key, position);
  if (asked == nullptr) return {};
  const Span declaration = asked->declaration;
  std::set<Span> spans;
  const auto collect = [&](const std::string& /*root*/, const Analysis& analysis) {
    for (const Occurrence& occurrence : analysis.occurrences()) {
      if (occurrence.declaration == declaration) spans.insert(occurrence.span);
    }
  };
  collect(key, workspace.analysis_of(key));
  // What a module declares has no place by which another compilation would know it.
  if (declaration.begin.line != 0) workspace.for_each_project(declaration.file, key, collect);
  std::vector<Occurrence> found;
  found.reserve(spans.size());
  for (const Span& span : spans) found.push_back({span, declaration});
  return found;
}

editor::Hover name_to_rename(Workspace& workspace, const std::string& key, editor::Position position) {
  const Analysis& analysis = workspace.analysis_of(key);
  const Occurrence* occurrence = analysis.occurrence_at(key, position);
  std::optional<editor::Hover> hover = analysis.hover(key, position);
  if (!hover) throw RequestError{"there is no name here"};
  const std::string& name = hover->meaning.name;
  if (occurrence != nullptr && !hover->meaning.declaration)
    throw RequestError{fmt::format("`{}` is declared in a compiled module", name)};
  if (occurrence == nullptr && hover->meaning.declaration && hover->meaning.category != editor::Category::Keyword) {
    throw RequestError{fmt::format("an error hides what `{}` means here; fix it first", name)};
  }
  const Span declaration = occurrence != nullptr ? occurrence->declaration : Span();
  const Occurrence* declared = analysis.occurrence_at(declaration.file, declaration.begin);
  if (declared == nullptr || !declared->is_declaration())
    throw RequestError{fmt::format("`{}` is not a name that the sources chose", name)};
  return *std::move(hover);
}

std::vector<Span> spans_to_rename(Workspace& workspace, const std::string& key, editor::Position position,
                                  const std::string& new_name) {
  const editor::Meaning meaning = name_to_rename(workspace, key, position).meaning;
  if (!compiler::is_name(compiler::normalise(new_name)))
    throw RequestError{fmt::format("`{}` cannot be a name", new_name)};
  std::set<Span> spans;
  for (const Occurrence& occurrence : references_to(workspace, key, position)) spans.insert(occurrence.span);
  const std::map<std::string, std::string> texts = renamed_texts(workspace, spans, new_name);
  workspace.for_each_project(meaning.declaration.value_or(Span()).file, key,
                             [&](const std::string& root, const Analysis& before) {
                               if (const std::optional<Span> hidden = before.unresolved(meaning.name)) {
                                 throw RequestError{fmt::format("an error hides what `{}` means at {}; fix it first",
                                                                meaning.name, workspace.place_in_words(*hidden))};
                               }
                               std::vector<Input> edits;
                               for (const auto& [file, text] : texts) {
                                 if (before.has_source(file)) edits.push_back({path_of_text(file), text});
                               }
                               check_renaming(workspace, before, *workspace.analyse(root, std::move(edits)), new_name);
                             });
  return {spans.begin(), spans.end()};
}

}  // namespace dandori::tools::lsp
