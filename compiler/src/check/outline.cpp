#include "check/outline.hpp"

namespace dandori::compiler {
namespace {

using module::Node;
using module::Op;
using syntax::Kind;

class Outliner {
 public:
  explicit Outliner(detail::Arena& arena) : arena_(arena) {}

  void add(const syntax::Node& declaration, std::vector<Node>& out) {
    if (declaration.op == Op::Import || declaration.op == Op::Handler) return;
    std::vector<Node> parts;
    if (const syntax::Node* type = declaration.find(Kind::Type)) parts.push_back(type_of(*type));
    if (declaration.op == Op::Use) {
      const syntax::Node* name = declaration.find(Kind::Label);
      parts.push_back(make(Op::Label, declaration));
      out.push_back(make(Op::Use, name != nullptr ? *name : declaration, parts));
    } else if (declaration.op == Op::Object || declaration.op == Op::Tag) {
      for (const syntax::Node& child : declaration.children) {
        if (child.kind == Kind::Label) out.push_back(make(declaration.op, child, parts));
      }
    } else {
      for (const syntax::Node& child : declaration.children) add_part(child, declaration.op, parts);
      out.push_back(make(declaration.op, declaration, parts));
    }
  }

 private:
  void add_part(const syntax::Node& part, Op parent, std::vector<Node>& out) {
    if (part.kind == Kind::Declaration) add(part, out);
    if (part.kind == Kind::Index) out.push_back(make(Op::NamedType, part));
    if (part.kind == Kind::Label) out.push_back(make(Op::Label, part));
    if (part.kind == Kind::Clause && (part.op == Op::Method || part.op == Op::Cooldown || part.op == Op::Placed)) {
      out.push_back(make(part.op, part));
    }
    if (part.kind != Kind::Parameter) return;
    // The type of an item is not known until its source is checked.
    std::vector<Node> details = {part.is_item() ? Node{.op = Op::NamedType} : type_of(part.children[0])};
    if (part.children.size() > 1) details.push_back(make(Op::Initial, part.children[1]));
    out.push_back(make(parent == Op::Skill || parent == Op::Agent ? Op::SkillParameter : Op::Parameter, part, details));
  }

  Node type_of(const syntax::Node& written) {
    if (written.children.empty()) return make(Op::NamedType, written);
    const Node item = make(Op::NamedType, written.children[0]);
    return make(Op::ListType, written, {&item, 1});
  }

  Node make(Op op, const syntax::Node& named, std::span<const Node> children = {}) {
    return {.op = op,
            .text = named.text,
            .children = arena_.copy(children),
            .line = named.place.line,
            .column = named.place.column};
  }

  detail::Arena& arena_;
};

}  // namespace

std::span<const Node> outline(std::span<const syntax::Node> declarations, detail::Arena& arena) {
  std::vector<Node> nodes;
  for (const syntax::Node& declaration : declarations) Outliner(arena).add(declaration, nodes);
  return arena.copy(nodes);
}

}  // namespace dandori::compiler
