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
    case Op::VectorType: return kVectorType;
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
  const std::string_view name = reference.node->text;
  // That of a skill's own sense comes first.
  std::uint32_t event = program.event_named(schema, scratch.join({reference.scope->prefix, name}));
  if (event == kNoIndex) event = program.event_named(schema, name);
  if (event == kNoIndex) fail_missing(reference, "event", name);
  return event;
}

std::span<const ParameterInfo> Environment::parameters_of(const Placed& declaration, Op op) const {
  const auto children = declaration.node->children;
  const Op with_source = op == Op::Pick ? Op::PickItem : op == Op::Parameter ? Op::Item : op;
  const auto is_one = [&](const Node& child) {
    return child.op == op || child.op == with_source || (op == Op::Parameter && child.op == Op::OptionalParameter);
  };
  const auto count = static_cast<std::size_t>(std::ranges::count_if(children, is_one));
  if (count == 0) return {};
  const auto parameters = arena.array<ParameterInfo>(count);
  auto next = parameters.begin();
  std::size_t words = 0;
  for (const Node& child : children) {
    if (!is_one(child)) continue;
    const bool is_list = op == Op::SkillParameter && child.children[0].op == Op::ListType;
    const TypeId type = value_type_of((is_list ? child.children[0] : child).children[0], declaration);
    *next++ = {child.text, &schema.type_infos[type],
               child.op == Op::OptionalParameter || child.find(Op::Initial) != nullptr, is_list};
    words += width_of(type) + (type == kVectorType && op == Op::Pick ? 1 : 0);
  }
  if (words > limits::kParameters) {
    fail(declaration,
         {"more parameters or picks than the limit of {}{}", limits::kParameters,
          words == count ? "" : ", where a vec3 counts as 3, or as 4 if it is picked"},
         Code::TooLarge);
  }
  return parameters;
}

std::span<const TypeId> Environment::types_of(std::span<const ParameterInfo> parameters) const {
  const auto type_at = [&](const ParameterInfo& info) {
    return static_cast<TypeId>(info.type - schema.type_infos.data());
  };
  std::size_t words = 0;
  for (const ParameterInfo& parameter : parameters) words += width_of(type_at(parameter));
  const auto types = arena.array<TypeId>(words);
  auto next = types.begin();
  for (const ParameterInfo& parameter : parameters) {
    for (std::uint32_t part = 0; part < width_of(type_at(parameter)); ++part)
      *next++ = word_type(type_at(parameter), part);
  }
  return types;
}

std::uint32_t Environment::add_question(const Extern& question) const {
  const std::uint32_t first = program.externs.size();
  for (std::uint32_t part = 0; part < width_of(question.type) + (question.is_list() ? 1 : 0); ++part)
    program.externs.push(question).part = part;
  program.asks_world |= question.question > Question::HostQuery;
  return first;
}

std::uint32_t Environment::built_in(const Extern& question) {
  for (const std::uint32_t index : questions) {
    if (program.externs[index].question == question.question && program.externs[index].subject == question.subject)
      return index;
  }
  return questions.push(add_question(question));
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
  return scratch.make(BoundList{type, variable, {}, scratch.array<std::uint32_t>(width_of(type), kNoIndex).data()});
}

}  // namespace dandori::detail
