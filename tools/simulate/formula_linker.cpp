#include "tools/simulate/formula_linker.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "support/hash.hpp"
#include "tools/simulate/formula_rewriter.hpp"

namespace dandori::tools::simulate {
namespace {

using module::Op;

std::vector<const module::Unit*> units_of(const detail::Schema& schema) {
  std::vector<const module::Unit*> units;
  std::set<const module::Unit*> seen;
  for (const detail::Declaration& declaration : schema.declarations) {
    if (seen.insert(declaration.source->unit).second) units.push_back(declaration.source->unit);
  }
  return units;
}

// No source can spell it.
std::string key_of(const Proxy& proxy) {
  const Owner& owner = proxy.owner;
  return fmt::format("{} {} {} {} {}", static_cast<int>(proxy.is), static_cast<int>(owner.is),
                     owner.is == Owner::Is::Local ? "" : owner.name, owner.local, proxy.name);
}

}  // namespace

FormulaLinker::FormulaLinker(const ScenarioAgents& scenario_agents)
    : scenario_agents_(scenario_agents),
      home_(names_of(scenario_agents.all()[0])),
      checker_(units_of(home_.schema())),
      own_variables_(home_.program().variables.size()),
      own_externs_(home_.program().externs.size()) {
  for (const OutsidePreferences::Object& object : scenario_agents.project().objects())
    checker_.add_object(object.name, object.type);
  for (const auto& [name, object] : scenario_agents.spawnable()) {
    if (scenario_agents.find_variable(name) != nullptr) continue;
    checker_.add_object(name, object.type->name);
    run_names_.emplace(name, Proxy::Is::Spawned);
  }
  std::vector<Loadout> characters;
  for (const ScenarioAgent& agent : scenario_agents.all()) characters.push_back(agent.character.loadout());
  checker_.add_characters(characters);
  for (const auto& [name, is] : {std::pair("dt", Proxy::Is::Dt), std::pair("time", Proxy::Is::Time)}) {
    if (knows(name)) continue;
    checker_.add_float(name);
    run_names_.emplace(name, is);
  }
}

CharacterNames& FormulaLinker::names_of(const ScenarioAgent& agent) {
  return characters_.try_emplace(detail::Access::data(*agent.domain), scenario_agents_.project(), agent.character)
      .first->second;
}

// Who the owner is depends on the locals in sight, which only the checker's nodes show. The type does not.
void FormulaLinker::add_dotted_name(std::string_view name) {
  const std::size_t dot = name.find('.');
  const std::string_view rest = name.substr(dot + 1);
  const compiler::Symbol* symbol = checker_.find(rest);
  if (symbol == nullptr || symbol->op() == Op::Object || run_names_.contains(rest) || dots_.contains(rest)) return;
  checker_.add_alias(name, *symbol);
  dots_.emplace(name, dot);
}

detail::TypeId FormulaLinker::type_id(std::string_view name) const {
  if (const detail::TypeId* named = home_.schema().type_ids.find(name)) return *named;
  const auto& types = home_.schema().types;
  return static_cast<detail::TypeId>(std::ranges::find(types, name, &detail::Type::name) - types.begin());
}

// Whether its value can differ from agent to agent.
bool FormulaLinker::is_personal(const detail::Term& term) {
  const detail::Program& program = home_.program();
  if (term.form == detail::Form::Extern) return true;
  if (term.form == detail::Form::Variable && !program.variables[term.value].info.shared) return true;
  if (term.form == detail::Form::Def) {
    const auto [entry, is_new] = personal_defs_.try_emplace(term.value);
    if (is_new) entry->second = is_personal(program.defs[term.value].body);
    if (entry->second) return true;
  }
  return std::ranges::any_of(term.operands, [&](const detail::Term& operand) { return is_personal(operand); });
}

std::string_view FormulaLinker::add_variables(std::span<const detail::Variable> variables,
                                              std::span<const Proxy> proxies) {
  const std::string_view key = checker_.arena().join({key_of(proxies[0])});
  if (home_.find(key) != nullptr) return key;
  variable_proxies_.insert(variable_proxies_.end(), proxies.begin(), proxies.end());
  scenario_agents_.project().expect(home_.attempt([&](detail::Environment& environment) {
    const std::uint32_t index = environment.program.variables.size();
    const detail::TypeId type = variables[0].type;
    environment.declare_value(key, {.is = detail::ValueName::Is::Variable,
                                    .progress = detail::ValueName::Progress::Bound,
                                    .index = index,
                                    .type = type,
                                    .list = variables[0].is_list() ? environment.make_list(type, index) : nullptr});
    environment.program.variables.append(variables);
  }));
  return key;
}

std::string_view FormulaLinker::add_variable(const std::string& name, const Owner& owner) {
  const detail::Variable& original = *detail::Access::data(*scenario_agents_.first_with_variable(name).domain)
                                          ->variable(scenario_agents_.find_variable(name)->handle.id);
  std::vector<detail::Variable> variables = {original};
  // A scenario's read at `none` gives false, 0 or none, whatever the table's declared value.
  variables[0].initial = 0;
  if (original.is_list()) variables.push_back(original.list_size());
  const std::vector<Proxy> proxies(variables.size(), {Proxy::Is::Variable, name, owner});
  return add_variables(variables, proxies);
}

// Its size may differ from agent to agent, so to the evaluator it is a list var.
std::string_view FormulaLinker::add_constant_list(const Proxy& item) {
  static constexpr detail::Axis kAxis{detail::kIntType, 0, limits::kListItems};
  const detail::Variable variables[] = {{.info = {.role = VariableInfo::Role::List, .capacity = kAxis.count},
                                         .type = item.type,
                                         .axes = {&kAxis, 1},
                                         .cells = kAxis.count},
                                        {.info = {.role = VariableInfo::Role::ListSize}, .type = detail::kIntType}};
  const Proxy proxies[] = {item, {Proxy::Is::Size, item.name, item.owner, {}, detail::kIntType}};
  return add_variables(variables, proxies);
}

std::string_view FormulaLinker::add_extern(const Proxy& proxy) {
  const std::string_view key = checker_.arena().join({key_of(proxy)});
  if (home_.find(key) != nullptr) return key;
  const Proxy& kept = extern_proxies_.emplace_back(proxy);
  scenario_agents_.project().expect(home_.attempt([&](detail::Environment& environment) {
    environment.declare_value(key, {.is = detail::ValueName::Is::Extern,
                                    .progress = detail::ValueName::Progress::Bound,
                                    .index = environment.program.externs.size(),
                                    .type = kept.type});
    environment.program.externs.push({kept.name, kept.parameters, kept.type});
  }));
  return key;
}

const Proxy* FormulaLinker::proxy_of(const detail::Program& program, const detail::Variable& variable) const {
  const auto index = static_cast<std::size_t>(&variable - program.variables.data());
  return &program == &home_.program() && index >= own_variables_ ? &variable_proxies_[index - own_variables_] : nullptr;
}

// Extern defs belong to the top level, so every character has the same.
const Proxy* FormulaLinker::proxy_of(std::uint32_t extern_index) const {
  return extern_index < own_externs_ ? nullptr : &extern_proxies_[extern_index - own_externs_];
}

const FormulaCode* FormulaLinker::definition(const Proxy& proxy, const ScenarioAgent& agent) {
  CharacterNames& names = names_of(agent);
  const auto [entry, is_new] = definitions_.try_emplace({&proxy, &names});
  if (!is_new) return entry->second;
  detail::Arena& arena = checker_.arena();
  std::vector<module::Node> operands;
  const module::Node read{.op = Op::Read, .text = arena.join({proxy.name})};
  if (proxy.is != Proxy::Is::Definition) operands.push_back(read);
  for (std::uint32_t at = 0; at < proxy.parameters.size(); ++at) operands.push_back({.op = Op::Local, .number = at});
  const Op op = proxy.is == Proxy::Is::Item ? Op::At : proxy.is == Proxy::Is::Size ? Op::Size : Op::Apply;
  const module::Node node = operands.empty() ? read : module::Node{op, false, 0, read.text, arena.copy(operands)};
  const Result<FormulaCode> code = unless_out_of_memory(names.bind(*arena.make(node), proxy.parameters, proxy.type));
  if (code) entry->second = &codes_.emplace_back(*code);
  return entry->second;
}

const FormulaCode& FormulaLinker::keep(const Result<FormulaCode>& code, const FormulaText& text) {
  if (unless_out_of_memory(code)) return codes_.emplace_back(*code);
  const Diagnostic error = scenario_agents_.project().locator().of(code.error());
  throw BadInput({error.file == CharacterNames::kFormulaFile ? text.relocated(error) : error});
}

const FormulaCode& FormulaLinker::link(const FormulaText& text, bool is_statements, const TypeInfo* type,
                                       std::string_view role, const FormulaScope& scope) {
  compiler::CheckedFormula checked = checker_.check({text.parts(), is_statements, type, scope.parameters, role,
                                                     [this](std::string_view name) { add_dotted_name(name); }});
  for (Diagnostic& diagnostic : checked.diagnostics) diagnostic = text.relocated(diagnostic);
  if (checked.node == nullptr) throw BadInput(std::move(checked.diagnostics));
  project::Project& project = scenario_agents_.project();
  for (const Diagnostic& warning : checked.diagnostics) {
    project.locator().add(text.file());
    project.warn({.message = warning.message, .position = {warning.file, warning.line, warning.column}});
  }

  Rewriter rewriter(*this, text, scope);
  const module::Node& node = *checker_.arena().make(rewriter.rewrite(*checked.node));
  std::vector<detail::TypeId> parameters;
  for (const ParameterInfo& parameter : scope.parameters) parameters.push_back(type_id(parameter.type->name));
  Result<FormulaCode> code =
      home_.bind(node, parameters, type == nullptr ? std::nullopt : std::optional(type_id(type->name)));
  if (code) {
    code->owner_count = rewriter.owner_count();
    code->hash = detail::hash_text(text.parts()[0]);
  }
  return keep(code, text);
}

}  // namespace dandori::tools::simulate
