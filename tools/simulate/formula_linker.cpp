#include "tools/simulate/formula_linker.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "support/hash.hpp"
#include "tools/common/messages.hpp"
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
  return fmt::format("{} {} {} {} {} {} {} {} {} {}", static_cast<int>(proxy.is), static_cast<int>(owner.is),
                     owner.is == Owner::Is::Local ? "" : owner.name, owner.local, proxy.name, proxy.type,
                     fmt::join(proxy.parameters, ","), fmt::ptr(owner.object), proxy.reading,
                     fmt::join(std::vector<int>(proxy.given.begin(), proxy.given.end()), ","));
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
      own_variables_(home_.program().variables.size()) {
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

// Whether it is a vector or a sense, so that what follows its dot is no var, whatever the domain declares.
bool FormulaLinker::has_parts(std::string_view name, const FormulaScope& scope) const {
  if (const ParameterInfo* parameter = find_named(scope.parameters, name)) return parameter->type->kind == Kind::Vector;
  const compiler::Symbol* symbol = scenario_agents_.find(name) == nullptr ? checker_.find(name) : nullptr;
  return symbol != nullptr && (symbol->op() == Op::Sense || symbol->type == compiler::kVector);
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

void FormulaLinker::add_to_row(std::string_view type, std::vector<detail::TypeId>& row) const {
  const detail::TypeId whole = type_id(type);
  for (std::uint32_t part = 0; part < detail::width_of(whole); ++part) row.push_back(detail::word_type(whole, part));
}

module::Node FormulaLinker::type_node(detail::TypeId type) const {
  const std::string_view name = home_.schema().types[type].name;
  if (type < detail::kFirstNamedType) return {.op = compiler::built_in_type(name)};
  return {.op = Op::NamedType, .text = name};
}

// Whether its value can differ from agent to agent.
bool FormulaLinker::is_personal(const detail::Term& term) {
  const detail::Program& program = home_.program();
  if (term.form == detail::Form::Extern) {
    const detail::Extern& asked = program.externs[term.value];
    if (asked.question == detail::Question::HostDef || asked.question == detail::Question::HostQuery) return true;
    if (asked.question == detail::Question::Query && is_personal(program.queries[asked.subject])) return true;
  }
  if (term.form == detail::Form::Variable && !program.variables[term.value].info.shared) return true;
  if (term.form == detail::Form::Def) {
    const auto [entry, is_new] = personal_defs_.try_emplace(term.value);
    if (is_new) entry->second = is_personal(program.defs[term.value].body);
    if (entry->second) return true;
  }
  return std::ranges::any_of(term.operands, [&](const detail::Term& operand) { return is_personal(operand); });
}

bool FormulaLinker::is_personal(const detail::SpatialQuery& query) {
  const auto [entry, is_new] = personal_queries_.try_emplace(&query);
  if (!is_new) return entry->second;
  std::vector<const detail::Term*> terms;
  for (const detail::QueryOption& option : query.options) {
    terms.insert(terms.end(), {&option.when, &option.source, &option.apart, &option.shuffle});
    for (const detail::Filter& filter : option.filters) terms.push_back(&filter.condition);
    for (const detail::Criterion& criterion : option.criteria)
      terms.insert(terms.end(), {&criterion.score, &criterion.weight});
  }
  entry->second = std::ranges::any_of(terms, [&](const detail::Term* term) { return is_personal(*term); });
  return entry->second;
}

std::string_view FormulaLinker::add_variables(std::span<const detail::Variable> variables,
                                              std::span<const Proxy> proxies) {
  const std::string_view key = checker_.arena().join({key_of(proxies[0])});
  if (home_.find(key) != nullptr) return key;
  variable_proxies_.insert(variable_proxies_.end(), proxies.begin(), proxies.end());
  scenario_agents_.project().expect(home_.attempt([&](detail::Environment& environment) {
    const std::uint32_t index = environment.program.variables.size();
    const detail::TypeId type = variables[0].value_type();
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
  std::vector<detail::Variable> variables(original.parts().begin(), original.parts().end());
  // A scenario's read at `none` gives false, 0 or none, whatever the table's declared value.
  for (detail::Variable& part : variables) part.initial = 0;
  if (original.is_list()) variables.push_back(original.list_size());
  Proxy proxy{Proxy::Is::Variable, name, owner, {}, original.value_type()};
  for (const detail::Axis& axis : original.axes) proxy.parameters.push_back(axis.type);
  return add_variables(variables, std::vector<Proxy>(variables.size(), proxy));
}

// Its size may differ from agent to agent, so to the evaluator it is a list var.
std::string_view FormulaLinker::add_constant_list(const Proxy& item) {
  static constexpr detail::Axis kAxis{detail::kIntType, 0, limits::kListItems};
  using Role = VariableInfo::Role;
  const std::uint32_t width = detail::width_of(item.type);
  std::vector<detail::Variable> variables;
  variables.reserve(width);
  for (std::uint32_t part = 0; part < width; ++part) {
    variables.push_back({.info = {.role = part == 0 ? Role::List : Role::Component, .capacity = kAxis.count},
                         .type = width == 1 ? item.type : detail::kFloatType,
                         .axes = {&kAxis, 1},
                         .cells = kAxis.count,
                         .has_items = true,
                         .later_parts = static_cast<std::uint8_t>(width - 1 - part)});
  }
  variables.push_back({.info = {.role = Role::ListSize}, .type = detail::kIntType});
  std::vector<Proxy> proxies(width, item);
  proxies.push_back({Proxy::Is::Size, item.name, item.owner, {}, detail::kIntType});
  return add_variables(variables, proxies);
}

std::string_view FormulaLinker::add_extern(const Proxy& proxy) {
  detail::Arena& arena = checker_.arena();
  const std::string_view key = arena.join({key_of(proxy)});
  if (home_.find(key) != nullptr) return key;
  const Proxy& kept = extern_proxies_.emplace(home_.program().externs.size(), proxy).first->second;
  // The linker takes the parameters of a source from its declaration.
  std::vector<module::Node> parameters;
  for (const detail::TypeId type : proxy.parameters) {
    if (!detail::begins_value(type)) continue;
    parameters.push_back({.op = Op::Parameter, .children = {arena.make(type_node(detail::whole_type(type))), 1}});
  }
  const module::Node* declaration = arena.make(module::Node{.op = Op::ExternQuery, .children = arena.copy(parameters)});
  scenario_agents_.project().expect(home_.attempt([&](detail::Environment& environment) {
    const detail::Question question = kept.is_source() ? detail::Question::HostQuery : detail::Question::HostDef;
    environment.declare_value(
        key, {.is = detail::ValueName::Is::Extern,
              .progress = detail::ValueName::Progress::Bound,
              .declaration = CharacterNames::in_formula(*declaration),
              .index = environment.add_question(
                  {.name = kept.name, .parameters = kept.parameters, .type = kept.type, .question = question}),
              .type = kept.type});
  }));
  return key;
}

const Proxy* FormulaLinker::proxy_of(const detail::Program& program, const detail::Variable& variable) const {
  const auto index = static_cast<std::size_t>(&variable - program.variables.data());
  return &program == &home_.program() && index >= own_variables_ ? &variable_proxies_[index - own_variables_] : nullptr;
}

const Proxy* FormulaLinker::proxy_of(const detail::Program& program, std::uint32_t question) const {
  const auto found = &program == &home_.program() ? extern_proxies_.find(question) : extern_proxies_.end();
  return found == extern_proxies_.end() ? nullptr : &found->second;
}

// What it stands for in its owner's Program, with its arguments as locals.
module::Node FormulaLinker::node_for(const Proxy& proxy) {
  detail::Arena& arena = checker_.arena();
  const std::string_view name = arena.join({proxy.name});
  std::vector<module::Node> operands;
  const auto count = static_cast<std::uint32_t>(std::ranges::count_if(proxy.parameters, detail::begins_value));
  operands.reserve(count);
  for (std::uint32_t at = 0; at < count; ++at) operands.push_back({.op = Op::Local, .number = at});
  const auto insert = [&](std::size_t at, const module::Node& node) {
    operands.insert(operands.begin() + static_cast<std::ptrdiff_t>(at), node);
  };
  const auto with_operands = [&](Op op) { return module::Node{op, false, 0, name, arena.copy(operands)}; };
  if (proxy.is == Proxy::Is::Definition) return with_operands(operands.empty() ? Op::Read : Op::Apply);
  if (proxy.is == Proxy::Is::Reading) {
    insert(0, {.op = Op::Label, .text = arena.join({proxy.reading})});
    return with_operands(Op::Sensed);
  }
  if (!proxy.is_source()) {
    insert(0, {.op = Op::Read, .text = name});
    return with_operands(proxy.is == Proxy::Is::Item ? Op::At : Op::Size);
  }
  for (std::size_t at = 0; at < proxy.given.size(); ++at) {
    if (!proxy.given[at]) insert(at, {.op = Op::Wildcard});
  }
  const module::Node source = with_operands(proxy.is == Proxy::Is::Results ? Op::Results : Op::Remembered);
  operands = {type_node(proxy.type), source};
  return with_operands(Op::Item);
}

const FormulaCode* FormulaLinker::definition(const Proxy& proxy, const ScenarioAgent& agent) {
  CharacterNames& names = names_of(agent);
  const auto [entry, is_new] = definitions_.try_emplace({&proxy, &names});
  if (!is_new) return entry->second;
  const module::Node& node = *checker_.arena().make(node_for(proxy));
  const Result<FormulaCode> code = unless_out_of_memory(names.bind(node, proxy.parameters, proxy.type));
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

const LinkedFormula& FormulaLinker::link(const FormulaText& text, FormulaForm form, const TypeInfo* type,
                                         std::string_view role, const FormulaScope& scope) {
  const Request request{text, form, type, role, scope};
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
    return checker_.check({request.text.parts(), request.form != FormulaForm::Expression, request.type,
                           request.scope.parameters, request.role, [&](std::string_view name, bool may_be_local) {
                             if (has_parts(name.substr(0, name.find('.')), request.scope)) return;
                             choices = std::max(choices, add_dotted_name(name, may_be_local, choice));
                           }});
  };
  compiler::CheckedFormula first = check_with(0);
  for (std::size_t choice = 1; first.node == nullptr && choice < choices; ++choice) {
    if (compiler::CheckedFormula other = check_with(choice); other.node != nullptr) return other;
  }
  return first;
}

// The Item of the one loop in that Block.
const module::Node& FormulaLinker::checked_source(const module::Node& block, const Request& request) {
  const auto fail = [&](std::string message) {
    throw BadInput({request.text.relocated({.line = 1, .column = 1, .message = std::move(message)})});
  };
  if (block.children.size() != 1) fail(fmt::format("{} needs one list or one source", request.role));
  const module::Node& item = block.children[0].children[0];
  const module::Node wanted = type_node(type_id(request.type->name));
  const module::Node& given = item.children[0];
  const bool are_named = wanted.op == Op::NamedType && given.op == Op::NamedType;
  if (are_named ? !home_.schema().fits(type_id(given.text), type_id(wanted.text))
                : given.op != wanted.op && (given.op != Op::IntType || wanted.op != Op::FloatType))
    fail(fmt::format("{} needs items of the type `{}`", request.role, request.type->name));
  return item;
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
  const module::Node& whole = *checker_.arena().make(rewriter.rewrite(*checked.node));
  const module::Node& node = request.form == FormulaForm::Source ? checked_source(whole, request) : whole;
  std::vector<detail::TypeId> parameters;
  for (const ParameterInfo& parameter : scope.parameters) add_to_row(parameter.type->name, parameters);
  Result<FormulaCode> code =
      home_.bind(node, parameters, type == nullptr ? std::nullopt : std::optional(type_id(type->name)));
  if (code) {
    code->owner_count = rewriter.owner_count();
    code->hash = detail::hash_text(text.parts()[0]);
  }
  return keep(code, text);
}

}  // namespace dandori::tools::simulate
