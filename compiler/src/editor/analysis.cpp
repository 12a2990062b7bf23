#include "dandori/analysis.hpp"

#include <algorithm>

#include "editor/completion.hpp"
#include "editor/describe.hpp"
#include "editor/mend.hpp"
#include "editor/problems.hpp"
#include "support/float_mode.hpp"
#include "syntax/antlr_parser.hpp"

namespace dandori::editor {
namespace {

// Null unless some source is too broken to have a tree.
std::unique_ptr<compiler::CheckedProject> check_mended(const std::filesystem::path& root, CompileOptions options,
                                                       const std::map<std::string, Indexed>& sources) {
  const std::size_t unsaved = options.unsaved.size();
  for (const auto& [key, source] : sources) {
    if (source.file->tree.is_usable) continue;
    options.unsaved.insert(options.unsaved.begin(),
                           {std::u8string(key.begin(), key.end()), mended(source.text.text())});
  }
  if (options.unsaved.size() == unsaved) return nullptr;
  return std::make_unique<compiler::CheckedProject>(std::vector<Input>{{root}}, options);
}

bool holds(const Span& span, Position position) { return span.begin <= position && position <= span.end; }

}  // namespace

std::string file_key(const std::filesystem::path& path) { return compiler::key_of(path); }

struct Analysis::Data {
  Data(const std::filesystem::path& root, const CompileOptions& options)
      : checked({{root}}, options),
        compilation(checked.finish()),
        sources(sources_of(checked.project())),
        repaired(check_mended(root, options, sources)),
        index(repaired != nullptr ? *repaired : checked) {}

  compiler::CheckedProject checked;
  Compilation compilation;
  std::map<std::string, Indexed> sources;  // as written
  std::unique_ptr<compiler::CheckedProject> repaired;
  Index index;
  std::optional<std::vector<Problem>> problems;
};

Analysis::Analysis(const std::filesystem::path& root, const CompileOptions& options) {
  const detail::StandardFloatMode mode;
  data_ = std::make_unique<Data>(root, options);
}

Analysis::~Analysis() = default;

bool Analysis::has_source(const std::string& file) const {
  return data_->sources.contains(file) && data_->index.find_source(file) != nullptr;
}

bool Analysis::has_gaps() const { return data_->checked.project().has_gaps; }

const std::vector<std::filesystem::path>& Analysis::import_paths() const {
  // A file that is too broken to have a tree has imports only once it is mended.
  return (data_->repaired != nullptr ? *data_->repaired : data_->checked).project().import_paths;
}

std::vector<Problem> Analysis::problems(const std::string& file) const {
  std::optional<std::vector<Problem>>& all = data_->problems;
  if (!all) {
    all = compile_problems(data_->compilation.diagnostics);
    if (data_->compilation) {
      std::ranges::move(link_problems(data_->checked.project(), data_->index, data_->compilation.module),
                        std::back_inserter(*all));
    }
  }
  return problems_seen_from(data_->sources.at(file), file, *all);
}

std::vector<Problem> Analysis::errors() const {
  std::vector<Problem> errors = compile_problems(data_->compilation.diagnostics);
  std::erase_if(errors, [](const Problem& problem) { return problem.severity != Severity::Error; });
  return errors;
}

const std::vector<Occurrence>& Analysis::occurrences() const { return data_->index.occurrences(); }

const Occurrence* Analysis::occurrence_at(const std::string& file, Position position) const {
  const auto after = std::ranges::upper_bound(
      occurrences(), std::pair(std::string_view(file), position), {}, [](const Occurrence& occurrence) {
        return std::pair(std::string_view(occurrence.span.file), occurrence.span.begin);
      });
  return after != occurrences().begin() && after[-1].span.file == file && holds(after[-1].span, position) ? &after[-1]
                                                                                                          : nullptr;
}

std::optional<Span> Analysis::unresolved(const std::string& name) const {
  if (data_->compilation) return std::nullopt;
  for (const auto& [key, source] : data_->sources) {
    const std::string_view text = source.text.text();
    for (const compiler::syntax::Token& token : compiler::syntax::scan(text, compiler::syntax::fold_to_ascii(text))) {
      if (token.text == name && occurrence_at(key, {token.place.line, token.place.column}) == nullptr)
        return source.text.span_of(token.place);
    }
  }
  return std::nullopt;
}

std::optional<Hover> Analysis::hover(const std::string& file, Position position) const {
  const Index& index = data_->index;
  if (const Occurrence* occurrence = occurrence_at(file, position))
    return Hover{occurrence->span, index.meaning_at(occurrence->declaration)};
  const Indexed& source = *index.find_source(file);
  for (const compiler::Import& import : source.file->imports) {
    const Span span = source.text.span_of(import.written->place);
    if (!holds(span, position)) continue;
    const std::string& key = index.key_of(*import.file);
    return Hover{span,
                 {std::string(import.written->text),
                  Category::Keyword,
                  heading_as_written(source.text, *import.written),
                  fmt::format("the file `{}`", key),
                  {},
                  import.file->is_source ? std::optional(Span{key}) : std::nullopt}};
  }
  const LocatedText& text = data_->sources.at(file).text;
  const Cursor cursor = cursor_at(text, position, index.symbols().top());
  if (cursor.word.empty()) return std::nullopt;
  for (Meaning& meaning : completions_at(cursor, text, index)) {
    if (meaning.name == cursor.word) return Hover{text.span_of(cursor.word_place), std::move(meaning)};
  }
  return std::nullopt;
}

std::vector<Meaning> Analysis::completions(const std::string& file, Position position) const {
  const LocatedText& text = data_->sources.at(file).text;
  return completions_at(cursor_at(text, position, data_->index.symbols().top()), text, data_->index);
}

std::vector<OutlineItem> Analysis::outline(const std::string& file) const {
  const Indexed& source = *data_->index.find_source(file);
  return outline_of(source.text, source.file->tree);
}

}  // namespace dandori::editor
