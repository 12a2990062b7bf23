#include "editor/problems.hpp"

#include <algorithm>
#include <cstdio>
#include <set>

#include "agents/agent_linker.hpp"
#include "text/unicode.hpp"

namespace dandori::editor {
namespace {

std::string key_of_label(const std::string& file) { return file_key(std::u8string(file.begin(), file.end())); }

class Linking {
 public:
  Linking(const compiler::Project& project, const Index& index) : project_(project), index_(index) {}

  std::vector<Problem> link_all(std::span<const std::byte> module) {
    const compiler::File& root = project_.files.front();
    const Span start{index_.key_of(root)};
    Library library;
    if (const auto added = library.add(module); !added) {
      add_error(added.error(), start);
    } else if (const Result<Domain> top_level = library.link(); report(top_level, start)) {
      compiler::AgentLinker linker(library, *top_level);
      for (const compiler::syntax::Node& node : root.tree.declarations) {
        if (node.op == module::Op::Agent)
          report(linker.link(node.text), index_.find_source(start.file)->text.span_of(node.place));
      }
    }
    return std::move(problems_);
  }

 private:
  template <class Linked>
  bool report(const Result<Linked>& domain, const Span& cause) {
    if (!domain) {
      add_error(domain.error(), cause);
      return false;
    }
    for (const Warning& warning : domain->warnings()) {
      if (const std::optional<Span> span = span_of(warning.position))
        add({Severity::Warning, *span, std::string(warning.message)});
    }
    return true;
  }

  // An error in another file is shown on the agent that brings it about.
  void add_error(const Error& error, const Span& cause) {
    const std::string place(error.place());
    const std::size_t end_of_file = place.rfind(':', place.rfind(':') - 1);
    SourcePosition position{std::string_view(place).substr(0, end_of_file)};
    const bool has_line = end_of_file != std::string::npos &&
                          std::sscanf(place.c_str() + end_of_file, ":%u:%u", &position.line, &position.column) == 2;
    const std::optional<Span> span = has_line ? span_of(position) : std::nullopt;
    Problem problem{Severity::Error, span && span->file == cause.file ? *span : cause, std::string(error.message())};
    if (span && span->file != cause.file) problem.notes.push_back({Severity::Note, *span, "it shows here"});
    add(std::move(problem));
  }

  std::optional<Span> span_of(const SourcePosition& position) const {
    const auto file = std::ranges::find(project_.files, position.file, &compiler::File::path);
    if (file == project_.files.end() || !file->is_source || position.line == 0) return std::nullopt;
    const Span point{index_.key_of(*file), {position.line, position.column}, {position.line, position.column + 1}};
    const auto name = std::ranges::lower_bound(index_.occurrences(), point, {}, &Occurrence::span);
    return name != index_.occurrences().end() && name->span.file == point.file && name->span.begin == point.begin
               ? name->span
               : point;
  }

  void add(Problem problem) {
    if (seen_.emplace(problem.span, problem.message).second) problems_.push_back(std::move(problem));
  }

  const compiler::Project& project_;
  const Index& index_;
  std::set<std::pair<Span, std::string>> seen_;
  std::vector<Problem> problems_;
};

// The keys of the file and of all that it imports, short of `importer`.
std::set<std::string> files_behind(const compiler::File& first, const compiler::File& importer) {
  std::set<const compiler::File*> seen = {&importer};
  std::set<std::string> keys;
  for (std::vector<const compiler::File*> open = {&first}; !open.empty();) {
    const compiler::File* file = open.back();
    open.pop_back();
    if (file == nullptr || !seen.insert(file).second) continue;
    keys.insert(key_of_label(file->source.file));
    for (const compiler::Import& import : file->imports) open.push_back(import.file);
  }
  return keys;
}

Problem on_import(const Problem& error, Span import) {
  const std::string_view name = std::string_view(error.span.file).substr(error.span.file.rfind('/') + 1);
  return {Severity::Error,
          std::move(import),
          fmt::format("in {}: {}", name, error.message),
          {{Severity::Note, error.span, error.message}}};
}

}  // namespace

std::vector<Problem> compile_problems(const std::vector<Diagnostic>& diagnostics) {
  std::vector<Problem> problems;
  for (const Diagnostic& diagnostic : diagnostics) {
    const Position begin{std::max(diagnostic.line, 1U), std::max(diagnostic.column, 1U)};
    Problem problem{diagnostic.severity,
                    {key_of_label(diagnostic.file), begin, {begin.line, begin.column + diagnostic.length}},
                    diagnostic.message};
    const bool is_note = diagnostic.severity == Severity::Note && !problems.empty();
    (is_note ? problems.back().notes : problems).push_back(std::move(problem));
  }
  return problems;
}

std::vector<Problem> link_problems(const compiler::Project& project, const Index& index,
                                   std::span<const std::byte> module) {
  return Linking(project, index).link_all(module);
}

std::vector<Problem> problems_seen_from(const Indexed& source, const std::string& key,
                                        const std::vector<Problem>& all) {
  std::vector<Problem> seen;
  std::vector<const Problem*> elsewhere;
  for (const Problem& problem : all) {
    const auto is_same = [&](const Problem& other) {
      return other.span.begin == problem.span.begin && other.message == problem.message;
    };
    if (problem.span.file != key && problem.severity == Severity::Error) elsewhere.push_back(&problem);
    if (problem.span.file == key && std::ranges::none_of(seen, is_same)) seen.push_back(problem);
  }
  for (const compiler::syntax::Node& node : source.file->tree.declarations) {
    if (node.op != module::Op::Import || elsewhere.empty()) continue;
    // A file that could not be read is not among the imports, but it is where the import points.
    const std::string beside = key_of_label(fmt::format("{}{}", key.substr(0, key.rfind('/') + 1), node.text));
    const auto import = std::ranges::find(source.file->imports, &node, &compiler::Import::written);
    const std::set<std::string> behind =
        import == source.file->imports.end() ? std::set{beside} : files_behind(*import->file, *source.file);
    const auto is_behind = [&](const Problem* error) { return behind.contains(error->span.file); };
    if (const auto first = std::ranges::find_if(elsewhere, is_behind); first != elsewhere.end()) {
      seen.push_back(on_import(**first, source.text.span_of(node.place)));
    }
    std::erase_if(elsewhere, is_behind);
  }
  if (!elsewhere.empty() && source.file->is_input) seen.push_back(on_import(*elsewhere.front(), {key}));
  return seen;
}

}  // namespace dandori::editor
