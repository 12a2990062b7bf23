// The Binder's operators: their types, and folding them where the operands are constants.
#include "link/binder.hpp"
#include "link/choose_shortcut.hpp"
#include "program/number_operators.hpp"

namespace dandori::detail {

using module::Node;
using module::Op;

namespace {

Arith arith_for(Op op, TypeId type) {
  const NumberOperator found = number_operator(op);
  return type == kIntType ? found.on_ints : found.on_floats;
}

}  // namespace

Term Binder::logic(const Node& node) {
  const std::span<Term> operands = bind_all(node.children);
  for (const Term& operand : operands) convert(operand, kBoolType);
  if (node.op == Op::Not) return negated(operands[0]);
  if (node.op == Op::Implies) operands[0] = negated(operands[0]);
  return joined(node.op == Op::And ? Form::And : Form::Or, operands);
}

Term Binder::comparison(const Node& node) {
  const std::span<Term> operands = bind_all(node.children);
  const TypeId type = unify(operands);
  if (node.op == Op::Equal || node.op == Op::NotEqual) {
    const Term equal =
        type == kVectorType ? equality(operands[0], operands[1]) : computed(Arith::Equal, kBoolType, operands);
    return node.op == Op::Equal ? equal : negated(equal);
  }
  if (environment_.schema.types[type].kind != Kind::Enum) numeric(operands[0]);
  if (node.op == Op::Greater || node.op == Op::GreaterEqual) std::swap(operands[0], operands[1]);
  const bool strict = node.op == Op::Less || node.op == Op::Greater;
  const Arith on_ints = strict ? Arith::LessInt : Arith::LessEqualInt;
  const Arith on_floats = strict ? Arith::LessFloat : Arith::LessEqualFloat;
  return computed(type == kFloatType ? on_floats : on_ints, kBoolType, operands);
}

Term Binder::arithmetic(const Node& node) {
  const std::span<Term> operands = bind_all(node.children);
  const bool has_vector = operands.front().type == kVectorType || operands.back().type == kVectorType;
  return has_vector ? vector_arithmetic(node.op, operands) : apply_number_operator(node.op, operands);
}

Term Binder::apply_number_operator(Op op, std::span<Term> operands) const {
  const TypeId type = unify(operands);
  numeric(operands[0]);
  switch (op) {
    case Op::Negate: return computed(arith_for(Op::Subtract, type), type, pair(constant_term(type, 0), operands[0]));
    case Op::Clamp: {
      const Term raised = computed(arith_for(Op::Max, type), type, operands.first(2));
      return computed(arith_for(Op::Min, type), type, pair(raised, operands[2]));
    }
    case Op::ToFloat: return convert(operands[0], kFloatType);
    case Op::Floor:
    case Op::Round:
      return type == kIntType ? operands[0]
                              : computed(op == Op::Floor ? Arith::Floor : Arith::Round, kIntType, operands);
    case Op::Sqrt:
    case Op::Ramp:
    case Op::Smoothstep:
      for (Term& operand : operands) operand = convert(operand, kFloatType);
      return computed(op == Op::Sqrt   ? Arith::Sqrt
                      : op == Op::Ramp ? Arith::Ramp
                                       : Arith::Smoothstep,
                      kFloatType, operands);
    default: return computed(arith_for(op, type), type, operands);
  }
}

Term Binder::choice(const Node& node) {
  const auto operands = environment_.arena.array<Term>(3, convert(bind(node.children[0]), kBoolType));
  const std::uint32_t first_binding = prelude_.size();
  operands[1] = bind(node.children[1]);
  const std::uint32_t first_of_else = prelude_.size();
  operands[2] = bind(node.children[2]);
  const TypeId type = unify(operands.subspan(1));
  if (type == kVectorType) return vector_choice(operands[0], operands.subspan(1), first_binding, first_of_else);
  if (!operands[0].is_constant()) return make(Form::If, type, operands);
  Term chosen = operands[operands[0].value != 0 ? 1 : 2];
  chosen.type = type;
  return chosen;
}

Term Binder::make(Form form, TypeId type, std::span<const Term> operands, Word value) const {
  Term term = {.form = form, .type = type, .value = value, .operands = operands, .origin = here_.origin()};
  term.shortcut = shortcut_for(environment_.program, term);
  return term;
}

std::span<const Term> Binder::pair(const Term& left, const Term& right) const {
  const auto terms = environment_.arena.array<Term>(2, left);
  terms[1] = right;
  return terms;
}

Term Binder::computed(Arith arith, TypeId type, std::span<const Term> operands) const {
  Term term = make(Form::Compute, type, operands);
  term.arith = arith;
  if (!std::ranges::all_of(operands, &Term::is_constant)) {
    term.shortcut = shortcut_to_compute(arith, operands);
    return term;
  }
  Word words[3] = {};
  std::ranges::transform(operands, words, &Term::value);
  term.form = Form::Constant;
  term.operands = {};
  for (const Term& operand : operands) {
    if (operand.fault == Fault::None) continue;
    term.fault = operand.fault;
    term.origin = operand.origin;
  }
  Fault own = Fault::None;
  term.value = compute(arith, words[0], words[1], words[2], own);
  if (term.fault == Fault::None) term.fault = own;
  return term;
}

Term Binder::negated(const Term& term) const {
  if (term.form == Form::Not) return term.operands[0];
  if (!term.is_constant()) return make(Form::Not, kBoolType, {environment_.arena.make(term), 1});
  Term opposite = term;
  opposite.value ^= 1;
  return opposite;
}

Term Binder::joined(Form form, std::span<Term> operands) const {
  const Word neutral = form == Form::And ? 1 : 0;
  std::size_t kept = 0;
  for (const Term& operand : operands) {
    if (operand.is_constant() && operand.value != neutral) return operand;
    if (!operand.is_constant()) operands[kept++] = operand;
  }
  if (kept == 0) return make(Form::Constant, kBoolType, {}, neutral);
  return kept == 1 ? operands[0] : make(form, kBoolType, operands.first(kept));
}

Term Binder::convert(const Term& term, TypeId type) const {
  if (term.type == kIntType && type == kFloatType) {
    return computed(Arith::ToFloat, kFloatType, {environment_.arena.make(term), 1});
  }
  if (!environment_.schema.fits(term.type, type)) fail_type(environment_.schema.types[type].name, term.type);
  return term;
}

Term Binder::numeric(const Term& term) const {
  if (term.type != kIntType && term.type != kFloatType) fail_type("a number", term.type);
  return term;
}

TypeId Binder::unify(std::span<Term> terms) const {
  const Schema& schema = environment_.schema;
  TypeId type = terms[0].type;
  for (const Term& term : terms) {
    if (type == kNoneType || (type == kIntType && term.type == kFloatType)) type = term.type;
    while (!schema.fits(term.type, type) && schema.types[type].parent != 0) type = schema.types[type].parent;
  }
  for (Term& term : terms) term = convert(term, type);
  return type;
}

void Binder::fail_type(std::string_view wanted, TypeId found) const {
  const Type& type = environment_.schema.types[found];
  fail({"{} expects {} here, but finds {}{}{}", here_.scope->source->title, wanted, type.name,
        type.home.empty() ? "" : " of ", type.home});
}

}  // namespace dandori::detail
