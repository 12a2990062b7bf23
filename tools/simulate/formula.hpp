// The small expressions and assignments with which a scenario describes the game. Unlike those of a domain, they can
// name spawned objects and reach into any agent.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "tools/simulate/scenario_agents.hpp"

namespace dandori::tools::simulate {

struct Formula {
  enum class Op : std::uint8_t {
    Constant,
    Parameter,
    Spawned,
    Variable,  // the operands are its indices
    Not,
    And,
    Or,
    If,
    Equal,
    Unequal,
    Less,
    AtMost,
    Greater,
    AtLeast,
    Add,
    Subtract,
    Multiply,
    Divide,
    Min,
    Max,
  };

  data::Node place;
  Op op = Op::Constant;
  const TypeInfo* type = nullptr;
  std::vector<Formula> operands;
  Value constant;
  std::size_t parameter = 0;
  const VariableInfo* variable = nullptr;
  // Whose variable it is, if not the acting agent's: an agent by name, or the one that is called as this object is.
  std::optional<std::size_t> owner;
  std::vector<Formula> owning_object;  // at most one
};

// `x -= y` is held as `x = x - y`.
struct Statement {
  Formula target;
  Formula value;
};

struct FormulaScope {
  const ScenarioAgents& scenario_agents;
  std::span<const ParameterInfo> parameters;
  bool has_agent = true;  // that the names of an agent's own variables refer to
};

inline constexpr TypeInfo kBoolType{Kind::Bool, "bool"};
inline constexpr TypeInfo kIntType{Kind::Int, "int"};
inline constexpr TypeInfo kFloatType{Kind::Float, "float"};

// Both check names and types, and throw BadInput.
Formula read_formula(const data::Node& node, const TypeInfo& type, const FormulaScope& scope);
// One statement or a list of them. Nothing for a null pointer.
std::vector<Statement> read_statements(const data::Node* node, const FormulaScope& scope);

}  // namespace dandori::tools::simulate
