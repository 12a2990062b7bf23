#include "tools/simulate/formula_linker.hpp"

#include <fmt/ranges.h>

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
  return fmt::format("{} {} {} {} {} {} {} {}", static_cast<int>(proxy.is), static_cast<int>(owner.is),
                     owner.is == Owner::Is::Local ? "" : owner.name, owner.local, proxy.name, proxy.type,
                     fmt::join(proxy.parameters, ","), fmt::ptr(owner.object));
}

}  // namespace

const FormulaCode& LinkedFormula::code_for(const ScenarioAgent* agent) const {
  if (agent == nullptr || by_domain.empty()) return *first;
  const Version& version = by_domain.at(domain_key(*agent));
  if (version.error) std::rethrow_exception(version.error);
  return *version.code;
}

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
  for (const ScenarioAgent& agent : scenario_agents.all()) values_.add(agent, checker_);
  for (const auto& [name, meanings] : values_.all()) give_meaning(name, *meanings[0], false);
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

void FormulaLinker::give_meaning(std::string_view name, const Meaning& meaning, bool names_owner) {
  checker_.set_alias(name, *meaning.symbol, names_owner);
  meant_.insert_or_assign(std::string(name), &meaning);
}

const Meaning* FormulaLinker::meaning_of(std::string_view name) const {
  const auto found = meant_.find(name);
  return found == meant_.end() ? nullptr : found->second;
}

// An object may turn out to be any agent, and a stem any that is numbered after it.
std::vector<const Meaning*> FormulaLinker::meanings_for(std::string_view owner, bool may_be_local,
                                                        std::string_view name) const {
  const std::span<const Meaning* const> all = values_.of_any(name);
  std::vector<const Meaning*> meanings(all.begin(), all.end());
  const ScenarioAgent* first = may_be_local || all.size() < 2 ? nullptr : scenario_agents_.find(owner);
  if (first == nullptr) return meanings;
  const std::span<const ScenarioAgent> agents =
      first->stem ? scenario_agents_.all().subspan(first->index) : std::span(first, 1);
  std::erase_if(meanings, [&](const Meaning* meaning) {
    return std::ranges::none_of(agents, [&](const ScenarioAgent& agent) {
      return agent.name == first->name && values_.of(agent, name) == meaning;
    });
  });
  if (meanings.empty()) meanings.assign(all.begin(), all.end());
  return meanings;
}

// Gives the number of meanings to choose from. Who the owner is depends on the locals in sight, which only the
// checker's nodes show.
std::size_t FormulaLinker::add_dotted_name(std::string_view name, bool may_be_local, std::size_t choice) {
  if (checker_.find(name) != nullptr && !dots_.contains(name)) return 0;
  const std::size_t dot = name.find('.');
  const std::string_view rest = name.substr(dot + 1);
  const compiler::Symbol* symbol = checker_.find(rest);
  if (symbol == nullptr || symbol->op() == Op::Object || run_names_.contains(rest) || dots_.contains(rest)) return 0;
  dots_.emplace(name, dot);
  const std::vector<const Meaning*> meanings = meanings_for(name.substr(0, dot), may_be_local, rest);
  if (meanings.empty()) {
    checker_.set_alias(name, *symbol, true);
  } else {
    give_meaning(name, *meanings[std::min(choice, meanings.size() - 1)], true);
  }
  return meanings.size();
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

std::string_view FormulaLinker::add_variable(const std::string& name, const detail::Variable& original,
                                             const Owner& owner) {
  std::vector<detail::Variable> variables = {original};
  // A scenario's read at `none` gives false, 0 or none, whatever the table's declared value.
  variables[0].initial = 0;
  if (original.is_list()) variables.push_back(original.list_size());
  Proxy proxy{Proxy::Is::Variable, name, owner, {}, original.type};
  for (const detail::Axis& axis : original.axes) proxy.parameters.push_back(axis.type);
  return add_variables(variables, std::vector<Proxy>(variables.size(), proxy));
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

// Those of the acting agent that have more than one meaning.
std::set<std::string_view> FormulaLinker::names_that_differ(const FormulaText& text) const {
  std::set<std::string_view> names;
  for (const std::string& part : text.parts()) {
    for (std::string_view words : words_of(part)) {
      // A range has no spaces around its dots.
      while (!words.empty()) {
        const std::string_view word = words.substr(0, words.find(".."));
        words.remove_prefix(std::min(words.size(), word.size() + 2));
        for (const std::string_view name : {word, word.substr(0, word.find('.'))}) {
          if (values_.of_any(name).size() > 1) names.insert(name);
        }
      }
    }
  }
  return names;
}

const LinkedFormula& FormulaLinker::link(const FormulaText& text, bool is_statements, const TypeInfo* type,
                                         std::string_view role, const FormulaScope& scope) {
  const Request request{text, is_statements, type, role, scope};
  const std::set<std::string_view> names = names_that_differ(text);
  if (names.empty()) return formulas_.emplace_back(LinkedFormula{&link_version(request)});

  LinkedFormula linked;
  std::map<std::vector<const Meaning*>, LinkedFormula::Version> versions;
  for (const ScenarioAgent* agent : values_.characters()) {
    std::vector<const Meaning*> meanings;
    for (const std::string_view name : names) {
      const Meaning* own = values_.of(*agent, name);
      give_meaning(name, *meanings.emplace_back(own != nullptr ? own : values_.of_any(name)[0]), false);
    }
    const auto [entry, is_new] = versions.try_emplace(std::move(meanings));
    try {
      if (is_new) entry->second.code = &link_version(request);
    } catch (const BadInput&) {
      entry->second.error = std::current_exception();
    }
    if (linked.first == nullptr) linked.first = entry->second.code;
    linked.by_domain.emplace(domain_key(*agent), entry->second);
  }
  if (linked.first == nullptr) std::rethrow_exception(linked.by_domain.at(domain_key(*values_.characters()[0])).error);
  return formulas_.emplace_back(std::move(linked));
}

// A name whose owner only the run can tell takes the first of its meanings with which the formula makes sense.
compiler::CheckedFormula FormulaLinker::check(const Request& request) {
  std::size_t choices = 1;
  const auto check_with = [&](std::size_t choice) {
    return checker_.check({request.text.parts(), request.is_statements, request.type, request.scope.parameters,
                           request.role, [&](std::string_view name, bool may_be_local) {
                             choices = std::max(choices, add_dotted_name(name, may_be_local, choice));
                           }});
  };
  compiler::CheckedFormula first = check_with(0);
  for (std::size_t choice = 1; first.node == nullptr && choice < choices; ++choice) {
    if (compiler::CheckedFormula other = check_with(choice); other.node != nullptr) return other;
  }
  return first;
}

const FormulaCode& FormulaLinker::link_version(const Request& request) {
  const FormulaText& text = request.text;
  const FormulaScope& scope = request.scope;
  const TypeInfo* type = request.type;
  compiler::CheckedFormula checked = check(request);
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
