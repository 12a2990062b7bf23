// The part of Expressions that deals with literals and operators.
#include "check/expressions.hpp"

#include <bit>
#include <charconv>
#include <cmath>

#include "text/numbers.hpp"
#include "text/unicode.hpp"

namespace dandori::compiler {
namespace {

using syntax::Kind;

std::string_view advice_on_mismatch(Type found, Type wanted) {
  if (found == kFloat && wanted == kInt) return "; make it whole with `round(...)` or `floor(...)`";
  if (found.is_number() && wanted == kBool) return "; compare it with something, as in `x > 0`";
  if (found.kind == Type::Kind::Object && wanted == kBool) return "; to test for an object, write `x != none`";
  if (found == kBool && wanted.is_number()) return "; write `if C then 1 else 0`";
  if (found.kind == Type::Kind::String && wanted.has_members()) return "; write the name without quotes";
  if (found.is_placed() && wanted == kVector) return "; write `position(...)` around it";
  if (found.is_number() && wanted == kVector) return "; write `vec3(x, y, z)`";
  if (found == kVector && wanted.is_number()) return "; take its `length(...)`, or a part such as `.x`";
  if (found.kind == Type::Kind::None) return "; `none` fits only object types";
  return "";
}

}  // namespace

std::span<const syntax::Node> arguments_of(const syntax::Node& reference) {
  const auto children = reference.children;
  return children.first(children.size() - (!children.empty() && children.back().kind == Kind::Block ? 1 : 0));
}

syntax::Node before_last_dot(const syntax::Node& reference) {
  syntax::Node head = reference;
  head.text = reference.text.substr(0, reference.text.rfind('.'));
  head.children = {};
  // With spaces around its dots, the end of a name of several pieces is not known.
  if (count_characters(reference.text) == reference.place.length || head.text.find('.') == std::string_view::npos)
    head.place.length = static_cast<std::uint32_t>(count_characters(head.text));
  return head;
}

std::optional<Type> common_type(Type a, Type b) {
  if (!a.is_known() || !b.is_known()) return Type();
  if (a.fits(b)) return b;
  while (!b.fits(a) && a.kind == Type::Kind::Object && a.symbol->target != nullptr) a = a.symbol->target->type;
  return b.fits(a) ? std::optional(a) : std::nullopt;
}

std::string in_quotes(std::string_view text) { return fmt::format("`{}`", text); }

Expressions Expressions::without(const syntax::Node& binding, std::string_view clause) const {
  Expressions result(context_, allowed_);
  result.unseen_ = binding.text;
  result.unseen_from_ = clause;
  return result;
}

Typed Expressions::any(const syntax::Node& written, Type hint) {
  const syntax::Node& node = written.ungrouped();
  if (node.kind == Kind::Literal) return literal(node);
  if (node.kind == Kind::Reference) return reference(node, hint);
  if (node.kind != Kind::Operator) return misplaced(node);
  if (node.op == Op::If) return choice(node, hint);
  if (node.op == Op::At) return item(node, hint);
  if (node.op == Op::Function) return part(node, any(node.children[0]));
  if (node.op == Op::ListOf) return list_as_value(node, hint);
  if (node.op >= Op::Not && node.op <= Op::Implies) return logic(node);
  if (node.op >= Op::Equal && node.op <= Op::GreaterEqual) return comparison(node);
  const syntax::Node& operand = node.children[0];
  const bool is_number = operand.kind == Kind::Literal && (operand.op == Op::Int || operand.op == Op::Float);
  return node.op == Op::Negate && is_number ? literal(operand, &node) : arithmetic(node);
}

[[gnu::noinline]] Typed Expressions::misplaced(const syntax::Node& written) {
  if (written.kind == Kind::NamedArgument) {
    context_.error(written, "only `use` and a query take arguments by name; leave out `{} =`, or write `==` to compare",
                   written.text);
  } else if (written.kind == Kind::Block) {
    context_.error(written, "only a table's cells are written in braces; a single value needs none");
  } else if (written.is_item()) {
    const syntax::Node& source = written.children[0].ungrouped();
    const std::string for_values = source.op == Op::Range ? fmt::format("write `a <= {0} and {0} <= b`", written.text)
                                                          : fmt::format("write `contains(list, {})`", written.text);
    context_.error(written, "`in` gives a name to each item of a loop, and is no test; {}",
                   advice_on_membership(source, &written).value_or(for_values));
  } else {
    context_.error(written, "a value is needed here, without a type; write only `{}`", written.text);
  }
  return failed(written);
}

Node Expressions::typed(const syntax::Node& written, Type wanted, std::string_view role) {
  const Typed result = any(written, wanted);
  expect(written, result.type, wanted, role);
  return result.node;
}

Typed Expressions::number(const syntax::Node& written, std::string_view role) {
  Typed result = any(written);
  if (!expect_number(written, result.type, role)) result.type = Type();
  return result;
}

Node Expressions::constant(const syntax::Node& written, Type wanted, std::string_view role) {
  return declared_value(written, wanted, false, role);
}

Node Expressions::declared_value(const syntax::Node& written, Type wanted, bool is_list, std::string_view role) {
  constant_role_ = role;
  const Node node = is_list ? list_of(written, wanted, role) : typed(written, wanted, role);
  constant_role_ = {};
  return node;
}

Node Expressions::skill_argument(const syntax::Node& written, const Parameter& parameter, std::string_view role) {
  has_read_changing_value_ = false;
  const syntax::Node& given = written.kind == Kind::NamedArgument ? written.children[0] : written;
  const Node node = parameter.is_list ? list_of(given, parameter.type, role) : typed(given, parameter.type, role);
  return context_.make(has_read_changing_value_ ? Op::LiveArgument : Op::Argument, written, {node}, parameter.name);
}

const Parameter* Expressions::parameter_for(const syntax::Node& argument, const Symbol& callee, std::size_t position,
                                            bool has_named) {
  if (argument.kind == Kind::NamedArgument) {
    std::vector<std::string_view> names;
    for (const Parameter& parameter : callee.parameters) {
      if (parameter.name == argument.text) return &parameter;
      names.push_back(parameter.name);
    }
    context_.error(argument, "`{}` has no parameter `{}`{}", callee.name, argument.text,
                   did_you_mean(argument.text, names));
  } else if (has_named) {
    context_.error(argument, "an argument without a name cannot follow one with a name");
  } else if (position >= callee.parameters.size()) {
    context_.error(argument, "`{}` takes {}; the form is `{}`", callee.name,
                   counted(callee.parameters.size(), "argument"), heading_of(callee));
  } else {
    return &callee.parameters[position];
  }
  return nullptr;
}

Node Expressions::over_time(const syntax::Node& written, std::string_view role) {
  allows_events_ = true;
  const Node node = typed(written, kBool, role);
  allows_events_ = false;
  return node;
}

[[gnu::noinline]] void Expressions::expect(const syntax::Node& written, Type found, Type wanted,
                                           std::string_view role) {
  if (found.fits(wanted)) return;
  context_.error(written, "{} needs `{}`, but this is `{}`{}", role, wanted.name(), found.name(),
                 advice_on_mismatch(found, wanted));
}

[[gnu::noinline]] bool Expressions::expect_number(const syntax::Node& written, Type found, std::string_view role) {
  if (found.is_number() || !found.is_known()) return true;
  context_.error(written, "{} needs a number (`int` or `float`), but this is `{}`{}", role, found.name(),
                 advice_on_mismatch(found, kFloat));
  return false;
}

bool Expressions::allows_changing_value(const syntax::Node& reference, std::string_view what) {
  has_read_changing_value_ = true;
  if (constant_role_.empty()) return true;
  context_.error(reference, "{} needs a constant expression, but `{}` is {}", constant_role_, reference.text, what);
  return false;
}

bool Expressions::has_arguments(const syntax::Node& call, std::size_t count, std::string_view example) {
  const std::size_t given = arguments_of(call).size();
  if (given == count) return true;
  context_.error(call, "`{}` takes {}, but is given {}; the form is `{}`", call.text, counted(count, "argument"),
                 given == 0 ? "none" : std::to_string(given), example);
  return false;
}

[[gnu::noinline]] Typed Expressions::literal(const syntax::Node& written, const syntax::Node* minus) {
  Node node = context_.make(written.op, minus != nullptr ? *minus : written);
  if (written.op == Op::True || written.op == Op::False) return {node, kBool};
  if (written.op == Op::None) return {node, {Type::Kind::None}};
  if (written.op == Op::String) {
    node.text = written.text;
    return {node, {Type::Kind::String}};
  }
  const std::string text = (minus != nullptr ? "-" : "") + std::string(written.text);
  if (written.op == Op::Int) {
    std::int32_t whole = 0;
    if (std::from_chars(text.data(), text.data() + text.size(), whole).ec != std::errc()) {
      context_.error(written, "`{:.40}` is out of range: an `int` goes from -2147483648 to 2147483647", text);
    }
    node.number = static_cast<std::uint32_t>(whole);
    return {node, kInt};
  }
  float real = nearest_real<float>(text).value_or(0);
  // Whoever types a tiny number into a source means it to be more than 0.
  if (std::isinf(real) || (real == 0 && text.find_first_of("123456789") < text.find_first_of("eE"))) {
    real = 0;
    context_.error(written, "`{:.40}` is out of range: the size of a `float` is 0, or from 1.4e-45 to 3.4e38", text);
  }
  node.number = std::bit_cast<std::uint32_t>(real);
  return {node, kFloat};
}

[[gnu::noinline]] Typed Expressions::logic(const syntax::Node& written) {
  const std::string role = in_quotes(written.keyword);
  Nodes operands;
  for (const syntax::Node& operand : written.children) operands.push_back(typed(operand, kBool, role));
  return {context_.make(written.op, written, operands), kBool};
}

[[gnu::noinline]] Typed Expressions::comparison(const syntax::Node& written) {
  Typed sides[2];
  const std::size_t first = is_shared_member(written.children[0].ungrouped()) ? 1 : 0;
  sides[first] = any(written.children[first]);
  sides[1 - first] = any(written.children[1 - first], sides[first].type);
  for (std::size_t i = 0; i < 2; ++i) {
    if (sides[i].type == kInt && sides[1 - i].type == kFloat) check_whole_draw(written.children[i], sides[1 - i]);
  }
  return {context_.make(written.op, written, {sides[0].node, sides[1].node}),
          compared(written, sides[0].type, sides[1].type)};
}

[[gnu::noinline]] Type Expressions::compared(const syntax::Node& written, Type left, Type right) {
  const std::optional<Type> type = common_type(left, right);
  if (!type) {
    context_.error(written, "`{}` cannot be compared with `{}`{}", left.name(), right.name(),
                   right.is_number() ? "" : advice_on_mismatch(right, left));
  } else if (written.op != Op::Equal && written.op != Op::NotEqual && type->is_known() && !type->is_number() &&
             type->kind != Type::Kind::Enum) {
    context_.error(written, "`{}` compares numbers and enums; `{}` has only `==` and `!=`{}", written.keyword,
                   type->name(),
                   *type == kVector ? ", so compare a `length`, a `distance` or a part such as `.x`" : "");
  }
  return kBool;
}

[[gnu::noinline]] Typed Expressions::arithmetic(const syntax::Node& written) {
  Node operands[2];
  Type types[2] = {kInt, kInt};
  for (std::size_t i = 0; i < written.children.size(); ++i) {
    const Typed operand = any(written.children[i]);
    operands[i] = operand.node;
    types[i] = operand.type;
  }
  return {context_.make(written.op, written, std::span(operands, written.children.size())),
          calculated(written, types[0], types[1])};
}

// `right` is an int for a minus sign.
[[gnu::noinline]] Type Expressions::calculated(const syntax::Node& written, Type left, Type right) {
  if (left == kVector || right == kVector) return calculated_with_vector(written, left, right);
  const std::string role = in_quotes(written.keyword);
  if (!expect_number(written.children.front(), left, role)) left = Type();
  if (!expect_number(written.children.back(), right, role)) right = Type();
  const Type type = common_type(left, right).value_or(Type());
  if (written.op == Op::Divide && type == kInt) context_.record_int_quotient(written);
  return type;
}

[[gnu::noinline]] Typed Expressions::choice(const syntax::Node& written, Type hint) {
  const Node condition = typed(written.children[0], kBool, "`if`");
  const Typed first = any(written.children[1], hint);
  const Typed second = any(written.children[2], hint.is_known() ? hint : first.type);
  return {context_.make(Op::If, written, {condition, first.node, second.node}),
          chosen(written, first.type, second.type)};
}

[[gnu::noinline]] Type Expressions::chosen(const syntax::Node& written, Type first, Type second) {
  if (const std::optional<Type> type = common_type(first, second)) return *type;
  context_.error(written, "both results of an `if` need one type, but these are `{}` and `{}`", first.name(),
                 second.name());
  return {};
}

}  // namespace dandori::compiler
