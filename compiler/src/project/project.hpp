// The files of one compilation: the inputs and all that they import, sources and modules alike. Each pass adds what it
// learns to a File, and the Project's arena holds all their trees.
#pragma once

#include <deque>
#include <filesystem>
#include <map>
#include <vector>

#include "syntax/tree.hpp"
#include "throwing_arena.hpp"

namespace dandori::compiler {

struct File;
struct Symbol;

struct Import {
  const syntax::Node* written = nullptr;  // null in a module
  const File* file = nullptr;             // null if a module leaves it to another
};

// A name in a source, and the declaration that it means. A name after `on Event` is its own declaration.
struct NameUse {
  Place place;
  const Symbol* symbol = nullptr;  // null for a local or a machine's state
  Place declared;
  const File* declared_in = nullptr;  // of a query's parameter that a call names; other locals are in the same file
};

// A source, or one unit of a module.
struct File {
  Source source;
  std::string_view name;  // as in module::Unit
  std::string_view path;
  bool is_source = true;
  bool is_input = false;
  bool is_outside = false;        // a preference from outside the domain
  bool is_formula = false;        // an outside expression, which is linked at once and never stored
  const File* same_as = nullptr;  // another copy of this file, which stands for it
  std::string_view body;          // of a module's unit, as stored
  syntax::Tree tree;
  std::vector<Import> imports;

  // A source has these once it is checked. Every node then has its position, also those that do not store one.
  std::span<const module::Node> declarations;
  std::vector<NameUse> uses;
  // Each `/` of two ints as it was written, by its line and column. The nodes do not say what type they have.
  std::map<std::pair<std::uint32_t, std::uint32_t>, const syntax::Node*> int_quotients;

  const File& original() const { return same_as == nullptr ? *this : same_as->original(); }
  Place place_of(const module::Node& node) const { return is_source ? Place{node.line, node.column} : Place(); }
};

struct Project {
  File& add_file(std::string label) {
    return files.emplace_back(File{.source = {.file = std::move(label), .number = files.size()}});
  }

  ThrowingArena arena;
  std::deque<File> files;  // each before those that it is the first to import
  std::vector<std::filesystem::path> files_read;
  std::vector<std::filesystem::path> import_paths;  // wherever an import was looked for
  // Something could not be read, so a name that seems unknown may well be declared.
  bool has_gaps = false;
};

// Reads and parses the inputs and all that they import.
void load(const std::vector<Input>& inputs, const CompileOptions& options, Project& project, Reporter& reporter);

// One spelling for all the paths to a file.
std::string key_of(const std::filesystem::path& path);

}  // namespace dandori::compiler
