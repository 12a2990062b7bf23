// From a formula's text to code that the plain evaluator can run, for any agent.
//
// All formulas are bound in one Program, the first agent's. Each name whose meaning depends on the run gets a Proxy
// there: a further variable or extern def, whose reads the evaluator hands to its Memory like any others. So `gob.hp`
// is a variable with the shape of `hp`, and the Memory takes it from `gob`. For `a.hp`, where `a` is a local, the
// Memory has to know that local's value, so a call of an extern is put in wherever `a` gets one.
//
// Where characters give a name different types, the formula is linked once for each that the acting agent may have.
#pragma once

#include <deque>
#include <exception>
#include <map>

#include "tools/simulate/agent_values.hpp"
#include "tools/simulate/character_names.hpp"
#include "tools/simulate/formula.hpp"
#include "tools/simulate/formula_text.hpp"

namespace dandori::tools::simulate {

// Whose variable, def, query or sense a name means.
struct Owner {
  enum class Is : std::uint8_t {
    Acting,
    Agent,  // the one with this name
    Local,  // the one that is called as the object in that local is
    Value,  // likewise, for the value of `object`
  };

  Is is = Is::Acting;
  std::string name;
  std::uint32_t local = 0;
  const FormulaCode* object = nullptr;
};

struct Proxy {
  enum class Is : std::uint8_t {
    Variable,
    Definition,  // a const, a skill's parameter or a def, as the owner's character has it
    Item,        // of such a one that is a list
    Size,
    Results,     // of a query, as the owner's character has it
    Remembered,  // by a sense of the owner's
    Reading,     // of such a sense
    Spawned,
    Dt,
    Time,
    NewOwner,  // takes a local's number and its object
  };

  bool is_source() const { return is == Is::Results || is == Is::Remembered; }

  Is is = Is::Variable;
  std::string name;
  Owner owner;
  std::vector<detail::TypeId> parameters;  // a row of words
  detail::TypeId type = 0;
  std::string reading;      // "awareness"
  std::vector<bool> given;  // for each parameter of a query: it is among `parameters`, and not left to its default
};

struct LinkedFormula {
  // An error waits until an agent of that Domain runs the formula, since none may ever do so.
  struct Version {
    const FormulaCode* code = nullptr;
    std::exception_ptr error;
  };

  // Throws BadInput. Null stands for no acting agent.
  const FormulaCode& code_for(const ScenarioAgent* agent) const;

  const FormulaCode* first = nullptr;
  std::map<const void*, Version> by_domain;  // empty if the first is for all
};

// Each call throws BadInput.
class FormulaLinker {
 public:
  explicit FormulaLinker(const ScenarioAgents& scenario_agents);

  const LinkedFormula& link(const FormulaText& text, FormulaForm form, const TypeInfo* type, std::string_view role,
                            const FormulaScope& scope);
  bool knows(std::string_view name) const { return checker_.find(name) != nullptr || checker_.is_member(name); }

  // Null for one of the character's own.
  const Proxy* proxy_of(const detail::Program& program, const detail::Variable& variable) const;
  const Proxy* proxy_of(const detail::Program& program, std::uint32_t question) const;
  // Of one that has an owner and is no Variable. Null if this agent has no such name, or one of another type.
  const FormulaCode* definition(const Proxy& proxy, const ScenarioAgent& agent);

 private:
  class Rewriter;
  struct Request {
    const FormulaText& text;
    FormulaForm form;
    const TypeInfo* type;
    std::string_view role;
    const FormulaScope& scope;
  };

  CharacterNames& names_of(const ScenarioAgent& agent);
  std::set<std::string_view> names_that_differ(const FormulaText& text) const;
  void give_meaning(std::string_view name, const Meaning& meaning, bool names_owner);
  // Null for a name of the top level or of the run.
  const Meaning* meaning_of(std::string_view name) const;
  std::vector<const Meaning*> meanings_for(std::string_view owner, bool may_be_local, std::string_view name) const;
  bool has_parts(std::string_view name, const FormulaScope& scope) const;
  std::size_t add_dotted_name(std::string_view name, bool may_be_local, std::size_t choice);
  compiler::CheckedFormula check(const Request& request);
  const FormulaCode& link_version(const Request& request);
  detail::TypeId type_id(std::string_view name) const;
  void add_to_row(std::string_view type, std::vector<detail::TypeId>& row) const;
  module::Node type_node(detail::TypeId type) const;
  module::Node node_for(const Proxy& proxy);
  const module::Node& checked_source(const module::Node& block, const Request& request);
  bool is_personal(const detail::Term& term);
  bool is_personal(const detail::SpatialQuery& query);
  // These give the name under which the Program has it.
  std::string_view add_variable(const std::string& name, const detail::Variable& original, const Owner& owner);
  std::string_view add_constant_list(const Proxy& item);
  std::string_view add_extern(const Proxy& proxy);
  std::string_view add_variables(std::span<const detail::Variable> variables, std::span<const Proxy> proxies);
  const FormulaCode& keep(const Result<FormulaCode>& code, const FormulaText& text);

  const ScenarioAgents& scenario_agents_;
  std::map<const void*, CharacterNames> characters_;
  CharacterNames& home_;
  compiler::FormulaChecker checker_;
  AgentValues values_;
  std::map<std::string, const Meaning*, std::less<>> meant_;  // by the formula that is being linked
  std::uint32_t own_variables_;

  std::deque<Proxy> variable_proxies_;
  std::map<std::uint32_t, Proxy> extern_proxies_;            // by question
  std::map<std::string, Proxy::Is, std::less<>> run_names_;  // those that no domain declares
  std::map<std::string, std::size_t, std::less<>> dots_;     // of each name across agents: where the owner's ends
  std::map<std::uint32_t, bool> personal_defs_;
  std::map<const detail::SpatialQuery*, bool> personal_queries_;
  std::map<std::pair<const Proxy*, const CharacterNames*>, const FormulaCode*> definitions_;
  std::deque<FormulaCode> codes_;
  std::deque<LinkedFormula> formulas_;
};

}  // namespace dandori::tools::simulate
