// Checking formulas: expressions and statements that stand outside any source, as those of a scenario do. They see the
// top level of some modules, and whatever else the caller brings into sight.
#pragma once

#include <functional>
#include <span>
#include <string>

#include "check/symbols.hpp"
#include "dandori/library.hpp"

namespace dandori::compiler {

struct FormulaRequest {
  // One expression, or parts that each have whole statements. Lines are counted as if they were joined.
  std::span<const std::string> texts;
  bool is_statements = false;
  const TypeInfo* type = nullptr;  // of an expression; null for an object of any type
  std::span<const ParameterInfo> parameters;
  std::string_view role;  // names the place in a message
  // Called for each dotted name that means nothing yet, which it may then `add_alias`.
  std::function<void(std::string_view name)> on_dotted_name;
};

struct CheckedFormula {
  const module::Node* node = nullptr;  // an expression or a Block; null after an error
  std::vector<Diagnostic> diagnostics;
};

// The units must outlive it, and it must outlive the nodes that it makes.
class FormulaChecker {
 public:
  explicit FormulaChecker(std::span<const module::Unit* const> units);

  // Brings what these characters declare into sight, as "club.damage". Of two with one name a var counts, and else the
  // first.
  void add_characters(std::span<const Loadout> characters);
  // These do nothing if the name has been added before.
  void add_object(std::string_view name, std::string_view type);
  void add_float(std::string_view name);
  void add_alias(std::string_view name, const Symbol& original);

  // Null if no value has this name.
  const Symbol* find(std::string_view name) const;
  bool is_member(std::string_view name) const;

  CheckedFormula check(const FormulaRequest& request);
  detail::Arena& arena() { return project_.arena; }

 private:
  Project& with_units(std::span<const module::Unit* const> units);
  void add_values(const Scope& scope, const std::string& prefix, bool variables);
  Symbol* add(std::string_view name, const module::Node* node, Type type);
  Type type_of(const TypeInfo& type) const;
  void announce_names(const syntax::Node& node, const FormulaRequest& request);
  std::vector<syntax::Node> parse(const FormulaRequest& request, Source& whole, std::vector<Diagnostic>& diagnostics);

  Reporter of_modules_;  // what is wrong between them is for the linker to say
  Project project_;
  Symbols symbols_;
  Scope scope_;
  std::deque<Symbol> added_;
  std::deque<Source> parts_;  // which the nodes' names point into
};

}  // namespace dandori::compiler
