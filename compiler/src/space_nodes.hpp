// Telling apart a module's Function nodes, and the other shapes that the compiler writes for space.
#pragma once

#include "module/functions.hpp"
#include "module/module.hpp"

namespace dandori::compiler {

// Whether it is a Function or a Points node with a number from `first` to `last`.
inline bool is_function(const module::Node& node, module::Function first, module::Function last) {
  return (node.op == module::Op::Function || node.op == module::Op::Points) &&
         node.number >= static_cast<std::uint32_t>(first) && node.number <= static_cast<std::uint32_t>(last);
}

inline bool is_function(const module::Node& node, module::Function function) {
  return is_function(node, function, function);
}

// `.x`, `.y` or `.z`.
inline bool is_part(const module::Node& node) { return is_function(node, module::Function::X, module::Function::Z); }

// `position(a)`, `facing(a)` or `velocity(a)`.
inline bool is_body_value(const module::Node& node) {
  return is_function(node, module::Function::Position, module::Function::Velocity);
}

// The target of an assignment without its `.x` and its `[i]`.
inline const module::Node& whole_of_target(const module::Node& target) {
  const bool is_piece = target.op == module::Op::At || (is_part(target) && !target.children.empty());
  return is_piece ? whole_of_target(target.children[0]) : target;
}

// `=`, `+=` or `-=` on a layer.
inline bool is_layer_write(const module::Node& node) {
  return node.op >= module::Op::Assign && node.op <= module::Op::SubtractAssign &&
         node.children[0].op == module::Op::LayerAt;
}

// The child of a Results that stands for this parameter of its query, or null for the default.
inline const module::Node* argument_for(const module::Node& call, std::size_t position, std::string_view name) {
  for (const module::Node& argument : call.children) {
    if (argument.op == module::Op::Argument ? argument.text == name
                                            : static_cast<std::size_t>(&argument - call.children.data()) == position)
      return argument.op == module::Op::Wildcard ? nullptr : &argument;
  }
  return nullptr;
}

// A query as a value is stored as `best(_ in query, true, 0)`.
inline bool is_best_result(const module::Node& node) {
  return node.op == module::Op::Best && node.children[0].op == module::Op::Item && node.children[0].text == "_" &&
         node.children[0].children[1].op == module::Op::Results && node.children[1].op == module::Op::True &&
         node.children[2].op == module::Op::Int;
}

}  // namespace dandori::compiler
