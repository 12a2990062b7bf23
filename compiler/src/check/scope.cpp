// Types, scopes and single symbols.
#include "check/symbols.hpp"

namespace dandori::compiler {

bool Type::fits(Type wanted) const {
  if (!is_known() || !wanted.is_known() || *this == wanted) return true;
  if (wanted.kind != Kind::Object) return *this == kInt && wanted == kFloat;
  for (const Symbol* ancestor = symbol; ancestor != nullptr; ancestor = ancestor->target) {
    if (ancestor == wanted.symbol) return true;
  }
  return kind == Kind::None;
}

bool Type::is_placed() const {
  for (const Symbol* ancestor = symbol; kind == Kind::Object && ancestor != nullptr; ancestor = ancestor->target) {
    if (ancestor->node->find(Op::Placed) != nullptr) return true;
  }
  return false;
}

std::string_view Type::name() const {
  constexpr std::string_view kNames[] = {"?", "bool", "int", "float", "string", "vec3", "none"};
  return symbol != nullptr ? symbol->name : kNames[static_cast<std::size_t>(kind)];
}

Op built_in_type(std::string_view name) {
  if (name == "bool") return Op::BoolType;
  if (name == "int") return Op::IntType;
  if (name == "float") return Op::FloatType;
  if (name == "string") return Op::StringType;
  if (name == "vec3") return Op::VectorType;
  return name == "timer" ? Op::TimerType : Op::None;
}

Type type_of_built_in(Op op) {
  switch (op) {
    case Op::BoolType: return kBool;
    case Op::IntType: return kInt;
    case Op::FloatType:
    case Op::TimerType: return kFloat;
    case Op::StringType: return {Type::Kind::String};
    case Op::VectorType: return kVector;
    default: return {};
  }
}

const Symbol* Scope::find(Space space, std::string_view name) const {
  const auto found = by_name_.find({space, name});
  return found == by_name_.end() ? nullptr : found->second;
}

const Symbol* Scope::find_path(Space space, std::string_view path) const {
  for (const Scope* scope = this;;) {
    const std::size_t dot = path.find('.');
    const Symbol* symbol = scope->find(space, path);
    if (symbol != nullptr || dot == std::string_view::npos) return symbol;
    const Symbol* instance = scope->find(Space::Instance, path.substr(0, dot));
    if (instance == nullptr || instance->target == nullptr) return nullptr;
    scope = instance->target->members.get();
    path.remove_prefix(dot + 1);
  }
}

const Symbol* Scope::add(const Symbol& symbol) {
  const auto [entry, is_new] = by_name_.try_emplace({symbol.space, symbol.name}, &symbol);
  if (!is_new) return entry->second;
  symbols_.push_back(&symbol);
  return nullptr;
}

std::string_view Symbol::what() const {
  switch (op()) {
    case Op::Enum: return "an enum";
    case Op::ObjectType: return "an object type";
    case Op::Label: return "an enum's member";
    case Op::Object: return "an object";
    case Op::Const: return "a const";
    case Op::SkillParameter: return "a skill's parameter";
    case Op::Def: return "a def";
    case Op::ExternDef: return "an extern def";
    case Op::ExternAction: return "an extern action";
    case Op::Behavior: return "a behavior";
    case Op::Primitive: return "a primitive task";
    case Op::Compound: return "a compound task";
    case Op::Method: return "a method";
    case Op::Skill: return "a skill";
    case Op::Agent: return "an agent";
    case Op::Use: return "an instance of a skill";
    case Op::Goal: return "a goal";
    case Op::Prefer:
    case Op::Require: return "a preference";
    case Op::Tag: return "a tag";
    case Op::Resource: return "a resource";
    case Op::Event: return "an event";
    case Op::Query: return "a query";
    case Op::ExternQuery: return "an extern query";
    case Op::Sense: return "a sense";
    case Op::Layer: return "a layer";
    default: return "a var";
  }
}

}  // namespace dandori::compiler
