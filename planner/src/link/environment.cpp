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

std::uint32_t Environment::resource_named(const Placed& reference) const {
  const std::uint32_t* id = schema.resource_ids.find(reference.node->text);
  if (id == nullptr) fail_missing(reference, "resource", reference.node->text);
  return *id;
}

std::uint32_t Environment::event_named(const Placed& reference) const {
  const std::uint32_t* id = schema.event_ids.find(reference.node->text);
  if (id == nullptr) fail_missing(reference, "event", reference.node->text);
  return *id;
}

std::span<const ParameterInfo> Environment::parameters_of(const Placed& declaration, Op op) const {
  const auto children = declaration.node->children;
  const Op with_source = op == Op::Pick ? Op::PickItem : op == Op::Parameter ? Op::Item : op;
  const auto is_one = [&](const Node& child) { return child.op == op || child.op == with_source; };
  const auto count = static_cast<std::size_t>(std::ranges::count_if(children, is_one));
  if (count == 0) return {};
  if (count > limits::kParameters) {
    fail(declaration, {"more parameters or picks than the limit of {}", limits::kParameters}, Code::TooLarge);
  }
  const auto parameters = arena.array<ParameterInfo>(count);
  auto next = parameters.begin();
  for (const Node& child : children) {
    if (!is_one(child)) continue;
    const bool is_list = op == Op::SkillParameter && child.children[0].op == Op::ListType;
    const TypeId type = value_type_of((is_list ? child.children[0] : child).children[0], declaration);
    *next++ = {child.text, &schema.type_infos[type], child.find(Op::Initial) != nullptr, is_list};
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
  const Node& written = declaration.node->children[0];
  const bool is_list = written.op == Op::ListType;
  const TypeId type = value_type_of(is_list ? written.children[0] : written, declaration);
  return declare_value(full_name(declaration), {.is = ValueName::Is::Const,
                                                .declaration = declaration,
                                                .expression = expression,
                                                .type = type,
                                                .list = is_list ? make_list(type) : nullptr});
}

BoundList* Environment::make_list(TypeId type, std::uint32_t variable) const {
  return scratch.make(BoundList{type, variable, {}, scratch.make(std::uint32_t{kNoIndex})});
}

}  // namespace dandori::detail
