// The syntax tree: a source as it was written, with its comments and ranges. The checker, the formatter and the
// editor's queries all read it, and none of them sees ANTLR.
#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "diagnostics/reporter.hpp"
#include "module/module.hpp"

namespace dandori::compiler::syntax {

using module::Op;

enum class Kind : std::uint8_t {
  Declaration,  // op; the text is its name (an import's path); the children are its parts in written order
  Clause,       // op; also `= value`, `when`, `weight` and `capacity`; the text names a let or a method
  Parameter,  // `name: Type` wherever it stands; a Type and perhaps an Initial clause. With Op::Item, `name in SOURCE`
  Type,       // a type's name; `list<T>` has a Type for T
  Index,      // a type's name, as the index of a table
  Label,      // any other bare name
  Literal,    // op; the text is a number as written, or a string's value
  Reference,  // a dotted name with its arguments; as a behaviour node it may end with a Block
  NamedArgument,  // the text is the name
  Group,          // parentheses
  Operator,       // op; `if`, `a..b`, `[a, b]`, `l[i]` and `(v).x` too; `and` and `or` have any number of operands
  Statement,      // op; a Branch has one or two Blocks, and `else if` is a Block with one Branch
  Call,           // a Reference that stands as a statement
  Control,        // op; `for` as a node, and `for` and `if` in a `do`, with the children of those statements
  Block,          // statements, behaviour nodes, states, subtasks or a table's entries in braces
  Entry,          // a key, and a value or a Block of entries
  Trigger,        // `on` and a Reference, in a goal or a handler
  State,          // the text is its name
  Transition,     // a condition or an event, perhaps a When clause, and a Label
};

struct Node {
  Kind kind = Kind::Label;
  Op op = Op::None;
  std::uint16_t height = 1;
  Place place;  // of its name, operator or keyword
  Range range;
  std::string_view keyword;  // of a Declaration, a Clause, an Operator or a Statement
  std::string_view text;
  std::span<const Node> children;

  // The first child of that kind, or null.
  const Node* find(Kind wanted) const {
    for (const Node& child : children) {
      if (child.kind == wanted) return &child;
    }
    return nullptr;
  }
  const Node* find_clause(Op wanted) const {
    for (const Node& child : children) {
      if (child.kind == Kind::Clause && child.op == wanted) return &child;
    }
    return nullptr;
  }
  bool is_item() const { return kind == Kind::Parameter && op == Op::Item; }
  const Node& ungrouped() const { return kind == Kind::Group ? children[0].ungrouped() : *this; }
};

struct Tree {
  // A declaration with a syntax error is left out.
  std::span<const Node> declarations;
  std::vector<Range> comments;
  // The names in what was left out, any of which it may have declared.
  std::vector<std::string_view> unparsed_names;
  // False if an error hides the shape of the whole file.
  bool is_usable = true;
};

}  // namespace dandori::compiler::syntax
