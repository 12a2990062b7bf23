#include "hddl/model.hpp"

#include <algorithm>

namespace dandori::compiler::hddl {

void Condition::add(Formula formula) {
  if (formula.is == Formula::Is::Literal) {
    literals.push_back(std::move(formula.literal));
  } else if (formula.is == Formula::Is::And) {
    for (Formula& part : formula.parts) add(std::move(part));
  } else {
    formulas.push_back(std::move(formula));
  }
}

Model::Model() {
  types.push_back({.name = "object"});
  predicates.push_back({.name = "=", .types = {kObjectType, kObjectType}});
}

bool Model::is_subtype(Id type, Id ancestor) const {
  return std::ranges::binary_search(types[type].ancestors, ancestor);
}

bool Model::is_member(Id object, Id type) const {
  return std::ranges::any_of(objects[object].types, [&](Id own) { return is_subtype(own, type); });
}

bool Model::overlap(Id first, Id second) const {
  if (is_subtype(first, second) || is_subtype(second, first)) return true;
  if (types[first].is_branch && types[second].is_branch) return false;
  const auto [known, is_new] = overlaps_.try_emplace({first, second});
  if (is_new) known->second = std::ranges::any_of(types[first].members, [&](Id id) { return is_member(id, second); });
  return known->second;
}

Literal Model::membership(Term term, Id type) {
  Type& tested = types[type];
  if (!tested.test) {
    tested.test = static_cast<Id>(predicates.size());
    predicates.push_back(
        {keep("is " + std::string(tested.name)), tested.origin, {type}, false, tested.members.size(), tested.members});
  }
  return {*tested.test, true, {term}};
}

bool Model::is_under(Id type, Id ancestor) const {
  while (type != ancestor && type != kObjectType) type = types[type].parents[0];
  return type == ancestor;
}

Id Model::common_ancestor(Id first, Id second) const {
  while (!is_under(second, first)) first = types[first].parents[0];
  return first;
}

Literal substituted(Literal literal, std::span<const Term> terms) {
  for (Term& term : literal.terms) {
    if (term.is_variable()) term = terms[term.id];
  }
  if (literal.predicate == kEquality) std::ranges::sort(literal.terms);
  return literal;
}

}  // namespace dandori::compiler::hddl
