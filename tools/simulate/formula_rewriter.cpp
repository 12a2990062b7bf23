#include "tools/simulate/formula_rewriter.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "text/unicode.hpp"
#include "tools/common/messages.hpp"

namespace dandori::tools::simulate {

using module::Node;
using module::Op;

FormulaLinker::Rewriter::Rewriter(FormulaLinker& linker, const FormulaText& text, const FormulaScope& scope)
    : linker_(linker), scenario_agents_(linker.scenario_agents_), text_(text), scope_(scope) {
  for (const ParameterInfo& parameter : scope.parameters) locals_.push_back({parameter.name});
}

Node FormulaLinker::Rewriter::rewrite(const Node& node) {
  std::vector<Node> children;
  std::vector<std::size_t> binders;
  for (const Node& child : node.children) {
    children.push_back(rewrite(child));
    if (child.op != Op::Parameter && child.op != Op::Item && child.op != Op::Let) continue;
    binders.push_back(children.size() - 1);
    locals_.push_back({child.text});
  }
  announce_owners(node.op, binders, children);
  Node result = node;
  result.children = linker_.checker_.arena().copy(children);
  const bool is_of_space = node.op == Op::Results || node.op == Op::Remembered || node.op == Op::Sensed;
  if (node.op != Op::Read && node.op != Op::Apply && node.op != Op::LayerAt && !is_of_space) return result;
  std::string name(node.text);
  Owner owner;
  if (const auto dot = linker_.dots_.find(node.text); dot != linker_.dots_.end()) {
    owner = owner_named(node, name.substr(0, dot->second));
    name.erase(0, dot->second + 1);
  }
  if (is_of_space) return rewrite_space(result, name, owner);
  result.text = node.op == Op::LayerAt ? symbol_for(node, name).name : proxy_for(node, name, owner);
  return result;
}

const compiler::Symbol& FormulaLinker::Rewriter::symbol_for(const Node& use, const std::string& name) const {
  const Meaning* meaning = linker_.meaning_of(use.text);
  return meaning != nullptr ? *meaning->symbol : *linker_.checker_.find(name);
}

// The use of a query or a sense, whose operands have been rewritten.
Node FormulaLinker::Rewriter::rewrite_space(Node use, const std::string& name, const Owner& owner) {
  const compiler::Symbol& symbol = symbol_for(use, name);
  if (use.op == Op::Results && symbol.owner == nullptr && owner.is == Owner::Is::Acting) {
    const detail::ValueName& query = *linker_.home_.find(symbol.name);
    if (symbol.op() == Op::ExternQuery || linker_.is_personal(linker_.home_.program().queries[query.index]))
      need_agent(use, owner, "{} can differ from agent to agent");
    return use;
  }
  need_agent(use, owner, "each agent has its own {}");
  need_name(use, name, owner);
  Proxy proxy{Proxy::Is::Remembered, name, owner, {}, linker_.type_id(symbol.type.name())};
  std::vector<Node> arguments;
  if (use.op == Op::Sensed) {
    const std::string_view reading = use.children[0].text;
    proxy.is = Proxy::Is::Reading;
    proxy.parameters = {proxy.type};
    proxy.type = reading == "now"             ? detail::kBoolType
                 : reading == "last_position" ? detail::kVectorType
                                              : detail::kFloatType;
    proxy.reading = reading;
    arguments = {use.children[1]};
  } else if (use.op == Op::Results) {
    proxy.is = Proxy::Is::Results;
    for (const Node& argument : use.children) {
      proxy.given.push_back(argument.op != Op::Wildcard);
      if (!proxy.given.back()) continue;
      linker_.add_to_row(symbol.parameters[proxy.given.size() - 1].type.name(), proxy.parameters);
      arguments.push_back(argument);
    }
  }
  use.op = proxy.is_source() ? Op::Results : Op::Apply;
  use.text = linker_.add_extern(proxy);
  use.children = linker_.checker_.arena().copy(arguments);
  return use;
}

// Ends the scopes of the locals that these children bind.
void FormulaLinker::Rewriter::announce_owners(Op parent, std::span<const std::size_t> binders,
                                              std::vector<Node>& children) {
  for (auto binder = binders.rbegin(); binder != binders.rend(); ++binder, locals_.pop_back()) {
    if (locals_.back().first_use == nullptr) continue;
    const Node call = new_owner(static_cast<std::uint32_t>(locals_.size() - 1));
    const auto next = children.begin() + static_cast<std::ptrdiff_t>(*binder) + 1;
    if (parent == Op::Block || parent == Op::For) {
      children.insert(next, make(Op::Branch, {call, make(Op::Block, {}), make(Op::Block, {})}));
    } else {
      const Node one = {.op = Op::Int, .number = 1};
      *next = parent == Op::Sum ? make(Op::Multiply, {make(Op::If, {call, one, one}), *next})
                                : make(Op::And, {call, *next});
    }
  }
}

// A condition that is always true.
Node FormulaLinker::Rewriter::new_owner(std::uint32_t local) {
  const Node& use = *locals_[local].first_use;
  const auto& types = linker_.home_.schema().types;
  const detail::Type* type = std::ranges::find_if(types.begin() + detail::kFirstNamedType, types.end(),
                                                  [](const detail::Type& each) { return each.kind == Kind::Object; });
  DANDORI_ASSERT(type != types.end());
  // Any object type will do, since an id is the same in all.
  Node call =
      make(Op::Apply, {{.op = Op::Int, .number = local},
                       make(Op::As, {{.op = Op::NamedType, .text = type->name}, {.op = Op::Local, .number = local}})});
  call.text = linker_.add_extern(
      {Proxy::Is::NewOwner, "", {}, {detail::kIntType, linker_.type_id(type->name)}, detail::kBoolType});
  call.line = use.line;
  call.column = use.column;
  return call;
}

Owner FormulaLinker::Rewriter::owner_named(const Node& use, const std::string& name) {
  for (auto local = static_cast<std::uint32_t>(locals_.size()); local-- > 0;) {
    if (locals_[local].name != name) continue;
    if (locals_[local].first_use == nullptr) locals_[local].first_use = &use;
    owner_count_ = std::max(owner_count_, local + 1);
    return {Owner::Is::Local, name, local};
  }
  if (scenario_agents_.find(name) != nullptr) return {Owner::Is::Agent, name};
  const compiler::Symbol* symbol = linker_.checker_.find(name);
  if (symbol == nullptr || symbol->op() == Op::Object || symbol->type.kind != compiler::Type::Kind::Object ||
      !symbol->parameters.empty()) {
    fail(use, scenario_agents_.no_such_agent(name));
  }
  Node read{.op = Op::Read, .text = linker_.checker_.arena().join({name}), .line = use.line, .column = use.column};
  read.text = proxy_for(read, name, {});
  return {Owner::Is::Value, name, 0,
          &linker_.keep(linker_.home_.bind(*linker_.checker_.arena().make(read), {}, std::nullopt), text_)};
}

std::string_view FormulaLinker::Rewriter::proxy_for(const Node& use, const std::string& name, const Owner& owner) {
  const Meaning* meaning = linker_.meaning_of(use.text);
  const compiler::Symbol& symbol = symbol_for(use, name);
  if (const auto found = linker_.run_names_.find(name); found != linker_.run_names_.end())
    return linker_.add_extern({found->second, name, {}, {}, linker_.type_id(symbol.type.name())});
  if (!symbol.is_variable()) return proxy_for_definition(use, name, symbol, owner);
  const detail::Variable& variable = meaning != nullptr
                                         ? *meaning->variable
                                         : *detail::Access::data(*scenario_agents_.first_with_variable(name).domain)
                                                ->variable(scenario_agents_.find_variable(name)->handle.id);
  if (variable.info.shared) return linker_.add_variable(name, variable, {});
  need_agent(use, owner, "each agent has its own {}");
  if (owner.is == Owner::Is::Agent && !scenario_agents_.has_variable(owner.name, name))
    fail(use, fmt::format("{} has no variable {}", quoted(owner.name), quoted(name)));
  return linker_.add_variable(name, variable, owner);
}

std::string_view FormulaLinker::Rewriter::proxy_for_definition(const Node& use, const std::string& name,
                                                               const compiler::Symbol& symbol, const Owner& owner) {
  const bool is_top_level = symbol.owner == nullptr;
  if (symbol.op() == Op::Object || (is_top_level && symbol.op() == Op::Const)) return symbol.name;
  if (is_top_level && owner.is == Owner::Is::Acting) {
    const detail::Term call{.form = symbol.op() == Op::Def ? detail::Form::Def : detail::Form::Extern,
                            .value = linker_.home_.find(symbol.name)->index};
    if (linker_.is_personal(call)) need_agent(use, owner, "{} can differ from agent to agent");
    return symbol.name;
  }
  need_agent(use, owner, "each agent has its own {}");
  Proxy proxy{Proxy::Is::Definition, name, owner, {}, linker_.type_id(symbol.type.name())};
  if (symbol.is_list) {
    proxy.is = Proxy::Is::Item;
    proxy.parameters = {detail::kIntType};
  } else {
    for (const compiler::Parameter& parameter : symbol.parameters)
      linker_.add_to_row(parameter.type.name(), proxy.parameters);
  }
  need_name(use, name, owner);
  return symbol.is_list ? linker_.add_constant_list(proxy) : linker_.add_extern(proxy);
}

Node FormulaLinker::Rewriter::make(Op op, std::initializer_list<Node> children) const {
  return {.op = op, .children = linker_.checker_.arena().copy(std::span(children.begin(), children.size()))};
}

void FormulaLinker::Rewriter::need_agent(const Node& use, const Owner& owner, std::string_view message) const {
  if (owner.is != Owner::Is::Acting || scope_.has_agent) return;
  fail(use, fmt::format("{}; say whose, as in {}.{}", fmt::format(fmt::runtime(message), quoted(use.text)),
                        scenario_agents_.all()[0].name, use.text));
}

void FormulaLinker::Rewriter::need_name(const Node& use, const std::string& name, const Owner& owner) const {
  if (owner.is == Owner::Is::Agent && linker_.names_of(*scenario_agents_.find(owner.name)).find(name) == nullptr)
    fail(use, fmt::format("{} has no {}", quoted(owner.name), quoted(name)));
}

void FormulaLinker::Rewriter::fail(const Node& use, std::string message) const {
  throw BadInput({text_.relocated({.line = use.line,
                                   .column = use.column,
                                   .length = static_cast<std::uint32_t>(compiler::count_characters(use.text)),
                                   .message = std::move(message)})});
}

}  // namespace dandori::tools::simulate
