#include "link/environment.hpp"

namespace dandori::detail {

using module::Node;
using module::Op;

void Environment::fail(const Placed& where, Pieces message, Code code) const {
  escape.fail(code, message, where.origin().position());
}

void Environment::fail_missing(const Placed& where, std::string_view what, std::string_view name) const {
  fail(where, {"{} needs the {} '{}', which is not declared", where.scope->source->title, what, name});
}

void Environment::fail_duplicate(const Placed& where, std::string_view name, const Source& earlier) const {
  fail(where, {"'{}' is declared twice: in {} and in {}", name, earlier.title, where.scope->source->title});
}

TypeId Environment::type_of(const Node& type, const Placed& where) const {
  switch (type.op) {
    case Op::BoolType: return kBoolType;
    case Op::IntType: return kIntType;
    case Op::FloatType: return kFloatType;
    case Op::StringType: return kStringType;
    case Op::TimerType: return kTimerType;
    default: break;
  }
  const TypeId* id = schema.type_ids.find(type.text);
  if (id == nullptr) fail_missing(where, "type", type.text);
  return *id;
}

TypeId Environment::value_type_of(const Node& type, const Placed& where) const {
  const TypeId id = type_of(type, where);
  if (id == kTimerType) fail(where, {"only a var can be a timer"});
  return id;
}

TypeId Environment::finite_type_of(const Node& type, const Placed& where) const {
  const TypeId id = type_of(type, where);
  if (id < kFirstNamedType) fail(where, {"expected an enum or an object type, but found {}", schema.types[id].name});
  return id;
}

std::span<const ParameterInfo> Environment::parameters_of(const Placed& declaration, Op op) const {
  const auto children = declaration.node->children;
  const auto count = static_cast<std::size_t>(std::ranges::count(children, op, &Node::op));
  if (count > limits::kParameters) {
    fail(declaration, {"more parameters or picks than the limit of {}", limits::kParameters}, Code::TooLarge);
  }
  const auto parameters = arena.array<ParameterInfo>(count);
  auto next = parameters.begin();
  for (const Node& child : children) {
    if (child.op != op) continue;
    const TypeId type = value_type_of(child.children[0], declaration);
    *next++ = {child.text, &schema.type_infos[type], child.find(Op::Initial) != nullptr};
  }
  return parameters;
}

std::span<const TypeId> Environment::types_of(std::span<const ParameterInfo> parameters) const {
  const auto types = arena.array<TypeId>(parameters.size());
  for (std::size_t i = 0; i < types.size(); ++i)
    types[i] = static_cast<TypeId>(parameters[i].type - schema.type_infos.data());
  return types;
}

std::string_view Environment::full_name(const Placed& declaration) const {
  const std::string_view prefix = declaration.scope->prefix;
  return prefix.empty() ? declaration.node->text : arena.join({prefix, declaration.node->text});
}

ValueName& Environment::declare_value(std::string_view name, const ValueName& value) {
  ValueName* added = scratch.make(value);
  if (ValueName* const* earlier = values.add(name, added)) {
    fail_duplicate(value.declaration, name, *(*earlier)->declaration.scope->source);
  }
  if (schema.object_ids.find(name) != nullptr) {
    fail(value.declaration,
         {"'{}' is declared twice: as an object, and in {}", name, value.declaration.scope->source->title});
  }
  return *added;
}

ValueName& Environment::declare_const(const Placed& declaration, const Placed& expression) {
  return declare_value(full_name(declaration), {.is = ValueName::Is::Const,
                                                .declaration = declaration,
                                                .expression = expression,
                                                .type = value_type_of(declaration.node->children[0], declaration)});
}

}  // namespace dandori::detail
