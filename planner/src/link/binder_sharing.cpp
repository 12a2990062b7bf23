// The Binder's terms and statements that reach beyond one agent's variables: resources, events and chance.
#include "link/binder.hpp"

namespace dandori::detail {

using module::Node;
using module::Op;

Term Binder::available(const Node& use, std::span<const Term> arguments) {
  const Node* outer = std::exchange(here_.node, &use);
  const std::uint32_t resource = environment_.resource_named(here_);
  const auto capacity = static_cast<Word>(environment_.schema.resource_infos[resource].capacity);
  const Term has_room =
      computed(Arith::LessInt, kBoolType, make(Form::Variable, kIntType, arguments, environment_.holders[resource]),
               constant_term(kIntType, capacity));
  const Term term =
      make(Form::Or, kBoolType,
           pair(make(Form::Variable, kBoolType, arguments, environment_.program.held[resource]), has_room));
  here_.node = outer;
  return term;
}

Term Binder::resource_function(const Node& node) {
  const std::uint32_t resource = environment_.resource_named({&node, here_.scope});
  if (environment_.holders.empty() || environment_.holders[resource] == kNoIndex) fail({"a constant is needed here"});
  const std::span<const TypeId> types = environment_.schema.resources[resource].parameters;
  const std::span<const Term> given = bind_arguments(node, types);
  if (node.op == Op::Holders) return make(Form::Variable, kIntType, given, environment_.holders[resource]);
  const auto is_simple = [](const Term& term) { return term.is_constant() || term.form == Form::Local; };
  if (std::ranges::all_of(given, is_simple)) return available(node, given);
  // Both tables take the arguments, which have to be worked out once.
  const auto parameters = environment_.arena.array<Term>(types.size());
  for (Word i = 0; i < types.size(); ++i) parameters[i] = make(Form::Local, types[i], {}, i);
  const auto count = static_cast<std::uint32_t>(types.size());
  return make(Form::Def, kBoolType, given, add_def(types, available(node, parameters), count));
}

Term Binder::draw(const Node& node) {
  if (!is_live_) fail({"random cannot stand here, since this is worked out more than once"});
  ++draws_;
  const std::span<Term> operands = bind_all(node.children);
  const TypeId type = unify(operands);
  numeric(operands[0]);
  return make(Form::Draw, type, operands);
}

Statement Binder::send(const Node& node) {
  const Node* outer = std::exchange(here_.node, &node);
  if (!is_live_) fail({"send cannot stand in what the planner assumes"});
  const std::uint32_t event = environment_.event_named(here_);
  if (event >= environment_.schema.payloads.size()) fail({"only its sense can send '{}'", node.text});
  Statement result = {.op = Op::Send, .target = make(Form::Wildcard, kNoneType), .origin = here_.origin()};
  Node call = node;
  const auto named = std::ranges::find(node.children, Op::Argument, &Node::op);
  call.children = {node.children.begin(), named};
  if (const std::span<const Node> address(named, node.children.end()); address.size() == 1) {
    result.target = any(address[0].children[0]);
    if (environment_.schema.types[result.target.type].kind != Kind::Object)
      fail_type("an object type", result.target.type);
  } else if (!address.empty()) {
    if (address.size() != 2 || address[1].op != Op::Argument) fail({"send takes `to`, or `from` and `within`"});
    const Term circle[] = {typed(address[0].children[0], kVectorType), typed(address[1].children[0], kFloatType)};
    result.target = make(Form::Vector, kVectorType, row_of(circle));
  }
  result.value = make(Form::Wildcard, kNoneType, arguments(call, environment_.schema.payloads[event]), event);
  here_.node = outer;
  return result;
}

}  // namespace dandori::detail
