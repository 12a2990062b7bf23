// An Environment is the symbol table of one link: what each name stands for, and the scope that it is looked up in. It
// also carries what every pass needs, such as the Program to fill and the way to report an error.
#pragma once

#include "program/program.hpp"

namespace dandori::detail {

struct Scope;

// A declaration, and the scope in which its names are looked up.
struct Placed {
  const module::Node* node = nullptr;
  const Scope* scope = nullptr;

  Origin origin() const;
};

// The top level of a source file, an agent, or one instance of a skill.
struct Scope {
  const Source* source = nullptr;
  std::string_view prefix;             // "club." in an instance, otherwise empty
  const Scope* user = nullptr;         // the instance that uses this one
  const module::Node* when = nullptr;  // the skill's
  std::uint32_t instance = kNoIndex;
  Placed use_when;  // that of the `use`
  bool is_top_level = false;

  bool has_condition() const { return when != nullptr || use_when.node != nullptr; }
};

inline Origin Placed::origin() const { return {node, scope->source->unit}; }

// A list is no value. It is a var, or some terms.
struct BoundList {
  bool is_variable() const { return variable != kNoIndex; }

  TypeId type = kNoneType;  // of its items
  std::uint32_t variable = kNoIndex;
  std::span<const Term> items;
  // Made when first needed, one for each word of an item. For a var it gives its index, or -1 past the end; else it
  // gives the item.
  std::uint32_t* def = nullptr;
};

// Consts and defs may be written in any order, so each is bound when it is first needed.
struct ValueName {
  enum class Is : std::uint8_t { Const, Variable, Def, Extern, Query, Sense, Layer };
  enum class Progress : std::uint8_t { Waiting, Binding, Bound };

  Is is = Is::Const;
  Progress progress = Progress::Waiting;
  Placed declaration;
  Placed expression;        // of a const; a skill's argument is written in its user's scope
  std::uint32_t index = 0;  // among the Program's things of that kind; a vector has three in a row
  TypeId type = 0;
  Words words = {};  // of a const
  BoundList* list = nullptr;
};

struct MethodName {
  std::uint32_t task = 0;
  std::uint32_t alternative = 0;
};

struct Environment {
  Environment(const Schema& linked, Program& into, Arena& kept, Arena& temporary, Escape& failure_exit)
      : schema(linked),
        program(into),
        arena(kept),
        scratch(temporary),
        escape(failure_exit),
        values(temporary),
        methods(temporary),
        instances_of(temporary),
        helper_counts(temporary),
        round_arguments(temporary),
        questions(temporary) {}

  [[noreturn]] void fail(const Placed& where, Pieces message, Code code = Code::Link) const;
  // Says that the module needs something that the others do not give it.
  [[noreturn]] void fail_missing(const Placed& where, std::string_view what, std::string_view name) const;

  [[noreturn]] void fail_duplicate(const Placed& where, std::string_view name, const Source& earlier) const;

  TypeId type_of(const module::Node& type, const Placed& where) const;
  // For a type that a local or a const may have.
  TypeId value_type_of(const module::Node& type, const Placed& where) const;
  // For a type whose members can be listed.
  TypeId finite_type_of(const module::Node& type, const Placed& where) const;
  std::uint32_t resource_named(const Placed& reference) const;
  std::uint32_t event_named(const Placed& reference) const;
  // The children with this op, as names with types. Those with a source count too.
  std::span<const ParameterInfo> parameters_of(const Placed& declaration, module::Op op) const;
  // As a row of words.
  std::span<const TypeId> types_of(std::span<const ParameterInfo> parameters) const;

  // The name with the scope's prefix, in the Domain's memory.
  std::string_view full_name(const Placed& declaration) const;
  ValueName& declare_value(std::string_view name, const ValueName& value);
  ValueName& declare_const(const Placed& declaration, const Placed& expression);
  // Adds the Externs of one question, and gives the first.
  std::uint32_t add_question(const Extern& question) const;
  // The same for one that is built in, unless it is there already.
  std::uint32_t built_in(const Extern& question);
  BoundList* make_list(TypeId type, std::uint32_t variable = kNoIndex) const;

  const Schema& schema;
  Program& program;
  Arena& arena;
  Arena& scratch;
  Escape& escape;
  // A cost or a weight that rounds to 0. Not for a loadout that has linked before, since a save has to open whole.
  bool refuses_lost_amounts = false;
  NameMap<ValueName*> values;
  std::span<std::uint32_t> holders;  // by resource: its shared table among the Program's variables, once it is declared
  NameMap<MethodName> methods;
  NameMap<List<std::string_view>> instances_of;    // the prefixes of a skill's instances
  NameMap<std::uint32_t> helper_counts;            // by method
  NameMap<std::span<const Term>> round_arguments;  // by list var, for all the loops over it in a `do`
  List<std::uint32_t> questions;                   // those that are built in
  std::uint32_t depth = 0;                         // of the binder's recursion, through consts and defs too
};

}  // namespace dandori::detail
