#include "analysis/constants.hpp"

#include <algorithm>

#include "analysis/vector_constants.hpp"
#include "program/number_operators.hpp"

namespace dandori::compiler {
namespace {

using detail::Fault;
using module::Node;
using Kind = Constant::Kind;

Constant truth(bool value) { return {Kind::Bool, value ? 1U : 0U}; }

Constant calculate(Op op, Constant a, Constant b, Constant c, Fault& fault) {
  if (op == Op::Negate) return calculate(Op::Subtract, {Kind::Int}, a, {}, fault);
  if (op == Op::Clamp) return calculate(Op::Min, calculate(Op::Max, a, b, {}, fault), c, {}, fault);
  const bool rounds = op == Op::Floor || op == Op::Round;
  if (rounds && a.kind == Kind::Int) return a;
  const detail::NumberOperator operation = detail::number_operator(op);
  if (operation.on_ints != operation.on_floats && a.kind != Kind::Float && b.kind != Kind::Float) {
    return {Kind::Int, detail::compute(operation.on_ints, a.word, b.word, 0, fault)};
  }
  return {rounds ? Kind::Int : Kind::Float,
          detail::compute(operation.on_floats, widened(a).word, widened(b).word, widened(c).word, fault)};
}

Constant compare(Op op, Constant a, Constant b) {
  const bool is_float = a.kind == Kind::Float || b.kind == Kind::Float;
  const double left = a.kind == Kind::None ? -1 : (is_float ? widened(a) : a).number();
  const double right = b.kind == Kind::None ? -1 : (is_float ? widened(b) : b).number();
  switch (op) {
    case Op::Equal: return truth(left == right);
    case Op::NotEqual: return truth(left != right);
    case Op::Less: return truth(left < right);
    case Op::LessEqual: return truth(left <= right);
    case Op::Greater: return truth(left > right);
    default: return truth(left >= right);
  }
}

Constant fold(Op op, std::span<const Constant> operands, Fault& fault) {
  const auto at = [&](std::size_t index) { return index < operands.size() ? operands[index] : Constant(); };
  if (op == Op::Not) return truth(at(0).is(false));
  if (op == Op::And || op == Op::Or) return truth(op == Op::And);
  if (op == Op::Implies) return truth(at(0).is(false) || at(1).is(true));
  if (op >= Op::Equal && op <= Op::GreaterEqual) return compare(op, at(0), at(1));
  if (op != Op::If) return calculate(op, at(0), at(1), at(2), fault);
  const Constant chosen = at(at(0).is(true) ? 1 : 2);
  return at(1).kind == Kind::Float || at(2).kind == Kind::Float ? widened(chosen) : chosen;
}

}  // namespace

Constant widened(Constant value) {
  if (value.kind != Kind::Int) return value;
  return {Kind::Float, detail::float_word(static_cast<float>(detail::as_int(value.word))), value.is_from_const};
}

Constants::Constants(const Symbols& symbols, const Dependencies& dependencies)
    : symbols_(symbols), values_(symbols.all().size()) {
  for (const Definition& definition : dependencies.definitions) {
    if (definition.node->op != Op::Const) continue;
    Constant value = of(definition.node->children[1], definition.scope);
    value.is_from_const = true;
    values_[definition.symbol->id] = definition.symbol->type == kFloat ? widened(value) : value;
  }
}

Constant Constants::of(const Node& node, const Scope* scope) const {
  std::vector<Constant> operands;
  for (const Node& child : node.children) operands.push_back(of(child, scope));
  Fault ignored = Fault::None;
  return combine(node, operands, scope, ignored);
}

Constant Constants::combine(const Node& node, std::span<const Constant> operands, const Scope* scope,
                            Fault& fault) const {
  switch (node.op) {
    case Op::False:
    case Op::True: return truth(node.op == Op::True);
    case Op::Int: return {Kind::Int, node.number};
    case Op::Float: return {Kind::Float, detail::float_word(detail::as_float(node.number))};
    case Op::None: return {Kind::None};
    case Op::Member:
    case Op::Read: return named(node, scope);
    case Op::ToFloat: return widened(operands[0]);
    case Op::And:
    case Op::Or:
      for (const Constant& operand : operands) {
        if (operand.is(node.op == Op::Or)) return operand;
      }
      break;
    default: break;
  }
  const bool is_operation = node.op == Op::Function || (node.op >= Op::Not && node.op <= Op::If);
  if (!is_operation || !std::ranges::all_of(operands, &Constant::is_known)) return {};
  const bool has_vector =
      node.op != Op::If && std::ranges::find(operands, Kind::Vector, &Constant::kind) != operands.end();
  Constant result = node.op == Op::Function ? fold_function(node, operands, fault)
                    : has_vector            ? fold_vectors(node.op, operands, fault)
                                            : fold(node.op, operands, fault);
  result.is_from_const = std::ranges::any_of(operands, &Constant::is_from_const);
  return result;
}

Constant Constants::named(const Node& node, const Scope* scope) const {
  const Symbol* symbol = nullptr;
  if (node.op == Op::Read) {
    symbol = symbols_.referent(Space::Value, node, scope);
  } else if (const Symbol* type = symbols_.top().find(Space::Type, node.children[0].text)) {
    if (type->members != nullptr) symbol = type->members->find(Space::Member, node.text);
  }
  if (symbol == nullptr) return {};
  return symbol->op() == Op::Object || symbol->op() == Op::Label ? Constant{Kind::Identity, symbol->id}
                                                                 : values_[symbol->id];
}

}  // namespace dandori::compiler
