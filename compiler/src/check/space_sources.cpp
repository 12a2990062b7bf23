// The part of Expressions that deals with the sources in space, and with what queries, senses and layers give as
// values.
#include <algorithm>

#include "check/built_ins.hpp"
#include "check/expressions.hpp"

namespace dandori::compiler {
namespace {

constexpr std::string_view kNearExample = "near(Type, p, radius)";

struct Reading {
  std::string_view name;
  Type type;
  std::string_view example;
};

constexpr Reading kReadings[] = {
    {"now", kBool, "now(a)"},
    {"awareness", kFloat, "awareness(a)"},
    {"last_position", kVector, "last_position(a)"},
    {"age", kFloat, "age(a)"},
};

bool is_built_in_source(const syntax::Node& written) {
  const module::Signature* signature = find_signature(written.text);
  return !written.children.empty() && (written.text == "near" || (signature != nullptr && signature->gives_points()));
}

}  // namespace

// Nothing if it is none of these, and so has to be a list.
std::optional<Typed> Expressions::space_source(const syntax::Node& written) {
  if (written.kind != syntax::Kind::Reference) return std::nullopt;
  Found found = context_.find(Space::Value, written.text);
  if (context_.find_local(written.text) != nullptr ||
      (found && !found.symbol->is_query() && found.symbol->op() != Op::Sense))
    found = {};
  const bool is_built_in = is_built_in_source(written) && !context_.hides_built_in(found);
  if (!is_built_in && !found) return std::nullopt;
  if (!is_built_in) context_.record(written, *found.symbol);
  if (!is_built_in && found.symbol->op() == Op::Sense) {
    if (!written.children.empty())
      context_.error(written, "a sense takes no arguments here; write `x in {}`", written.text);
    return Typed{context_.make_use(Op::Remembered, written, found), found.symbol->type};
  }
  if (!is_built_in) return results(written, found);
  // A source may be gone through more than once.
  const Allowed outer = std::exchange(allowed_, {});
  const Typed items = written.text == "near" ? neighbours(written) : points(written, *find_signature(written.text));
  allowed_ = outer;
  return items;
}

Typed Expressions::neighbours(const syntax::Node& call) {
  if (!has_arguments(call, 3, kNearExample)) return failed(call);
  const syntax::Node& first = call.children[0];
  if (first.kind != syntax::Kind::Reference || !first.children.empty()) {
    context_.error(first, "`near` begins with a type; the form is `{}`", kNearExample);
    return failed(call);
  }
  const Typed type = context_.placed_type(first, "`near`");
  const Node centre = typed(call.children[1], kVector, "argument 2 of `near`");
  return {context_.make(Op::Near, call, {type.node, centre, number(call.children[2], "argument 3 of `near`").node}),
          type.type};
}

Typed Expressions::points(const syntax::Node& call, const module::Signature& signature) {
  std::vector<Typed> operands;
  for (const syntax::Node& argument : call.children) operands.push_back(any(argument));
  return apply(call, signature, operands);
}

Typed Expressions::results(const syntax::Node& call, Found query) {
  const Symbol& symbol = *query.symbol;
  const Allowed outer = std::exchange(allowed_, {});
  Nodes given(symbol.parameters.size(), context_.make(Op::Wildcard, call));
  // The query may be in another module, and its parameters in another order by the time that they are linked.
  const bool keeps_names = !context_.file().is_formula;
  bool is_in_order = true;
  bool has_named = false;
  for (const syntax::Node& argument : call.children) {
    const bool is_named = argument.kind == syntax::Kind::NamedArgument;
    has_named = has_named || is_named;
    const Parameter* parameter = parameter_for(argument, symbol, &argument - call.children.data(), has_named);
    is_in_order = is_in_order && parameter != nullptr;
    if (parameter == nullptr) continue;
    if (is_named) context_.record_parameter(argument, symbol);
    Node& place = given[parameter - symbol.parameters.data()];
    if (place.op != Op::Wildcard) context_.error(argument, "`{}` is given twice", parameter->name);
    place = typed(is_named ? argument.children[0] : argument, parameter->type,
                  fmt::format("`{}` of `{}`", parameter->name, call.text));
    if (is_named && keeps_names) place = context_.make(Op::Argument, argument, {place}, parameter->name);
  }
  allowed_ = outer;
  for (std::size_t i = 0; i < given.size() && is_in_order; ++i) {
    if (given[i].op != Op::Wildcard || symbol.parameters[i].has_default) continue;
    context_.error(call, "`{}` needs a value for `{}`; the form is `{}`", call.text, symbol.parameters[i].name,
                   heading_of(symbol));
    break;
  }
  if (keeps_names) std::erase_if(given, [](const Node& argument) { return argument.op == Op::Wildcard; });
  while (!given.empty() && given.back().op == Op::Wildcard) given.pop_back();
  return {context_.make_use(Op::Results, call, query, given), symbol.type};
}

// The name of a query, a sense or a layer, where a value is needed.
[[gnu::noinline]] Typed Expressions::space_value(const syntax::Node& written, Found found) {
  const Symbol& symbol = *found.symbol;
  if (symbol.op() == Op::Layer)
    return {context_.make(Op::LayerAt, written, arguments(written, &symbol), written.text), kFloat};
  if (symbol.op() == Op::Sense) {
    context_.error(written, "`{}` is a sense, which is no value; {}", written.text,
                   *advice_on_membership(written, written.children.empty() ? nullptr : written.children.data()));
    return failed(written);
  }
  const Typed items = results(written, found);
  if (items.type.kind != Type::Kind::Object) {
    if (!items.type.is_known()) return failed(written);
    context_.error(written,
                   "`{0}` may have no result, and a `{1}` cannot be `none`; write `find(x in {0}{2}) {{ ... }}` or "
                   "`pick x in {0}{2}`, or test for one with `exists(x in {0}{2}, true)`",
                   written.text, items.type.name(), written.children.empty() ? "" : "(...)");
    return failed(written);
  }
  const Node item = context_.make(Op::Item, written, {context_.make_type(items.type, written), items.node}, "_");
  return {context_.make(Op::Best, written, {item, context_.make(Op::True, written), context_.make(Op::Int, written)}),
          items.type};
}

// How to test whether a sense, a query or a built-in source has `sought`, or any item if that is null. Nothing if
// `source` is none of those.
std::optional<std::string> Expressions::advice_on_membership(const syntax::Node& source,
                                                             const syntax::Node* sought) const {
  if (source.kind != syntax::Kind::Reference || context_.find_local(source.text) != nullptr) return std::nullopt;
  const Symbol* symbol = context_.find(Space::Value, source.text).symbol;
  const bool is_name =
      sought != nullptr && (sought->is_item() || (sought->kind == syntax::Kind::Reference && sought->children.empty()));
  const std::string_view name = is_name ? sought->text : "b";
  const std::string_view item = name == "a" ? "x" : "a";
  const std::string test = sought == nullptr ? "true" : fmt::format("{} == {}", item, name);
  if (symbol != nullptr && symbol->op() == Op::Sense) {
    return fmt::format("write `{0}.now({1})` for what it sees, or `exists({2} in {0}, {3})` for what it remembers",
                       source.text, sought == nullptr ? item : name, item, test);
  }
  if (symbol == nullptr ? !is_built_in_source(source) : !symbol->is_query()) return std::nullopt;
  return fmt::format("write `exists({0} in {1}{2}, {3})`{4}", item, source.text, source.children.empty() ? "" : "(...)",
                     test, sought == nullptr ? ", or `count` or `find` in its place" : "");
}

// For a place that needs a list.
bool Expressions::refuses_source_as_list(const syntax::Node& written, const syntax::Node* sought) {
  const std::optional<std::string> advice = advice_on_membership(written, sought);
  if (!advice) return false;
  const Symbol* symbol = context_.find(Space::Value, written.text).symbol;
  if (symbol == nullptr && context_.symbols().may_be_hidden(written.text)) return false;
  if (symbol != nullptr) context_.record(written, *symbol);
  context_.error(written, "`{}` is {}, which is no list; {}", written.text,
                 symbol == nullptr ? "a source" : symbol->what(), *advice);
  return true;
}

Found Expressions::sense_before_dot(const syntax::Node& reference) const {
  const std::size_t dot = reference.text.rfind('.');
  if (dot == std::string_view::npos || context_.find(Space::Value, reference.text)) return {};
  const Found found = context_.find(Space::Value, reference.text.substr(0, dot));
  return found && found.symbol->op() == Op::Sense ? found : Found();
}

[[gnu::noinline]] Typed Expressions::sensed(const syntax::Node& written, Found sense) {
  const syntax::Node head = before_last_dot(written);
  const std::string_view name = after_last_dot(written.text);
  context_.record(head, *sense.symbol);
  const Reading* reading = std::ranges::find(kReadings, name, &Reading::name);
  if (std::ranges::find(kSenseEvents, name) != std::end(kSenseEvents)) {
    context_.error(written, "`{}` is an event, and stands only after `on`; to test the present, write `{}.now(a)`",
                   written.text, head.text);
  } else if (reading == std::end(kReadings)) {
    context_.error(written, "a sense has `now`, `awareness`, `last_position` and `age`, but no `{}`", name);
  } else if (has_arguments(written, 1, fmt::format("{}.{}", head.text, reading->example)) &&
             allows_changing_value(written, "what a sense knows")) {
    const Node body = typed(written.children[0], sense.symbol->type, in_quotes(written.text));
    return {context_.make_use(Op::Sensed, head, sense, Nodes{context_.make(Op::Label, written, {}, name), body}),
            reading->type};
  }
  return failed(written);
}

// For a name that nothing declares.
bool Expressions::refuses_source_as_value(const syntax::Node& written) {
  if (!is_built_in_source(written) || context_.symbols().may_be_hidden(written.text)) return false;
  context_.error(
      written,
      "`{0}` is a source, which is no value and no list; it stands after `in`, as in `count(x in {0}(...), true)`",
      written.text);
  return true;
}

std::vector<BuiltInName> built_in_sources() {
  std::vector<BuiltInName> names = {{"near", kNearExample}};
  for (const module::Signature& signature : module::kSignatures) {
    if (signature.gives_points()) names.push_back({signature.name, example_of(signature.function)});
  }
  return names;
}

std::vector<BuiltInName> sense_readings() { return names_in_table(kReadings); }

}  // namespace dandori::compiler
