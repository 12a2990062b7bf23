#include "analysis/intervals.hpp"

#include <algorithm>

#include "space_nodes.hpp"

namespace dandori::compiler {
namespace {

using module::Function;
using Measure = Interval::Measure;

constexpr Interval kNotNegative = {.lowest = 0};
constexpr Interval kShare = {0, 1};

Measure measure_of_either(Interval a, Interval b) { return a.measure != Measure::None ? a.measure : b.measure; }

Interval negated(Interval a) { return {-a.highest, -a.lowest, a.measure}; }

Interval sum_of(Interval a, Interval b) {
  return {a.lowest + b.lowest, a.highest + b.highest, measure_of_either(a, b)};
}

Interval product_of(Interval a, Interval b) {
  const auto times = [](double x, double y) { return x == 0 || y == 0 ? 0 : x * y; };
  const auto [lowest, highest] = std::minmax(
      {times(a.lowest, b.lowest), times(a.lowest, b.highest), times(a.highest, b.lowest), times(a.highest, b.highest)});
  const auto never_shrinks = [](Interval factor) { return factor.lowest >= 1 || factor.highest <= -1; };
  return {lowest, highest, never_shrinks(b) ? a.measure : never_shrinks(a) ? b.measure : Measure::None};
}

Interval larger_of(Interval a, Interval b) {
  return {std::max(a.lowest, b.lowest), std::max(a.highest, b.highest), measure_of_either(a, b)};
}

Interval function_interval(const module::Node& node) {
  if (is_function(node, Function::Length, Function::Distance) || is_function(node, Function::PathLength))
    return {.lowest = 0, .measure = Measure::LengthOrAngle};
  if (is_function(node, Function::Exp)) return kNotNegative;
  if (is_function(node, Function::Sin, Function::Cos)) return {-1, 1};
  return is_function(node, Function::Angle) ? Interval{0, 180, Measure::LengthOrAngle} : Interval();
}

}  // namespace

Intervals::Intervals(const Symbols& symbols, const Dependencies& dependencies, const Constants& constants)
    : symbols_(symbols), constants_(constants), defs_(symbols.all().size()) {
  for (const Definition& definition : dependencies.definitions) {
    // The members of a skill or an agent are definitions of their own.
    if (definition.node->op != Op::Skill && definition.node->op != Op::Agent)
      note_signed_layers(*definition.node, definition);
  }
  for (const Definition& definition : dependencies.definitions) {
    if (definition.node->op != Op::Def || !definition.symbol->type.is_number()) continue;
    // One that is a constant is a stand-in, or a switch.
    const Interval value = of(definition.node->children[1], definition.scope);
    if (value.lowest < value.highest) defs_[definition.symbol->id] = value;
  }
}

void Intervals::note_signed_layers(const module::Node& node, const Definition& in) {
  if (node.op == Op::Setting && node.text == "strength") {
    if (has_minus(node, in.scope)) signed_layers_.insert(in.node->text);
  } else if (is_layer_write(node)) {
    if (node.op == Op::SubtractAssign || has_minus(node.children[1], in.scope))
      signed_layers_.insert(node.children[0].text);
  } else {
    for (const module::Node& child : node.children) note_signed_layers(child, in);
  }
}

// A def may hide one.
bool Intervals::has_minus(const module::Node& node, const Scope* scope) const {
  if (node.op == Op::Negate || node.op == Op::Subtract) return true;
  const bool is_name = node.op == Op::Read || node.op == Op::Apply;
  const Symbol* symbol = is_name ? symbols_.referent(Space::Value, node, scope) : nullptr;
  if (symbol != nullptr && symbol->op() == Op::Def) return true;
  const Constant value = node.children.empty() ? constants_.of(node, scope) : Constant();
  return (value.is_number() && value.number() < 0) ||
         std::ranges::any_of(node.children, [&](const module::Node& child) { return has_minus(child, scope); });
}

Interval Intervals::of(const module::Node& number, const Scope* scope) const {
  const auto operand = [&](std::size_t index) { return of(number.children[index], scope); };
  switch (number.op) {
    case Op::Int:
    case Op::Float: {
      const double value = constants_.of(number, scope).number();
      return {value, value};
    }
    case Op::Read:
    case Op::Apply: return named(number, scope);
    case Op::LayerAt: return signed_layers_.contains(number.text) ? Interval() : kNotNegative;
    case Op::ToFloat: return operand(0);
    case Op::Negate: return negated(operand(0));
    case Op::Add: return sum_of(operand(0), operand(1));
    case Op::Subtract: return sum_of(operand(0), negated(operand(1)));
    case Op::Multiply: return product_of(operand(0), operand(1));
    case Op::Divide: {
      const Interval divisor = operand(1);
      return divisor.lowest > 0 ? product_of(operand(0), {1 / divisor.highest, 1 / divisor.lowest}) : Interval();
    }
    case Op::Max: return larger_of(operand(0), operand(1));
    case Op::Abs: return {.lowest = 0, .measure = operand(0).measure};
    case Op::Sqrt:
    case Op::CountOf:
    case Op::Size: return kNotNegative;
    case Op::Ramp:
    case Op::Smoothstep: return kShare;
    case Op::Sensed: return number.children[0].text == "awareness" ? kShare : kNotNegative;
    case Op::Function: return function_interval(number);
    default: return {};
  }
}

Interval Intervals::named(const module::Node& use, const Scope* scope) const {
  const Symbol* symbol = symbols_.referent(Space::Value, use, scope);
  if (symbol == nullptr) return {};
  if (symbol->op() == Op::Const) {
    // One that is 0 may be a switch.
    const Constant value = constants_.of(use, scope);
    return value.is_number() && value.number() != 0 ? Interval{value.number(), value.number()} : Interval();
  }
  Interval value = defs_[symbol->id];
  if (use.op == Op::Apply && symbol->type == kInt) value.measure = Measure::Int;
  return value;
}

}  // namespace dandori::compiler
