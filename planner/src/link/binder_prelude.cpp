// The Binder's prelude: what the three parts of a vector share. See binder.hpp.
#include "link/binder.hpp"
#include "program/footprint.hpp"

namespace dandori::detail {

using module::Node;
using module::Op;

Term Binder::shared(const Term& term) {
  if (term.form == Form::Vector) return by_parts([&](std::uint32_t part) { return shared(term.operands[part]); });
  if (term.is_constant() || term.form == Form::Local || (term.form == Form::Variable && term.operands.empty()))
    return term;
  // They are put one inside the other, and evaluating recurses.
  if (prelude_.size() == limits::kDepth)
    fail({"this expression has more steps with vectors than the limit of {}", limits::kDepth}, Code::TooLarge);
  const Term local = new_local(term.type);
  prelude_.push({local.value, term});
  return local;
}

Term Binder::with_local(Word slot, const Term& value, const Term& body) const {
  return make(Form::Let, body.type, pair(value, body), slot);
}

// With those that any of the readers need.
Term Binder::with_bindings(const Term& term, std::span<const Term> readers, std::uint32_t first) const {
  const std::span<const Binding> bindings = prelude_.span().subspan(first);
  const Word lowest = std::ranges::min(bindings, {}, &Binding::slot).slot;
  const auto is_read = environment_.scratch.array<bool>(slot_count_ - lowest);
  for (const Term& reader : readers) mark_locals(reader, lowest, is_read);
  Term whole = term;
  for (auto binding = bindings.rbegin(); binding != bindings.rend(); ++binding) {
    if (!is_read[binding->slot - lowest]) continue;
    mark_locals(binding->value, lowest, is_read);
    whole = with_local(binding->slot, binding->value, whole);
  }
  return checked(whole);
}

void Binder::close_all(std::span<Term> row, std::uint32_t first) {
  if (prelude_.size() == first) return;
  if (is_live_) {
    row[0] = with_bindings(row[0], row, first);
  } else {
    for (Term& term : row) term = with_bindings(term, {&term, 1}, first);
  }
  prelude_.truncate(first);
}

Term Binder::closed(const Term& term, std::uint32_t first) {
  const auto words = environment_.arena.copy(term.words());
  close_all(words, first);
  return term.form == Form::Vector ? make(Form::Vector, kVectorType, words) : words[0];
}

// It goes by declared types alone, so that slots can be kept before anything is bound.
bool Binder::gives_vector(const Node& node) {
  switch (node.op) {
    case Op::Function:
      return node.number < std::size(module::kSignatures) && module::kSignatures[node.number].result == 'v';
    case Op::Sensed: return node.children[0].text == "last_position";
    case Op::Local: return node.number < locals_.size() && locals_[node.number].type == kVectorType;
    case Op::Read:
    case Op::Apply: {
      ValueName* const* found = environment_.values.find(name_of(node));
      return found != nullptr && (*found)->type == kVectorType;
    }
    case Op::Sum: {
      enter_local(node.children[0].children[0].op == Op::VectorType ? kVectorType : kIntType, 0);
      const bool is_vector = gives_vector(node.children[1]);
      locals_.pop();
      return is_vector;
    }
    case Op::If: return gives_vector(node.children[1]);
    case Op::Multiply: return gives_vector(node.children[0]) || gives_vector(node.children[1]);
    case Op::At:
    case Op::Negate:
    case Op::Add:
    case Op::Subtract:
    case Op::Divide: return gives_vector(node.children[0]);
    default: return false;
  }
}

LetCount Binder::count_lets(Environment& environment, const Placed& declaration, std::span<const TypeId> parameters) {
  const auto clauses = declaration.node->children;
  LetCount count;
  for (const Node& clause : clauses) {
    if (clause.op != Op::Hold) continue;
    for (const Node& argument : clause.children) count.for_holds += argument.op != Op::Local ? 1 : 0;
  }
  if (declaration.node->find(Op::Let) == nullptr) return count;
  Binder probe(environment, declaration);
  probe.enter_parameters(parameters);
  for (const Node& clause : clauses) {
    if (clause.op != Op::Let && clause.op != Op::Pick && clause.op != Op::PickItem) continue;
    const bool is_vector =
        clause.op == Op::Let ? probe.gives_vector(clause.children[0]) : clause.children[0].op == Op::VectorType;
    probe.enter_local(is_vector ? kVectorType : kIntType, 0);
    if (clause.op == Op::Let) count.written += is_vector ? 3 : 1;
  }
  return count;
}

}  // namespace dandori::detail
