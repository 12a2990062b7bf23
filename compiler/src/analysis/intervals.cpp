#include "analysis/intervals.hpp"

#include <algorithm>

#include "space_nodes.hpp"

namespace dandori::compiler {
namespace {

using module::Function;

constexpr Interval kNotNegative = {.lowest = 0};
constexpr Interval kShare = {0, 1};

Interval negated(Interval a) { return {-a.highest, -a.lowest}; }

Interval sum_of(Interval a, Interval b) { return {a.lowest + b.lowest, a.highest + b.highest}; }

Interval product_of(Interval a, Interval b) {
  const auto times = [](double x, double y) { return x == 0 || y == 0 ? 0 : x * y; };
  const auto [lowest, highest] = std::minmax(
      {times(a.lowest, b.lowest), times(a.lowest, b.highest), times(a.highest, b.lowest), times(a.highest, b.highest)});
  return {lowest, highest};
}

Interval function_interval(const module::Node& node) {
  if (is_function(node, Function::Length, Function::Distance) || is_function(node, Function::PathLength) ||
      is_function(node, Function::Exp))
    return kNotNegative;
  if (is_function(node, Function::Sin, Function::Cos)) return {-1, 1};
  return is_function(node, Function::Angle) ? Interval{0, 180} : Interval();
}

}  // namespace

Interval interval_of(const module::Node& number, const Constants& constants, const Scope* scope) {
  const auto operand = [&](std::size_t index) { return interval_of(number.children[index], constants, scope); };
  switch (number.op) {
    case Op::Int:
    case Op::Float: {
      const double value = constants.of(number, scope).number();
      return {value, value};
    }
    case Op::ToFloat: return operand(0);
    case Op::Negate: return negated(operand(0));
    case Op::Add: return sum_of(operand(0), operand(1));
    case Op::Subtract: return sum_of(operand(0), negated(operand(1)));
    case Op::Multiply: return product_of(operand(0), operand(1));
    case Op::Divide: {
      const Interval divisor = operand(1);
      return divisor.lowest > 0 ? product_of(operand(0), {1 / divisor.highest, 1 / divisor.lowest}) : Interval();
    }
    case Op::Abs:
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

}  // namespace dandori::compiler
