// Evaluating formulas on a SimulatedWorld. As in a domain, arithmetic saturates and a division by zero gives 0.
#include <fmt/core.h>

#include <algorithm>

#include "support/assert.hpp"
#include "tools/common/messages.hpp"
#include "tools/simulate/simulated_world.hpp"

namespace dandori::tools::simulate {
namespace {

double number_of(Value value) {
  return value.kind() == Kind::Int ? static_cast<double>(value.as_int()) : static_cast<double>(value.as_float());
}

template <class Number>
Value saturated(double number) {
  return static_cast<Number>(
      std::clamp<double>(number, std::numeric_limits<Number>::lowest(), std::numeric_limits<Number>::max()));
}

Value converted(Value value, const TypeInfo& type) { return type.kind == Kind::Float ? value.as_float() : value; }

Value combine(Formula::Op op, Kind kind, double left, double right) {
  const auto number = kind == Kind::Int ? saturated<std::int32_t> : saturated<float>;
  switch (op) {
    case Formula::Op::Equal: return left == right;
    case Formula::Op::Unequal: return left != right;
    case Formula::Op::Less: return left < right;
    case Formula::Op::AtMost: return left <= right;
    case Formula::Op::Greater: return left > right;
    case Formula::Op::AtLeast: return left >= right;
    case Formula::Op::Add: return number(left + right);
    case Formula::Op::Subtract: return number(left - right);
    case Formula::Op::Multiply: return number(left * right);
    case Formula::Op::Divide: return number(right == 0 ? 0 : left / right);
    case Formula::Op::Min: return number(std::min(left, right));
    default: return number(std::max(left, right));
  }
}

Value blank_value(const TypeInfo& type, Library& library) {
  switch (type.kind) {
    case Kind::Bool: return false;
    case Kind::Int: return 0;
    case Kind::Float: return 0.0F;
    case Kind::Enum: return data::ValueReader(library).member(type, type.members[0]);
    default: return {};
  }
}

}  // namespace

// Nothing at `none`, and for an agent that is not there.
std::optional<SimulatedWorld::Cell> SimulatedWorld::locate(const Formula& formula, const Frame& frame) const {
  DANDORI_ASSERT(formula.op == Formula::Op::Variable);
  Cell cell{*formula.variable};
  if (!cell.variable.shared) {
    cell.owner = formula.owner ? formula.owner : frame.agent_id;
    if (!formula.owning_object.empty())
      cell.owner = scenario_agents_.find_id(name_of(evaluate(formula.owning_object[0], frame)));
    if (!cell.owner || !is_present(*cell.owner)) return std::nullopt;
    if (!scenario_agents_.has_variable(*cell.owner, cell.variable.name)) {
      formula.place.fail(fmt::format("{} has no variable {}", quoted(scenario_agents_.all()[*cell.owner].name),
                                     quoted(cell.variable.name)));
    }
  }
  for (const Formula& index : formula.operands) {
    const Value value = cell.index.emplace_back(evaluate(index, frame));
    if (value.kind() == Kind::Object && !world_.contains(value)) return std::nullopt;
  }
  return cell;
}

Value SimulatedWorld::evaluate(const Formula& formula, const Frame& frame) const {
  const auto operand = [&](std::size_t at) { return evaluate(formula.operands[at], frame); };
  switch (formula.op) {
    case Formula::Op::Constant: return formula.constant;
    case Formula::Op::Parameter: {
      DANDORI_ASSERT(formula.parameter < frame.arguments.size());
      const Value value = frame.arguments[formula.parameter];
      return value.kind() == Kind::Object && !world_.contains(value) ? Value() : value;
    }
    case Formula::Op::Spawned: return spawned_.find(formula.place.text())->second.value;
    case Formula::Op::Variable: {
      const std::optional<Cell> cell = locate(formula, frame);
      const std::optional<Value> value = cell ? get(*cell) : std::nullopt;
      return value ? *value : blank_value(*formula.type, scenario_agents_.library());
    }
    case Formula::Op::Not: return !operand(0).as_bool();
    case Formula::Op::And: return operand(0).as_bool() && operand(1).as_bool();
    case Formula::Op::Or: return operand(0).as_bool() || operand(1).as_bool();
    case Formula::Op::If: return converted(operand(operand(0).as_bool() ? 1 : 2), *formula.type);
    default: break;
  }
  DANDORI_ASSERT(formula.operands.size() == 2);
  const Value left = operand(0);
  const Value right = operand(1);
  if (left.kind() != Kind::Int && left.kind() != Kind::Float)
    return (left == right) == (formula.op == Formula::Op::Equal);
  return combine(formula.op, formula.type->kind, number_of(left), number_of(right));
}

void SimulatedWorld::execute(std::span<const Statement> statements, const Frame& frame) {
  for (const auto& [target, formula] : statements) {
    const std::optional<Cell> cell = locate(target, frame);
    if (!cell) continue;
    Value value = converted(evaluate(formula, frame), *target.type);
    if (target.type->name == "timer") value = std::max(value.as_float(), 0.0F);
    if (const Code code = set(*cell, value, frame.agent_id); code != Code::Ok) {
      target.place.fail(fmt::format("cannot set {}: {}", quoted(target.variable->name), dandori::describe(code)));
    }
  }
}

}  // namespace dandori::tools::simulate
