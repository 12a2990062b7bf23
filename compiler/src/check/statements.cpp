// The part of Expressions that deals with statements.
#include <algorithm>

#include "check/built_ins.hpp"
#include "check/expressions.hpp"
#include "space_nodes.hpp"

namespace dandori::compiler {
namespace {

struct ListStatement {
  std::string_view name;
  Op op;
  std::string_view example;
};

constexpr ListStatement kListStatements[] = {
    {"push", Op::Push, "push(list, x)"},
    {"remove", Op::Remove, "remove(list, x)"},
    {"clear", Op::Clear, "clear(list)"},
};

std::string advice_on_call(const syntax::Node& call, const Context& context) {
  const std::string_view word = call.text.substr(call.text.rfind('.') + 1);
  if (word == "append" || word == "add" || word == "push_back") return "; write `push(list, x)`";
  if (context.find(Space::Event, call.text)) return "; to send it, write `send(...)` around it";
  if (context.find(Space::Behavior, call.text))
    return "; an action is a behavior node, and stands outside these braces";
  if (context.find(Space::Value, call.text)) return "; to assign, write `=`, `+=` or `-=` and a value after it";
  std::vector<std::string_view> names;
  for (const BuiltInName& statement : built_in_statements()) {
    if (statement.name == word) return fmt::format("; the form is `{}`", statement.example);
    names.push_back(statement.name);
  }
  return did_you_mean(word, names);
}

}  // namespace

Nodes Expressions::statements(const syntax::Node& block) {
  const std::size_t outer_locals = context_.locals().size();
  Nodes nodes;
  for (const syntax::Node& child : block.children) nodes.push_back(statement(child));
  context_.keep_locals(outer_locals);
  return nodes;
}

Node Expressions::statement(const syntax::Node& written) {
  if (written.kind == syntax::Kind::Call) return call_statement(written.children[0]);
  if (written.op == Op::For) return loop_statement(written);
  if (written.op == Op::Let) {
    const Typed value = any(written.children[0]);
    context_.add_local(written, value.type, "named by `let`");
    return context_.make(Op::Let, written, {value.node}, written.text);
  }
  if (written.op != Op::Branch) return assignment(written);
  Nodes parts = {typed(written.children[0], kBool, "`if`")};
  for (const syntax::Node& block : written.children.subspan(1)) {
    parts.push_back(context_.make(Op::Block, block, statements(block)));
  }
  parts.resize(3, context_.make(Op::Block, written));
  return context_.make(Op::Branch, written, parts);
}

[[gnu::noinline]] Node Expressions::loop_statement(const syntax::Node& written) {
  const Node variable = bind(written.children[0], Op::Parameter, TypeUse::Members, "a loop's variable").node;
  looped_lists_.push_back(variable.op == Op::Item ? variable.children[1].text : std::string_view());
  Nodes parts = statements(written.children[1]);
  parts.insert(parts.begin(), variable);
  looped_lists_.pop_back();
  context_.keep_locals(context_.locals().size() - 1);
  return context_.make(Op::For, written, parts);
}

[[gnu::noinline]] Node Expressions::assignment(const syntax::Node& written) {
  const syntax::Node& left = written.children[0];
  if (const Symbol* whole = named_list(left)) {
    context_.record(left, *whole);
    context_.error(
        left,
        "a list cannot be assigned as a whole; write `push({0}, x)`, `remove({0}, x)`, `clear({0})` or `{0}[i] = x`",
        left.text);
    return failed(written).node;
  }
  Typed changed = target(left);
  if (written.op != Op::Assign && changed.type != kVector &&
      !expect_number(left, changed.type, in_quotes(written.keyword)))
    changed.type = Type();
  const std::string role = left.op == Op::At         ? "an item of " + in_quotes(left.children[0].text)
                           : left.op == Op::Function ? "a part of a vector"
                                                     : in_quotes(left.text);
  return context_.make(written.op, written, {changed.node, typed(written.children[1], changed.type, role)});
}

Typed Expressions::target(const syntax::Node& written) {
  if (written.op == Op::Function) return part(written, target(written.children[0]));
  if (const std::optional<syntax::Node> whole = vector_before_dot(written)) return part(written, target(*whole));
  const Typed result = any(written);
  if (!result.type.is_known()) return result;
  if (result.node.op == Op::Function && is_body_value(result.node)) return result;
  if (result.node.op == Op::LayerAt) {
    if (!allowed_.send) {
      context_.error(written,
                     "`{}` is a layer, which a plan cannot imagine changed; write to it with `set {{ ... }}` in the "
                     "step's `action`",
                     written.text);
    }
    return result;
  }
  if (written.op == Op::At) return {result.node, list_variable(written.children[0], "an assignment").type};
  const bool is_named = result.node.op == Op::Read || result.node.op == Op::Apply || is_best_result(result.node);
  const Symbol* symbol = is_named ? context_.find(Space::Value, written.text).symbol : nullptr;
  if (symbol != nullptr && symbol->is_variable()) return result;
  const std::string_view what = symbol != nullptr              ? symbol->what()
                                : result.node.op == Op::Local  ? context_.locals()[result.node.number].what
                                : result.node.op == Op::Member ? "an enum's member"
                                : result.node.op == Op::Sensed ? "what a sense knows"
                                                               : "a function";
  context_.error(written, "`{}` is {}, and only a var can be assigned to", written.text, what);
  return {result.node, Type()};
}

// A skill's parameter may be another name for a var. Only the linker can tell.
Typed Expressions::list_variable(const syntax::Node& written, std::string_view role) {
  const Symbol* symbol = named_list(written.ungrouped());
  if (symbol == nullptr ? written.ungrouped().op != Op::ListOf : symbol->op() != Op::Const)
    return list(written, {}, role);
  context_.error(written, "{} needs a list var, but this is {}", role, symbol != nullptr ? "a const" : "written out");
  return failed(written);
}

[[gnu::noinline]] Node Expressions::call_statement(const syntax::Node& call) {
  if (call.text == "send") return send(call);
  const ListStatement* kind = std::ranges::find(kListStatements, call.text, &ListStatement::name);
  if (kind == std::end(kListStatements)) {
    context_.error(call, "`{}(...)` is not a statement{}", call.text, advice_on_call(call, context_));
    return failed(call).node;
  }
  if (!has_arguments(call, kind->op == Op::Clear ? 1 : 2, kind->example)) return failed(call).node;
  const Typed changed = list_variable(call.children[0], in_quotes(call.text));
  if (changed.node.op == Op::Read && std::ranges::find(looped_lists_, changed.node.text) != looped_lists_.end()) {
    context_.error(
        call, "`{}` changes the size of `{}` inside a `for` over it; note what to change, and do it after the loop",
        call.text, changed.node.text);
  }
  if (kind->op == Op::Clear) return context_.make(Op::Clear, call, {changed.node});
  return context_.make(
      kind->op, call,
      {changed.node, typed(call.children[1], changed.type, "an item of " + in_quotes(changed.node.text))});
}

std::vector<BuiltInName> built_in_statements() {
  std::vector<BuiltInName> names = names_in_table(kListStatements);
  names.push_back({"send", kSendExample});
  return names;
}

}  // namespace dandori::compiler
