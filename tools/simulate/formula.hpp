// The expressions and statements with which a scenario describes the game. They are the language's own: the compiler
// checks them, the linker binds them, and the plain evaluator runs them. Beyond those of a domain, they have `dt` and
// `time`, can name spawned objects, and reach into any agent.
#pragma once

#include <deque>
#include <memory>
#include <string>
#include <unordered_map>
#include <vector>

#include "tools/simulate/scenario_agents.hpp"

namespace dandori::tools::simulate {

class FormulaLinker;
struct LinkedFormula;

enum class FormulaForm : std::uint8_t { Expression, Statements, Sending, Source };

// An expression, a source, or a row of statements.
struct Formula {
  const data::Node& place() const { return parts.front(); }
  // At that word, if the formula has it.
  [[noreturn]] void fail(std::string_view word, std::string message) const;

  std::vector<data::Node> parts;
  const LinkedFormula* code = nullptr;  // null for a plain value
  Value constant;
};

struct FormulaScope {
  std::span<const ParameterInfo> parameters;
  bool has_agent = true;  // that the names of an agent's own variables refer to
};

inline constexpr TypeInfo kBoolType{Kind::Bool, "bool"};
inline constexpr TypeInfo kIntType{Kind::Int, "int"};
inline constexpr TypeInfo kFloatType{Kind::Float, "float"};
inline constexpr TypeInfo kVectorType{Kind::Vector, "vec3"};

// It must outlive the Formulas that it reads. Each call checks names and types, and throws BadInput. `key` names the
// place in a message.
class FormulaReader {
 public:
  // The agents are linked.
  explicit FormulaReader(const ScenarioAgents& scenario_agents);
  ~FormulaReader();

  Formula expression(const data::Node& node, const TypeInfo& type, std::string_view key, const FormulaScope& scope);
  // Of any type.
  Formula object(const data::Node& node, std::string_view key, const FormulaScope& scope);
  // A vector, or an object of a placed type.
  Formula place(const data::Node& node, std::string_view key, const FormulaScope& scope);
  // What may stand after `in`.
  Formula source(const data::Node& node, const TypeInfo& item, std::string_view key, const FormulaScope& scope);
  // They are one block, so a `let` lasts to the last of them.
  Formula statements(std::vector<data::Node> nodes, const FormulaScope& scope);
  // `Hit(wolf, 3)`, as the statement that sends it.
  Formula sending(const data::Node& node, const FormulaScope& scope);
  // With one more name after its parameters. One of those that is called the same hides it.
  FormulaScope widened(const FormulaScope& scope, ParameterInfo name);
  // Whether it means a value.
  bool knows(std::string_view name);

  const ScenarioAgents& scenario_agents() const { return scenario_agents_; }
  // It is made at the first call, so a scenario that has only plain values pays nothing for it.
  FormulaLinker& linker();

 private:
  std::optional<Value> plain_value(const data::Node& node, const TypeInfo& type, const FormulaScope& scope);
  Formula read(std::vector<data::Node> nodes, FormulaForm form, const TypeInfo* type, std::string_view key,
               const FormulaScope& scope);

  const ScenarioAgents& scenario_agents_;
  std::unique_ptr<FormulaLinker> linker_;
  std::unordered_map<std::string, const LinkedFormula*> known_;  // many agents may have the same formula
  std::deque<std::vector<ParameterInfo>> widened_;  // kept, since `known_` tells scopes apart by their addresses
};

}  // namespace dandori::tools::simulate
