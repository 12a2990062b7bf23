// Choosing a Term's Shortcut. Its operands have theirs, and a def that it calls is bound.
#pragma once

#include "program/program.hpp"

namespace dandori::detail {

inline bool is_leaf(const Term& term) {
  return term.is_plain_constant() || term.shortcut == Shortcut::Local || term.shortcut == Shortcut::Scalar;
}

inline Shortcut shortcut_to_compute(Arith operation, std::span<const Term> operands) {
  if (operation == Arith::ToFloat) return Shortcut::ToFloat;
  const auto is_difference = [](const Term& part) {
    return part.form == Form::Compute && part.arith == Arith::SubtractFloat;
  };
  if (operation == Arith::Length && std::ranges::all_of(operands, is_difference)) return Shortcut::Distance;
  if (operands.size() != 2 || !is_basic(operation)) return Shortcut::None;
  return binary_shortcut(operation, is_comparison(operation) && is_leaf(operands[0]) && is_leaf(operands[1])
                                        ? Operands::Leaves
                                    : operands[0].is_plain_constant() ? Operands::ConstantFirst
                                    : operands[1].is_plain_constant() ? Operands::ConstantSecond
                                                                      : Operands::Any);
}

inline Shortcut shortcut_to_read(TypeId type, std::span<const Term> indices) {
  if (indices.empty()) return type == kBoolType ? Shortcut::Flag : Shortcut::Scalar;
  if (indices.size() > 2 || !is_leaf(indices.front()) || !is_leaf(indices.back())) return Shortcut::None;
  if (indices.size() == 2) return Shortcut::CellByTwo;
  return type != kBoolType && indices[0].form == Form::Local ? Shortcut::WordByLocal : Shortcut::CellByOne;
}

inline Shortcut shortcut_to_call(const Def& def, std::span<const Term> arguments) {
  if (def.extent.size > kMostSmallSize || def.local_count != arguments.size() || arguments.size() > 1)
    return Shortcut::None;
  if (arguments.empty()) return Shortcut::DefOfNothing;
  if (arguments[0].form == Form::Local) return Shortcut::DefOfLocal;
  return is_leaf(arguments[0]) ? Shortcut::DefOfLeaf : Shortcut::DefOfOne;
}

inline Shortcut shortcut_to_negate(const Term& term) {
  const bool compares_leaves = term.shortcut == binary_shortcut(Arith::Equal, Operands::Leaves);
  return compares_leaves && term.operands[1].is_constant() ? Shortcut::LeafIsNot : Shortcut::Not;
}

// For any form but Compute. Always inlined, since most callers know the form.
[[gnu::always_inline]] inline Shortcut shortcut_for(const Program& program, const Term& term) {
  switch (term.form) {
    case Form::Local: return Shortcut::Local;
    case Form::Variable: return shortcut_to_read(term.type, term.operands);
    case Form::Def: return shortcut_to_call(program.defs[term.value], term.operands);
    case Form::Not: return shortcut_to_negate(term.operands[0]);
    case Form::And: return term.operands.size() == 2 ? Shortcut::AndOfTwo : Shortcut::And;
    case Form::Or: return term.operands.size() == 2 ? Shortcut::OrOfTwo : Shortcut::Or;
    case Form::If: return Shortcut::If;
    default: return Shortcut::None;
  }
}

}  // namespace dandori::detail
