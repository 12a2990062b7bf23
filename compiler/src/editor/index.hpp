// The cross-reference of a checked project: where each name is declared, and where it is used. Going to a definition,
// finding references and renaming are all look-ups in it.
#pragma once

#include <map>

#include "checked_project.hpp"
#include "editor/located_text.hpp"

namespace dandori::editor {

struct Indexed {
  const compiler::File* file = nullptr;
  LocatedText text;
};

// The project's sources by their keys.
std::map<std::string, Indexed> sources_of(const compiler::Project& project);

class Index {
 public:
  explicit Index(const compiler::CheckedProject& checked);

  const compiler::Symbols& symbols() const { return symbols_; }
  // Null if it is not among the sources.
  const Indexed* find_source(const std::string& file) const;
  const std::string& key_of(const compiler::File& file) const { return keys_[file.source.number]; }
  const std::vector<Occurrence>& occurrences() const { return occurrences_; }

  Meaning meaning_of(const compiler::Symbol& symbol) const;
  Meaning meaning_at(const Span& declaration) const;

 private:
  struct Declared {
    const compiler::syntax::Node* node = nullptr;  // null in a module
    const compiler::syntax::Node* parent = nullptr;
    const compiler::Symbol* symbol = nullptr;  // null for a local or a state
  };

  void add_declarations(const Indexed& source, const compiler::syntax::Node& node,
                        const compiler::syntax::Node* parent);
  void add_uses(const Indexed& source);
  void describe_payload(const compiler::syntax::Node& name, const compiler::syntax::Node& trigger,
                        Meaning& meaning) const;
  Span declaration_of(const compiler::Symbol& symbol) const;

  const compiler::Symbols& symbols_;
  std::map<std::string, Indexed> sources_;
  std::vector<std::string> keys_;
  std::map<std::pair<std::string_view, Position>, Declared> declared_;
  std::vector<Occurrence> occurrences_;
};

}  // namespace dandori::editor
