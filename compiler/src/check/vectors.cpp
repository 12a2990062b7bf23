// The part of Expressions that deals with vectors, and with the functions of functions.def.
#include <algorithm>

#include "check/built_ins.hpp"
#include "check/expressions.hpp"

namespace dandori::compiler {
namespace {

using module::Signature;
using Built = module::Function;

// By number.
constexpr std::string_view kExamples[] = {
    "vec3(x, y, z)",
    "v.x",
    "v.y",
    "v.z",
    "length(v)",
    "distance(a, b)",
    "dot(u, v)",
    "cross(u, v)",
    "normalize(v)",
    "lerp(a, b, t)",
    "lerp(a, b, t)",
    "angle(u, v)",
    "sin(degrees)",
    "cos(degrees)",
    "atan2(y, x)",
    "exp(x)",
    "log(x)",
    "pow(x, y)",
    "rotate(v, degrees)",
    "position(body)",
    "facing(body)",
    "velocity(body)",
    "walkable(p)",
    "nearest_walkable(p)",
    "clear_line(a, b)",
    "reachable(a, b)",
    "path_length(a, b)",
    "grid(p, radius, spacing)",
    "ring(p, inner, outer, spacing)",
    "fan(p, direction, degrees, radius, spacing)",
    "line(a, b, spacing)",
};
static_assert(std::size(kExamples) == std::size(module::kSignatures));

std::size_t arity_of(const Signature& signature) { return std::string_view(signature.parameters).size(); }

Type type_of_letter(char letter) { return letter == 'b' ? kBool : letter == 'f' ? kFloat : kVector; }

std::string_view advice_on_part(std::string_view name) {
  if (name == "X" || name == "Y" || name == "Z") return ", in lower case";
  if (name == "length" || name == "Length" || name == "magnitude" || name == "Size") return "; write `length(v)`";
  if (name.starts_with("normali") || name == "GetSafeNormal") return "; write `normalize(v)`";
  return "";
}

std::string_view advice_on_operands(Op op, Type left, Type right) {
  if (left.is_placed() || right.is_placed()) return "; write `position(...)` around the body";
  if (op == Op::Multiply && left == right) return "; write `dot(u, v)` or `cross(u, v)`";
  if (op == Op::Add || op == Op::Subtract) return "; both sides have to be vectors, such as `vec3(0, 1, 0)`";
  return "; a vector can be multiplied or divided by a number";
}

}  // namespace

const Signature* find_signature(std::string_view name) {
  const Signature* found = std::ranges::find_if(module::kSignatures, [&](const Signature& signature) {
    return signature.name[0] == name[0] && signature.name == name;
  });
  return found == std::end(module::kSignatures) ? nullptr : found;
}

std::string_view example_of(Built function) { return kExamples[static_cast<std::size_t>(function)]; }

Type Expressions::calculated_with_vector(const syntax::Node& written, Type left, Type right) {
  if (!left.is_known() || !right.is_known()) return {};
  const Op op = written.op;
  const bool adds = (op == Op::Add || op == Op::Subtract) && left == right;
  const bool scales =
      (op == Op::Multiply && (left.is_number() || right.is_number())) || (op == Op::Divide && right.is_number());
  if (op == Op::Negate || adds || scales) return kVector;
  context_.error(written, "there is no `{} {} {}`{}", left.name(), written.keyword, right.name(),
                 advice_on_operands(op, left, right));
  return {};
}

// The `v` of `v.x`. A declared name such as `instance.x` comes first, unless `v` is a local.
std::optional<syntax::Node> Expressions::vector_before_dot(const syntax::Node& reference) const {
  if (reference.kind != syntax::Kind::Reference || reference.text.find('.') == std::string_view::npos)
    return std::nullopt;
  const syntax::Node head = before_last_dot(reference);
  const Local* local = context_.find_local(head.text);
  if (local != nullptr && local->type == kVector) return head;
  const Found whole = context_.find(Space::Value, reference.text);
  if (whole && !whole.symbol->names_owner) return std::nullopt;
  const Symbol* symbol = local != nullptr ? nullptr : context_.find(Space::Value, head.text).symbol;
  if (symbol != nullptr && symbol->type == kVector && !symbol->is_list) return head;
  // Then this is an error, which `part` explains best.
  const std::string_view name = after_last_dot(reference.text);
  const bool is_mistake = (name == "x" || name == "y" || name == "z") && !whole &&
                          (local != nullptr || symbol != nullptr) && !context_.find(Space::Type, head.text) &&
                          !context_.find(Space::Instance, head.text) && !context_.find(Space::Value, name);
  return is_mistake ? std::optional(head) : std::nullopt;
}

[[gnu::noinline]] Typed Expressions::part(const syntax::Node& written, const Typed& whole) {
  if (!whole.type.is_known()) return failed(written);
  const std::string_view name = after_last_dot(written.text);
  const Signature* signature = find_signature(fmt::format(".{}", name));
  if (whole.type != kVector) {
    context_.error(written, "`.{}` needs a vector before it, but that is `{}`{}", name, whole.type.name(),
                   whole.type.is_placed() ? "; write `position(...)` around it" : "");
  } else if (signature == nullptr) {
    context_.error(written, "a vector has only `.x`, `.y` and `.z`{}", advice_on_part(name));
  } else if (written.kind == syntax::Kind::Reference && !written.children.empty()) {
    context_.error(written, "`{}` is a part of a vector, and takes no arguments", written.text);
  } else {
    Node node = context_.make(Op::Function, written, {whole.node});
    node.number = static_cast<std::uint32_t>(signature->function);
    return {node, kFloat};
  }
  return failed(written);
}

// Null if this call cannot mean one. If a table or a def could be meant too, the arguments decide.
[[gnu::noinline]] const Signature* Expressions::space_function(const syntax::Node& call) const {
  const Signature* signature = call.children.empty() ? nullptr : find_signature(call.text);
  if (signature == nullptr || signature->gives_points()) return nullptr;
  const Found declared = context_.find(Space::Value, call.text);
  if (!declared || declared.symbol->parameters.empty()) return signature;
  if (declared.symbol->op() >= Op::Query) return context_.hides_built_in(declared) ? nullptr : signature;
  return call.children.size() == arity_of(*signature) ? signature : nullptr;
}

[[gnu::noinline]] Typed Expressions::space_call(const syntax::Node& call, const Signature& signature) {
  const Found declared = context_.find(Space::Value, call.text);
  const bool has_rival = declared && declared.symbol->op() < Op::Query &&
                         declared.symbol->parameters.size() == call.children.size() &&
                         context_.find_local(call.text) == nullptr;
  const syntax::Node& first = call.children[0].ungrouped();
  if (!has_rival && signature.function == Built::Length && (first.op == Op::ListOf || named_list(first) != nullptr)) {
    context_.error(call, "`length` is that of a vector; for a list, write `size(l)`");
    return failed(call);
  }
  const std::size_t earlier_needs = context_.need_count();
  std::vector<Typed> operands;
  bool fits_rival = true;
  bool is_in_space = false;
  for (const syntax::Node& argument : call.children) {
    const Type hint = has_rival ? declared.symbol->parameters[operands.size()].type : Type();
    const Type type = operands.emplace_back(any(argument, hint)).type;
    fits_rival = fits_rival && type.fits(hint);
    is_in_space = is_in_space || type == kVector || type.is_placed();
  }
  // A source from before these functions may call a table or a def of that name, even from a file that it does not
  // import. It has neither vectors nor bodies.
  if (!has_rival || (is_in_space && !(fits_rival && context_.hides_built_in(declared))))
    return apply(call, signature, operands);
  context_.need_since(*declared.symbol, earlier_needs);
  context_.record(call, *declared.symbol);
  if (!allows_changing_value(call, declared.symbol->what())) return failed(call);
  Nodes nodes;
  for (std::size_t i = 0; i < operands.size(); ++i) {
    expect(call.children[i], operands[i].type, declared.symbol->parameters[i].type,
           fmt::format("argument {} of `{}`", i + 1, call.text));
    nodes.push_back(operands[i].node);
  }
  return {context_.make_use(Op::Apply, call, declared, nodes), declared.symbol->type};
}

[[gnu::noinline]] Typed Expressions::apply(const syntax::Node& call, const Signature& signature,
                                           std::span<const Typed> operands) {
  const auto is_unknown = [](const Typed& operand) { return !operand.type.is_known(); };
  // The name's own declaration may have been lost to a syntax error.
  if (context_.symbols().may_be_hidden(call.text)) return failed(call);
  if (!has_arguments(call, arity_of(signature), example_of(signature.function))) return failed(call);
  if (signature.function == Built::LerpVectors && operands[0].type != kVector && operands[1].type != kVector) {
    return std::ranges::any_of(operands.first(2), is_unknown)
               ? failed(call)
               : apply(call, module::signature_of(Built::Lerp), operands);
  }
  if (signature.depends_on_world() && !allows_changing_value(call, "about the World")) return failed(call);
  Nodes nodes;
  for (std::size_t i = 0; i < operands.size(); ++i) {
    const Type type = operands[i].type;
    if (signature.parameters[i] != 'o') {
      expect(call.children[i], type, type_of_letter(signature.parameters[i]),
             fmt::format("argument {} of `{}`", i + 1, call.text));
    } else if (type.is_known() && !type.is_placed()) {
      context_.error(call.children[i], "`{}` needs an object of a placed type, but this is `{}`{}", call.text,
                     type.name(), advice_on_placing(type));
    }
    nodes.push_back(operands[i].node);
  }
  Node node = context_.make(signature.gives_points() ? Op::Points : Op::Function, call, nodes);
  node.number = static_cast<std::uint32_t>(signature.function);
  return {node, type_of_letter(signature.result)};
}

std::vector<BuiltInName> built_in_space_functions() {
  std::vector<BuiltInName> names;
  for (const Signature& signature : module::kSignatures) {
    if (signature.name[0] == '.' || signature.gives_points() || signature.function == Built::Lerp) continue;
    names.push_back({signature.name, example_of(signature.function)});
  }
  return names;
}

}  // namespace dandori::compiler
