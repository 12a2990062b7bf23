#include "tools/simulate/character_names.hpp"

namespace dandori::tools::simulate {
namespace {

constexpr module::Unit kFormulaUnit{.name = CharacterNames::kFormulaFile};
constexpr detail::Source kFormulaSource{.unit = &kFormulaUnit, .title = CharacterNames::kFormulaFile};
constexpr detail::Scope kFormulaScope{.source = &kFormulaSource};

}  // namespace

CharacterNames::CharacterNames(project::Project& project, const project::Character& character)
    : domain_(kRuntimeAllocator, *project.expect(detail::current_schema(project.library()))) {
  domain_.arena.fail_through(&escape_);
  scratch_.fail_through(&escape_);
  const Loadout loadout = character.loadout();
  project.expect(attempt([&](detail::Environment& environment) { detail::bind_program(environment, loadout, {}); }));
}

detail::Placed CharacterNames::in_formula(const module::Node& node) { return {&node, &kFormulaScope}; }

const detail::ValueName* CharacterNames::find(std::string_view name) const {
  detail::ValueName* const* found = environment_.values.find(name);
  return found == nullptr ? nullptr : *found;
}

Result<void> CharacterNames::attempt(const std::function<void(detail::Environment&)>& work) {
  const detail::StandardFloatMode mode;
  detail::Arena& names = domain_.schema->names->arena;
  detail::Escape* const before = names.fail_through(&escape_);
  const bool succeeded = escape_.attempt([&] { work(environment_); });
  names.fail_through(before);
  environment_.depth = 0;
  return succeeded ? Result<void>() : escape_.error();
}

Result<FormulaCode> CharacterNames::bind(const module::Node& node, std::span<const detail::TypeId> parameters,
                                         std::optional<detail::TypeId> type) {
  FormulaCode code{.domain = &domain_};
  const Result<void> bound = attempt([&](detail::Environment& environment) {
    detail::Binder binder(environment, in_formula(node));
    code.parameters = environment.arena.copy(parameters);
    binder.enter_parameters(parameters);
    binder.set_live(true);
    if (node.op == module::Op::Block) {
      code.statements = binder.statements(node.children);
    } else if (node.op == module::Op::Item) {
      code.value = binder.source(node);
    } else {
      code.value = type ? binder.typed(node, *type) : binder.any(node);
    }
    code.local_count = binder.slot_count();
  });
  if (!bound) return bound.error();
  return code;
}

}  // namespace dandori::tools::simulate
