// The part of Expressions that deals with lists and sources. A list is no value, so it has ways in of its own, and the
// type that they give is that of its items.
#include "check/expressions.hpp"
#include "source_limits.hpp"

namespace dandori::compiler {

const Symbol* Expressions::named_list(const syntax::Node& written) const {
  if (written.kind != syntax::Kind::Reference || context_.find_local(written.text) != nullptr) return nullptr;
  const Symbol* symbol = context_.find(Space::Value, written.text).symbol;
  return symbol != nullptr && symbol->is_list ? symbol : nullptr;
}

[[gnu::noinline]] Typed Expressions::list(const syntax::Node& written, Type hint, std::string_view role) {
  const syntax::Node& bare = written.ungrouped();
  if (bare.op == Op::ListOf) return written_list(bare, hint);
  if (const Symbol* symbol = named_list(bare)) {
    context_.record(bare, *symbol);
    if (!bare.children.empty()) return list_as_value(bare);
    if (symbol->is_variable() && !allows_changing_value(bare, symbol->what())) return failed(bare);
    return {context_.make_use(Op::Read, bare, context_.find(Space::Value, bare.text)), symbol->type};
  }
  if (refuses_source_as_list(bare, nullptr)) return failed(bare);
  if (bare.kind == syntax::Kind::Block) {
    context_.error(bare, "a list is written in square brackets, as in `[a, b]`");
  } else if (const Type type = any(bare, hint).type; type.is_known()) {
    context_.error(bare, "{} needs a list, but this is `{}`; write a list's name, or `[a, b]`", role, type.name());
  }
  return failed(bare);
}

Node Expressions::list_of(const syntax::Node& written, Type wanted, std::string_view role) {
  const Typed result = list(written, wanted, role);
  // A var is not copied, so nothing could widen its items.
  const Symbol* named = named_list(written.ungrouped());
  const bool would_widen_var = named != nullptr && named->is_variable() && result.type == kInt && wanted == kFloat;
  if (!result.type.fits(wanted) || would_widen_var) {
    context_.error(written, "{} needs `list<{}>`, but this is `list<{}>`", role, wanted.name(), result.type.name());
  }
  return result.node;
}

// An empty one has the type of the hint.
[[gnu::noinline]] Typed Expressions::written_list(const syntax::Node& written, Type hint) {
  if (written.children.size() > limits::kListItems) {
    context_.error(written, "this list has more items than the limit of {}", limits::kListItems);
    return failed(written);
  }
  for (const syntax::Node& child : written.children) {
    if (hint.is_known() || !is_shared_member(child)) break;
    const auto members = context_.symbols().members_named(child.text);
    if (members.size() == 1) hint = members[0]->type;
  }
  Nodes items;
  Type type = hint;
  for (const syntax::Node& child : written.children) {
    const Typed next = any(child, hint.is_known() ? hint : type);
    const std::optional<Type> common = items.empty() ? next.type : common_type(type, next.type);
    if (!common) {
      context_.error(child, "the items of a list need one type, but this is `{}`, after `{}`", next.type.name(),
                     type.name());
    }
    type = common.value_or(Type());
    items.push_back(next.node);
  }
  return {context_.make(Op::ListOf, written, items), type};
}

[[gnu::noinline]] Typed Expressions::list_as_value(const syntax::Node& written, Type hint) {
  if (hint == kVector) {
    context_.error(written, "a vector is written `vec3(x, y, z)`; square brackets make a list");
  } else if (written.op == Op::ListOf) {
    context_.error(written,
                   "a list is no value; it stands after `in`, in `size`, `contains` and `list[i]`, and where a "
                   "`list<Type>` is declared");
  } else if (written.children.empty()) {
    context_.error(written,
                   "`{0}` is a list, which is no value; write `{0}[i]`, `size({0})`, `contains({0}, x)` or `x in {0}`",
                   written.text);
  } else {
    context_.error(written, "`{0}` is a list; write `{0}[i]` for an item", written.text);
  }
  return failed(written);
}

[[gnu::noinline]] Typed Expressions::item(const syntax::Node& written, Type hint) {
  const syntax::Node& whole = written.children[0];
  const bool is_name =
      whole.kind == syntax::Kind::Reference && whole.children.empty() && context_.find_local(whole.text) == nullptr;
  const Symbol* symbol = is_name ? context_.find(Space::Value, whole.text).symbol : nullptr;
  if (symbol != nullptr && !symbol->is_list && !symbol->parameters.empty() && !symbol->is_query() &&
      symbol->op() != Op::Sense) {
    context_.record(whole, *symbol);
    context_.error(written, "write `(` instead of `[`: `{}` is {}, and only a list has square brackets", whole.text,
                   symbol->is_variable() ? "a table" : symbol->what());
    return failed(written);
  }
  const Typed items = list(whole, hint, "`[`");
  if (items.node.op == Op::None) return failed(written);
  if (written.children.size() > 2) {
    context_.error(written.children[2], "a list has only one index");
  } else if (items.node.op == Op::ListOf && items.node.children.empty()) {
    context_.error(whole, "this list has no items");
  }
  return {context_.make(Op::At, written, {items.node, typed(written.children[1], kInt, "a list's index")}), items.type};
}

[[gnu::noinline]] Typed Expressions::contains(const syntax::Node& written) {
  if (!allows_changing_value(written, "a loop over a list")) return failed(written);
  const syntax::Node& first = written.children[0];
  const syntax::Node& second = written.children[1];
  if (named_list(first.ungrouped()) == nullptr && named_list(second.ungrouped()) != nullptr) {
    context_.error(first, "the list comes first; the form is `contains({}, x)`", second.ungrouped().text);
    return failed(written);
  }
  if (refuses_source_as_list(first.ungrouped(), &second)) return failed(written);
  // Either may settle which enum the other's bare members belong to.
  Typed items;
  Typed sought;
  if (is_shared_member(second.ungrouped())) {
    items = list(first, {}, "`contains`");
    sought = any(second, items.type);
  } else {
    sought = any(second);
    items = list(first, sought.type, "`contains`");
  }
  if (!common_type(items.type, sought.type)) expect(second, sought.type, items.type, "`contains`");
  return {context_.make(Op::Contains, written, {items.node, sought.node}), kBool};
}

[[gnu::noinline]] Typed Expressions::source(const syntax::Node& written) {
  if (written.op == Op::Range) {
    const Node first = typed(written.children[0], kInt, "a range");
    return {context_.make(Op::Range, written, {first, typed(written.children[1], kInt, "a range")}), kInt};
  }
  if (std::optional<Typed> items = space_source(written.ungrouped())) return *items;
  const bool is_type = written.kind == syntax::Kind::Reference && context_.find(Space::Type, written.text) &&
                       !context_.find(Space::Value, written.text);
  if (is_type) {
    context_.error(written, "`{0}` is a type; to go through its members, write `x: {0}`", written.text);
    return failed(written);
  }
  const bool is_call = written.kind == syntax::Kind::Reference && !written.children.empty();
  if (is_call && written.text == "range" && !context_.find(Space::Value, written.text)) {
    context_.error(written, "a range is written `a..b`, and has both ends");
    return failed(written);
  }
  const Typed items = list(written, {}, "`in`");
  if (items.node.op != Op::ListOf || (!items.node.children.empty() && items.type.kind != Type::Kind::None))
    return items;
  context_.error(written, "nothing says what type the items of this list have; declare it as a const");
  return failed(written);
}

Typed Expressions::bind(const syntax::Node& parameter, Op op, TypeUse use, std::string_view what) {
  if (!parameter.is_item()) return context_.bind(parameter, op, use, what);
  Typed items = source(parameter.children[0]);
  if (use == TypeUse::Object && items.type.is_known() && items.type.kind != Type::Kind::Object) {
    context_.error(parameter, "objects are needed here, since the result may be `none`, but `{}` is `{}`{}",
                   parameter.text, items.type.name(),
                   items.type == kVector ? "; choose among points with a `query`" : "");
    items.type = Type();
  }
  context_.add_local(parameter, items.type, what);
  const Node type = context_.make_type(items.type, parameter);
  return {context_.make(op == Op::Pick ? Op::PickItem : Op::Item, parameter, {type, items.node}, parameter.text),
          items.type};
}

}  // namespace dandori::compiler
