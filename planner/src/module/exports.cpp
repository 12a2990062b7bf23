#include "module/exports.hpp"

namespace dandori::module {
namespace {

struct ExportKind {
  Op op;
  char word[11];  // not a pointer, which would need a relocation
  Namespace space;
  bool typed;  // its first child is its type
};

constexpr ExportKind kKinds[] = {
    {Op::Enum, "enum", Namespace::Type, false},
    {Op::ObjectType, "type", Namespace::Type, false},
    {Op::Object, "object", Namespace::Value, true},
    {Op::Const, "const", Namespace::Value, true},
    {Op::SkillParameter, "const", Namespace::Value, true},
    {Op::Variable, "var", Namespace::Value, true},
    {Op::SharedVariable, "var", Namespace::Value, true},
    {Op::Def, "def", Namespace::Value, true},
    {Op::ExternDef, "def", Namespace::Value, true},
    {Op::Primitive, "task", Namespace::Task, false},
    {Op::Compound, "task", Namespace::Task, false},
    {Op::ExternAction, "behavior", Namespace::Behavior, false},
    {Op::Behavior, "behavior", Namespace::Behavior, false},
    {Op::Skill, "skill", Namespace::Skill, false},
    {Op::Agent, "agent", Namespace::Skill, false},
    {Op::Goal, "goal", Namespace::Goal, false},
    {Op::Prefer, "preference", Namespace::Preference, false},
    {Op::Require, "preference", Namespace::Preference, false},
    {Op::Tag, "tag", Namespace::Tag, false},
    {Op::Resource, "resource", Namespace::Resource, false},
    {Op::Event, "event", Namespace::Event, false},
    {Op::Query, "query", Namespace::Value, true},
    {Op::ExternQuery, "query", Namespace::Value, true},
    {Op::Sense, "sense", Namespace::Value, false},
    {Op::Layer, "layer", Namespace::Value, false},
};

std::string_view signature_of(const Node& node, const ExportKind& kind, detail::Arena& arena) {
  detail::List<char> text(arena);
  const auto add = [&](std::string_view part) { text.append(part); };
  add(kind.word);
  bool any = false;
  for (const Node& child : node.children.subspan(kind.typed ? 1 : 0)) {
    const bool is_index = (kind.typed || node.op == Op::Layer) && shape_of(child.op).roles == kType;
    if (!is_index && shape_of(child.op).roles != kParameter) continue;
    add(std::exchange(any, true) ? ", " : "(");
    add(type_name(is_index ? child : child.children[0]));
  }
  if (any) add(")");
  if (kind.typed) {
    const bool is_list = node.children[0].op == Op::ListType;
    add(is_list ? ": list<" : ": ");
    add(type_name(node.children[0]));
    if (is_list) add(">");
  }
  return {text.data(), text.size()};
}

void collect(const Node& node, const Node* owner, detail::Arena& arena, detail::List<Export>& out) {
  for (const ExportKind& kind : kKinds) {
    if (kind.op != node.op) continue;
    const std::string_view name = owner == nullptr ? node.text : arena.join({owner->text, ".", node.text});
    out.push({kind.space, name, signature_of(node, kind, arena), &node, owner});
    if (const Node* cooldown = node.op == Op::Primitive ? node.find(Op::Cooldown) : nullptr) {
      out.push({Namespace::Value, arena.join({name, ".cooldown"}), "var: timer", cooldown, owner});
    }
  }
}

}  // namespace

void collect_exports(const Node& declaration, detail::Arena& arena, detail::List<Export>& out) {
  collect(declaration, nullptr, arena, out);
  if (declaration.op != Op::Skill && declaration.op != Op::Agent) return;
  for (const Node& member : declaration.children) collect(member, &declaration, arena, out);
}

Namespace namespace_of(std::string_view signature) {
  const std::string_view word = {signature.begin(),
                                 std::ranges::find_if(signature, [](char c) { return c == '(' || c == ':'; })};
  for (const ExportKind& kind : kKinds) {
    if (kind.word == word) return kind.space;
  }
  return Namespace::Value;
}

std::string_view type_name(const Node& type) {
  switch (type.op) {
    case Op::BoolType: return "bool";
    case Op::IntType: return "int";
    case Op::FloatType: return "float";
    case Op::StringType: return "string";
    case Op::TimerType: return "timer";
    case Op::VectorType: return "vec3";
    case Op::ListType: return type_name(type.children[0]);
    default: return type.text;
  }
}

}  // namespace dandori::module
