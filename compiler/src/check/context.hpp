// The type checker's place in one source: the present scope, the locals, and the names taken from other files. All
// parts of the checker look names up through it, so each use is recorded once, for the editor and for the linker.
#pragma once

#include <set>

#include "check/symbols.hpp"

namespace dandori::compiler {

using module::Node;
using Nodes = std::vector<Node>;

struct Typed {
  Node node;
  Type type;
};

struct Found {
  const Symbol* symbol = nullptr;
  bool scoped = false;

  explicit operator bool() const { return symbol != nullptr; }
};

struct Local {
  std::string_view name;
  std::string_view what;  // "a parameter"
  Type type;
  Place place;
  std::size_t hidden = 0;               // 1 + the index of the local that it hides
  const syntax::Node* value = nullptr;  // of a `let`, as written
};

enum class TypeUse : std::uint8_t { Value, Variable, Members, Object };

class Context {
 public:
  Context(const Symbols& symbols, File& file, const Scope* scope, detail::Arena& arena, Reporter& reporter)
      : symbols_(symbols), file_(file), arena_(arena), reporter_(reporter), scope_(scope) {}

  const Symbols& symbols() const { return symbols_; }
  const File& file() const { return file_; }
  const Scope* scope() const { return scope_; }
  // Gives the scope that it leaves.
  const Scope* enter(const Scope* scope) { return std::exchange(scope_, scope); }

  template <class... Arguments>
  void error(const syntax::Node& at, fmt::format_string<Arguments...> format, Arguments&&... arguments) {
    reporter_.report(Severity::Error, file_.source, at.place, pattern_of(format), fmt::make_format_args(arguments...));
  }
  void note_declaration(const Symbol& symbol);
  // False once no more will be shown, so that working out a suggestion would be wasted.
  bool wants_errors() const { return !reporter_.is_full(); }

  Node make(Op op, const syntax::Node& at, std::span<const Node> children = {}, std::string_view text = {}) const;
  Node make(Op op, const syntax::Node& at, std::initializer_list<Node> children, std::string_view text = {}) const {
    return make(op, at, std::span(children.begin(), children.size()), text);
  }
  // A node whose operand is the name that was found.
  Node make_use(Op op, const syntax::Node& reference, Found found, std::span<const Node> children = {}) const;

  // In the enclosing skill or agent, then at the top level. Nothing is recorded.
  Found find(Space space, std::string_view path) const;
  // Finds and records, or reports that there is no such name.
  Found resolve(Space space, const syntax::Node& reference, std::span<const std::string_view> built_ins = {});
  // Notes that the reference means this symbol, for the editor and for the unit's Needs. `start` is the enum or
  // skill that a dotted name begins with, if it does.
  void record(const syntax::Node& reference, const Symbol& symbol, const Symbol* start = nullptr);
  void record_local(const syntax::Node& reference, Place declared);
  void record_parameter(const syntax::Node& argument, const Symbol& query);
  void record_int_quotient(const syntax::Node& written) {
    file_.int_quotients[{written.place.line, written.place.column}] = &written;
  }
  void need(const Symbol& symbol);
  // For a callee that is known only after its arguments. It is listed as if it had been needed at that count, so that a
  // source's module stays the same.
  std::size_t need_count() const { return needs_.size(); }
  void need_since(const Symbol& symbol, std::size_t count);
  void report_unknown(Space space, const syntax::Node& reference, std::span<const std::string_view> built_ins = {});
  // Whether this may be a misspelling of a name in that space.
  bool resembles(Space space, std::string_view path) const;
  // Whether a name that was found stands before a built-in one. A file that this one does not import cannot change
  // what it means.
  bool hides_built_in(Found found) const;

  Typed type(const syntax::Node& written, TypeUse use);
  // For what may be a list too. The result's type is then that of the items.
  Typed type_or_list(const syntax::Node& written, TypeUse use);
  // An object type whose members have bodies.
  Typed placed_type(const syntax::Node& written, std::string_view role);
  // The node for a type that the source does not spell out here.
  Node make_type(Type type, const syntax::Node& at);
  // Checks a `name: Type` and brings the name into scope.
  Typed bind(const syntax::Node& parameter, Op op, TypeUse use, std::string_view what);
  void add_local(const syntax::Node& named, Type type, std::string_view what);
  const Local* find_local(std::string_view name) const;
  std::span<const Local> locals() const { return locals_; }
  void keep_locals(std::size_t count);

  // A Needs node for each file that was taken from, in the order of first use.
  void add_needs(Nodes& declarations) const;

 private:
  std::string advice_on_unknown(Space space, std::string_view path, std::span<const std::string_view> built_ins) const;
  std::vector<std::string> names_like(Space space, std::string_view path) const;

  const Symbols& symbols_;
  File& file_;
  detail::Arena& arena_;
  Reporter& reporter_;
  const Scope* scope_;
  std::vector<Local> locals_;
  std::unordered_map<std::string_view, std::size_t> local_numbers_;  // 1 + the index, or 0
  std::vector<const Symbol*> needs_;
  std::unordered_set<const Symbol*> is_needed_;
  std::set<std::pair<std::uint32_t, std::string_view>> unknown_by_line_;
};

// "; did you mean `x`?", or nothing.
std::string did_you_mean(std::string_view name, std::span<const std::string_view> candidates);

// "; write `type Actor placed`", or nothing for what is no object type.
std::string advice_on_placing(Type type);

// "strike(e: Enemy)".
std::string heading_of(const Symbol& symbol);

}  // namespace dandori::compiler
