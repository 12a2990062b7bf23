// The symbol table: every name that the files declare, with its type, whether they are sources or modules. It is filled
// before any body is checked, which is why declarations may come in any order.
#pragma once

#include <deque>
#include <memory>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "project/project.hpp"

namespace dandori::compiler {

using module::Op;

struct Type {
  // Unknown follows an error, and fits everything so that no second one does.
  enum class Kind : std::uint8_t { Unknown, Bool, Int, Float, String, Vector, None, Enum, Object };

  Kind kind = Kind::Unknown;
  const Symbol* symbol = nullptr;  // of an enum or an object type

  bool operator==(const Type&) const = default;
  bool is_known() const { return kind != Kind::Unknown; }
  bool is_number() const { return kind == Kind::Int || kind == Kind::Float; }
  bool has_members() const { return symbol != nullptr; }
  bool is_placed() const;
  bool fits(Type wanted) const;
  std::string_view name() const;
};

constexpr Type kBool = {Type::Kind::Bool};
constexpr Type kInt = {Type::Kind::Int};
constexpr Type kFloat = {Type::Kind::Float};
constexpr Type kVector = {Type::Kind::Vector};

// The first ten are module::Namespace's.
enum class Space : std::uint8_t {
  Type,
  Value,
  Task,
  Behavior,
  Skill,
  Goal,
  Preference,
  Tag,
  Resource,
  Event,
  Method,
  Instance,
  Member
};

class Scope {
 public:
  const Symbol* find(Space space, std::string_view name) const;
  // Also through the instances that it holds: "Tank.bash.hit".
  const Symbol* find_path(Space space, std::string_view path) const;
  // Gives the earlier symbol of that name instead, if there is one.
  const Symbol* add(const Symbol& symbol);
  std::span<const Symbol* const> symbols() const { return symbols_; }

 private:
  using Key = std::pair<Space, std::string_view>;
  struct Hash {
    std::size_t operator()(const Key& key) const {
      return std::hash<std::string_view>()(key.second) + static_cast<std::size_t>(key.first);
    }
  };

  std::unordered_map<Key, const Symbol*, Hash> by_name_;
  std::vector<const Symbol*> symbols_;
};

struct Parameter {
  std::string_view name;  // empty for a table's index
  Type type;
  bool has_default = false;
  bool is_list = false;  // of items of that type
};

struct Symbol {
  Space space = Space::Value;
  std::string_view name;       // within its scope: "hit", "hit.cooldown", "attack.close_in"
  std::string_view full_name;  // as a Need gives it: "Melee.hit"
  std::string_view signature;  // empty for what no Need can name
  const File* file = nullptr;  // null for what a query adds
  // For a source this is only an outline, without expressions.
  const module::Node* node = nullptr;
  const Symbol* owner = nullptr;   // the skill, agent or enum that declares it
  const Symbol* target = nullptr;  // a type's parent, an instance's skill or a method's task
  std::uint32_t id = 0;            // its index among all symbols
  Type type;                       // of a value, or the one that a type declares
  bool is_list = false;            // then `type` is that of its items
  bool names_owner = false;        // in a formula: what stands before its first dot says whose it is
  std::vector<Parameter> parameters;
  std::unique_ptr<Scope> members;  // of a skill, an agent or an enum

  Op op() const { return node->op; }
  Place place() const { return file == nullptr ? Place() : file->place_of(*node); }
  bool is_variable() const { return op() == Op::Variable || op() == Op::SharedVariable || op() == Op::Cooldown; }
  bool is_query() const { return op() == Op::Query || op() == Op::ExternQuery; }
  // "a var", "an extern action".
  std::string_view what() const;
};

class Symbols {
 public:
  // Reports names that are declared twice, and types that are their own ancestors.
  Symbols(Project& project, Reporter& reporter);

  // Adds what a query sees besides the top level. Only outside preferences are checked in that scope.
  const Scope& open_query(const OutsidePreferences& outside);
  void declare_outside_preference(const File& file);

  const Scope& top() const { return top_; }
  const std::deque<Symbol>& all() const { return all_; }
  // The scope of the skill or agent that is declared at this place, even if its name is taken.
  const Scope& scope_at(const File& file, Place place) const;
  // Those of every enum.
  std::span<const Symbol* const> members_named(std::string_view name) const;
  // What a node with a Name operand refers to. Null if that is missing.
  const Symbol* referent(Space space, const module::Node& node, const Scope* scope) const;
  // The top-level `var self` that ties an agent to an object, or null.
  const Symbol* self() const;
  // Whether `user` is `file` or imports it, directly or not.
  bool sees(const File& user, const File* file) const;
  // Whether a syntax error or a missing file may hide the declaration of this name.
  bool may_be_hidden(std::string_view path) const;

 private:
  void find_copies_in_modules(std::span<const std::span<const module::Node>> outlines);
  void declare(const File& file, const module::Node& declaration);
  void declare_members(Symbol& owner);
  void declare_methods(const File& file, const module::Node& task, const Symbol* owner);
  Symbol& add(Symbol symbol, Scope& scope);
  void report_duplicate(const Symbol& later, const Symbol& earlier, std::string_view advice = {});
  void complete(Symbol& symbol);
  void check_ancestors(Symbol& type);
  Type type_of(const File& file, const module::Node& node) const;

  Project& project_;
  Reporter& reporter_;
  std::deque<Symbol> all_;
  Scope top_;
  Scope query_;
  std::unordered_map<std::string_view, std::vector<const Symbol*>> members_;
  std::vector<std::vector<const Symbol*>> owners_;  // for each file, in written order
  std::unordered_set<std::string_view> unparsed_names_;
  mutable const File* seer_ = nullptr;
  mutable std::unordered_set<const File*> seen_;
};

// Op::None unless `name` is one of the built-in types.
Op built_in_type(std::string_view name);
Type type_of_built_in(Op op);

}  // namespace dandori::compiler
