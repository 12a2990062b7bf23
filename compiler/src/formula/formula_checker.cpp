#include "formula/formula_checker.hpp"

#include <algorithm>

#include "analysis/lost_fractions.hpp"
#include "check/expressions.hpp"
#include "syntax/parse.hpp"

namespace dandori::compiler {
namespace {

constexpr Node kObjectNode{.op = Op::Object};
constexpr Node kDefNode{.op = Op::Def};

// The same tree, further down in a longer text.
syntax::Node shifted(syntax::Node node, std::uint32_t lines, std::uint32_t bytes, detail::Arena& arena) {
  node.place.line += lines;
  node.range = {node.range.begin + bytes, node.range.end + bytes};
  const std::span<syntax::Node> children = arena.copy(node.children);
  for (syntax::Node& child : children) child = shifted(child, lines, bytes, arena);
  node.children = children;
  return node;
}

void add_values(const Scope& scope, const std::string& prefix, FormulaChecker::Values& values) {
  for (const Symbol* symbol : scope.symbols()) {
    if (symbol->space == Space::Instance && symbol->target != nullptr) {
      add_values(*symbol->target->members, fmt::format("{}{}.", prefix, symbol->name), values);
    } else if (symbol->space == Space::Value) {
      values.emplace_back(fmt::format("{}{}", prefix, symbol->name), symbol);
    }
  }
}

void add_locals(const syntax::Node& node, std::set<std::string_view>& names) {
  if (node.kind == syntax::Kind::Parameter || node.op == Op::Let) names.insert(node.text);
  for (const syntax::Node& child : node.children) add_locals(child, names);
}

}  // namespace

FormulaChecker::FormulaChecker(std::span<const module::Unit* const> units) : symbols_(with_units(units), of_modules_) {}

Project& FormulaChecker::with_units(std::span<const module::Unit* const> units) {
  for (const module::Unit* unit : units) {
    File& file = project_.add_file(std::string(unit->name));
    file.name = unit->name;
    file.is_source = false;
    file.declarations = unit->declarations;
  }
  return project_;
}

FormulaChecker::Values FormulaChecker::values_of(const Loadout& character) const {
  Values values;
  const auto add_owner = [&](std::string_view owner, const std::string& prefix) {
    if (const Symbol* symbol = symbols_.top().find(Space::Skill, owner)) add_values(*symbol->members, prefix, values);
  };
  add_owner(character.agent, "");
  for (const SkillUse& use : character.skills)
    add_owner(use.skill, fmt::format("{}.", use.as.empty() ? use.skill : use.as));
  return values;
}

Symbol& FormulaChecker::add(std::string_view name, const Node* node, Type type) {
  if (const auto found = added_.find(name); found != added_.end()) return found->second;
  const std::string_view kept = project_.arena.join({name});
  Symbol& symbol = added_.emplace(kept, Symbol{.name = kept, .node = node, .type = type}).first->second;
  scope_.add(symbol);
  return symbol;
}

void FormulaChecker::add_object(std::string_view name, std::string_view type) {
  add(name, &kObjectNode, symbols_.top().find(Space::Type, type)->type);
}

void FormulaChecker::add_float(std::string_view name) { add(name, &kDefNode, kFloat); }

void FormulaChecker::set_alias(std::string_view name, const Symbol& original, bool names_owner) {
  Symbol& symbol = add(name, original.node, original.type);
  symbol.node = original.node;
  symbol.type = original.type;
  symbol.is_list = original.is_list;
  symbol.names_owner = names_owner;
  symbol.parameters = original.parameters;
}

const Symbol* FormulaChecker::find(std::string_view name) const {
  const Symbol* added = scope_.find(Space::Value, name);
  return added != nullptr ? added : symbols_.top().find(Space::Value, name);
}

bool FormulaChecker::is_member(std::string_view name) const {
  const std::size_t dot = name.find('.');
  if (dot == std::string_view::npos) return !symbols_.members_named(name).empty();
  const Symbol* type = symbols_.top().find(Space::Type, name.substr(0, dot));
  return type != nullptr && type->op() == Op::Enum &&
         type->members->find(Space::Member, name.substr(dot + 1)) != nullptr;
}

Type FormulaChecker::type_of(const TypeInfo& type) const {
  const bool is_named = type.kind == dandori::Kind::Enum || type.kind == dandori::Kind::Object;
  return is_named ? symbols_.top().find(Space::Type, type.name)->type : type_of_built_in(built_in_type(type.name));
}

void FormulaChecker::announce_names(const syntax::Node& node, const FormulaRequest& request,
                                    const std::set<std::string_view>& locals) {
  const std::size_t dot = node.kind == syntax::Kind::Reference ? node.text.find('.') : std::string_view::npos;
  if (dot != std::string_view::npos && !is_member(node.text)) {
    const bool may_be_local = locals.contains(node.text.substr(0, dot));
    request.on_dotted_name(node.text, may_be_local);
    // The "gob.aim" of "gob.aim.x".
    const std::size_t last_dot = node.text.rfind('.');
    if (last_dot != dot && find(node.text) == nullptr)
      request.on_dotted_name(node.text.substr(0, last_dot), may_be_local);
  }
  for (const syntax::Node& child : node.children) announce_names(child, request, locals);
}

void FormulaChecker::check_fractions(const File& file, const Node& node, std::size_t parameter_count,
                                     Reporter& reporter) {
  if (file.int_quotients.empty()) return;
  if (!dependencies_) dependencies_ = find_dependencies(project_, symbols_, nullptr, of_modules_);
  warn_of_lost_fractions(symbols_, *dependencies_, {&node, &file}, parameter_count, reporter);
}

// Each part is parsed alone, so that none can finish a statement that the one before has left open.
std::vector<syntax::Node> FormulaChecker::parse(const FormulaRequest& request, Source& whole,
                                                std::vector<Diagnostic>& diagnostics) {
  std::vector<syntax::Node> nodes;
  std::uint32_t lines = 0;
  for (const std::string& text : request.texts) {
    const Source& part = parts_.emplace_back(Source{.text = text});
    Reporter reporter;
    const syntax::Tree tree = request.is_statements ? syntax::parse_outside_statements(part, project_.arena, reporter)
                                                    : syntax::parse_outside_expression(part, project_.arena, reporter);
    const auto bytes = static_cast<std::uint32_t>(whole.text.size());
    for (const syntax::Node& node : tree.declarations) {
      for (const syntax::Node& each : request.is_statements ? node.children : std::span(&node, 1))
        nodes.push_back(bytes == 0 ? each : shifted(each, lines, bytes, project_.arena));
    }
    for (Diagnostic& diagnostic : reporter.take()) diagnostics.emplace_back(std::move(diagnostic)).line += lines;
    whole.text.append(text).append("\n");
    lines += static_cast<std::uint32_t>(std::ranges::count(text, '\n')) + 1;
  }
  return nodes;
}

CheckedFormula FormulaChecker::check(const FormulaRequest& request) {
  CheckedFormula result;
  File file{.is_outside = true, .is_formula = true};
  const std::vector<syntax::Node> nodes = parse(request, file.source, result.diagnostics);
  if (std::ranges::count(result.diagnostics, Severity::Error, &Diagnostic::severity) > 0) return result;
  const syntax::Node block{.kind = syntax::Kind::Block, .place = {1, 1}, .children = nodes};
  std::set<std::string_view> locals;
  for (const ParameterInfo& parameter : request.parameters) locals.insert(parameter.name);
  add_locals(block, locals);
  announce_names(block, request, locals);

  Reporter reporter;
  Context context(symbols_, file, &scope_, project_.arena, reporter);
  for (const ParameterInfo& parameter : request.parameters)
    context.add_local({.text = parameter.name}, type_of(*parameter.type), "a parameter");
  Expressions expressions(context, kRandomAndSend);
  Node node;
  if (request.is_statements) {
    node = context.make(Op::Block, block, expressions.statements(block));
  } else if (request.type != nullptr) {
    node = expressions.typed(nodes.at(0), type_of(*request.type), request.role);
  } else {
    const Typed object = expressions.any(nodes.at(0));
    node = object.node;
    if (object.type.is_known() && object.type.kind != Type::Kind::Object)
      context.error(nodes[0], "{} needs an object, but this is `{}`", request.role, object.type.name());
  }
  if (!reporter.has_errors()) {
    result.node = project_.arena.make(node);
    check_fractions(file, node, request.parameters.size(), reporter);
  }
  std::ranges::move(reporter.take(), std::back_inserter(result.diagnostics));
  return result;
}

}  // namespace dandori::compiler
