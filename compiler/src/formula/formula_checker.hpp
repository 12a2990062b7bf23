// Checking formulas: expressions and statements that stand outside any source, as those of a scenario do. They see the
// top level of some modules, and whatever else the caller brings into sight.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>

#include "analysis/dependencies.hpp"
#include "dandori/library.hpp"

namespace dandori::compiler {

struct FormulaRequest {
  // One expression, or parts that each have whole statements. Lines are counted as if they were joined.
  std::span<const std::string> texts;
  bool is_statements = false;
  const TypeInfo* type = nullptr;  // of an expression; null for an object of any type
  std::span<const ParameterInfo> parameters;
  std::string_view role;  // names the place in a message
  // Called for each dotted name that is no enum's member, which it may then `set_alias`. `may_be_local` says that a
  // local has the name before the first dot.
  std::function<void(std::string_view name, bool may_be_local)> on_dotted_name;
};

struct CheckedFormula {
  const module::Node* node = nullptr;  // an expression or a Block; null after an error
  std::vector<Diagnostic> diagnostics;
};

// The units must outlive it, and it must outlive the nodes that it makes.
class FormulaChecker {
 public:
  explicit FormulaChecker(std::span<const module::Unit* const> units);

  // What this character declares, by names such as "club.damage".
  using Values = std::vector<std::pair<std::string, const Symbol*>>;
  Values values_of(const Loadout& character) const;
  // These do nothing if the name has been added before.
  void add_object(std::string_view name, std::string_view type);
  void add_float(std::string_view name);
  // From now on the name has that one's type. With `names_owner`, it begins with an agent or an object, as "gob.hp"
  // does.
  void set_alias(std::string_view name, const Symbol& original, bool names_owner);

  // Null if no value has this name.
  const Symbol* find(std::string_view name) const;
  bool is_member(std::string_view name) const;

  CheckedFormula check(const FormulaRequest& request);
  detail::Arena& arena() { return project_.arena; }

 private:
  Project& with_units(std::span<const module::Unit* const> units);

  Symbol& add(std::string_view name, const module::Node* node, Type type);
  Type type_of(const TypeInfo& type) const;
  void announce_names(const syntax::Node& node, const FormulaRequest& request,
                      const std::set<std::string_view>& locals);
  void check_fractions(const File& file, const module::Node& node, std::size_t parameter_count, Reporter& reporter);
  std::vector<syntax::Node> parse(const FormulaRequest& request, Source& whole, std::vector<Diagnostic>& diagnostics);

  Reporter of_modules_;  // what is wrong between them is for the linker to say
  Project project_;
  Symbols symbols_;
  Scope scope_;
  std::map<std::string_view, Symbol> added_;
  std::optional<Dependencies> dependencies_;  // found when first needed
  std::deque<Source> parts_;                  // which the nodes' names point into
};

}  // namespace dandori::compiler
