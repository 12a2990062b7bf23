// What an editor asks about a source and the files that it imports: problems, meanings, references and completions. The
// answers come from the compiler itself, so they cannot disagree with it. They know no protocol; the language server
// translates them.
#pragma once

#include <compare>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "dandori/compiler.hpp"

namespace dandori::editor {

// From 1, in characters of the text as `decode_text` gives it.
struct Position {
  std::uint32_t line = 1;
  std::uint32_t column = 1;

  auto operator<=>(const Position&) const = default;
};

struct Span {
  std::string file;  // as `file_key` gives it
  Position begin;
  Position end;

  auto operator<=>(const Span&) const = default;
};

// One spelling for all the paths to a file.
std::string file_key(const std::filesystem::path& path);

enum class Category : std::uint8_t {
  Keyword,
  Type,
  Enum,
  Member,
  Object,
  Constant,
  Variable,
  Local,
  Function,
  Task,
  Method,
  Behavior,
  State,
  Skill,
  Instance,
  Goal,
  Preference,
  Tag,
  Resource,
  Event
};

struct Problem {
  Severity severity = Severity::Error;
  Span span;
  std::string message;
  std::vector<Problem> notes;
};

// What a name stands for.
struct Meaning {
  std::string name;
  Category category = Category::Keyword;
  std::string heading;              // "primitive strike(e: Enemy)"
  std::string what;                 // "a primitive task of `Melee`"
  std::string comment;              // the one above the declaration, or beside it
  std::optional<Span> declaration;  // its name; none for what is built in or comes from a module
};

struct Occurrence {
  Span span;
  Span declaration;  // in a module, its column only tells it from others, and its line is 0

  bool is_declaration() const { return span == declaration; }
};

struct Hover {
  Span span;
  Meaning meaning;
};

struct OutlineItem {
  std::string name;
  std::string detail;
  Category category = Category::Task;
  Span whole;
  Span name_span;
  std::vector<OutlineItem> children;
};

// A `file` is one that `has_source` accepts. Every query answers with what it can while the sources have errors.
class Analysis {
 public:
  Analysis(const std::filesystem::path& root, const CompileOptions& options);
  ~Analysis();

  bool has_source(const std::string& file) const;
  // Something could not be read, so that unknown names are not reported.
  bool has_gaps() const;
  // Wherever an import was looked for, whether or not it was there. They may have symbolic links in them.
  const std::vector<std::filesystem::path>& import_paths() const;

  // Those in the file, and on each of its imports the first error behind it. They are the compiler's, and then the
  // linker's for the top level and for the agents of the root.
  std::vector<Problem> problems(const std::string& file) const;
  // The compiler's, in all files.
  std::vector<Problem> errors() const;

  // Every name that the compiler resolved or that declares something, in order of file and position.
  const std::vector<Occurrence>& occurrences() const;
  // Null if there is none. A position just after a name counts too.
  const Occurrence* occurrence_at(const std::string& file, Position position) const;
  // A place where this name is written, and which an error may have kept out of `occurrences`.
  std::optional<Span> unresolved(const std::string& name) const;

  // Also of keywords, built-in names, imports, and names in a declaration that does not parse.
  std::optional<Hover> hover(const std::string& file, Position position) const;
  std::vector<Meaning> completions(const std::string& file, Position position) const;
  std::vector<OutlineItem> outline(const std::string& file) const;

 private:
  struct Data;
  std::unique_ptr<Data> data_;
};

}  // namespace dandori::editor
