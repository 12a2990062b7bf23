#include "library/link_domain.hpp"

#include "library/link_warnings.hpp"
#include "lower/lower.hpp"

namespace dandori::detail {
namespace {

void resolve_handles(DomainData& domain) {
  const Program& program = domain.program;
  const Names& names = *domain.schema->names;
  domain.variables_by_handle = domain.arena.array<const Variable*>(names.variables.size());
  domain.bool_slots = domain.arena.array<QuickSlot>(names.variables.size()).data();
  domain.int_slots = domain.arena.array<QuickSlot>(names.variables.size()).data();
  domain.variable_infos = domain.arena.array<VariableInfo>(program.variables.size());
  for (std::uint32_t index = 0; index < program.variables.size(); ++index) {
    const Variable& variable = program.variables[index];
    const bool plain = !variable.info.shared && variable.axes.empty();
    domain.variable_infos[index] = variable.info;
    if (plain && variable.is_bool()) domain.bool_slots[variable.info.handle.id] = {variable.place, 1U << variable.bit};
    if (plain && variable.type == kIntType && variable.info.role == VariableInfo::Role::Plain)
      domain.int_slots[variable.info.handle.id] = {variable.place, ~Word{0}};
    domain.variables_by_handle[variable.info.handle.id] = &variable;
    if (!variable.info.shared) domain.schema->note_own_variable(variable.info.handle.id);
  }
  domain.tasks_by_handle = domain.arena.array<const TaskCode*>(names.tasks.size());
  for (const TaskCode& task : domain.code.tasks) domain.tasks_by_handle[task.info->handle.id] = &task;
}

Loadout copy_of(const Loadout& loadout, Arena& arena) {
  const auto keep_text = [&](SkillValue& value) {
    if (auto* text = std::get_if<std::string_view>(&value)) *text = arena.join({*text});
  };
  const auto skills = arena.copy(loadout.skills);
  for (SkillUse& use : skills) {
    const auto with = arena.copy(use.with);
    for (SkillArgument& argument : with) {
      argument.name = arena.join({argument.name});
      keep_text(argument.value);
      if (!argument.items) continue;
      const auto items = arena.copy(*argument.items);
      std::ranges::for_each(items, keep_text);
      argument.items = items;
    }
    use = {arena.join({use.skill}), arena.join({use.as}), with};
  }
  const auto weights = arena.copy(loadout.weights);
  for (WeightOverride& entry : weights) entry = {arena.join({entry.preference}), entry.weight};
  return {arena.join({loadout.agent}), skills, weights};
}

}  // namespace

void link_domain(DomainData& domain, const LibraryData& library, const Loadout& loadout, Arena& scratch,
                 Escape& escape) {
  Environment environment(*domain.schema, domain.program, domain.arena, scratch, escape);
  environment.refuses_lost_amounts = !library.is_restoring;
  bind_program(environment, loadout, library.bindings.span(), library.actions.span());
  domain.loadout = copy_of(loadout, domain.arena);
  domain.code = lower(*domain.schema, domain.program, domain.arena, scratch);
  if (!library.is_checking) resolve_handles(domain);
  add_link_warnings(domain, !loadout.agent.empty() || !loadout.skills.empty(), scratch);
}

}  // namespace dandori::detail
