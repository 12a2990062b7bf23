#include "load/loadout_file.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "data/scalars.hpp"
#include "data/values.hpp"
#include "output/describe.hpp"
#include "support/errors.hpp"
#include "support/names.hpp"

namespace dandori::cli {

LoadoutFile::LoadoutFile(Node document, Library& library, std::span<const SkillInfo> skills)
    : document_(std::move(document)) {
  document_.allow_keys({"skills", "weights"});
  ValueReader reader(library);
  ErrorList errors;
  if (const Node* list = document_.find("skills")) {
    for (const Node& entry : list->items("a list of skills, as in [{skill: Melee, as: spear}]")) {
      errors.attempt([&] { add_skill(entry, reader, skills); });
    }
  }
  for (const Entry& entry : weight_entries()) {
    errors.attempt([&] {
      const float weight = read_float(entry.value);
      if (weight < 0) entry.value.fail("a weight cannot be negative");
      weights_.push_back({entry.key.text(), weight, keep(entry.key.origin())});
    });
  }
  errors.throw_if_any();
}

void LoadoutFile::add_skill(const Node& entry, ValueReader& reader, std::span<const SkillInfo> skills) {
  const bool only_name = entry.is_scalar();
  if (!only_name) entry.allow_keys({"skill", "as", "with"});
  const auto field = [&](std::string_view key) { return only_name ? nullptr : entry.find(key); };
  const Node* name = only_name ? &entry : field("skill");
  if (name == nullptr) entry.fail("this entry needs the key 'skill'");
  const SkillInfo* skill = find_named(skills, name->scalar("the name of a skill"));
  if (skill == nullptr) {
    name->fail(
        fmt::format("there is no skill {}{}", quoted(name->text()),
                    skills.empty() ? "; is its file among those given?" : suggestion(name->text(), names_of(skills))));
  }

  SkillUse use{.skill = name->text(), .origin = keep(name->origin())};
  if (const Node* as = field("as")) use.as = read_name(*as);
  std::vector<SkillArgument>& arguments = arguments_.emplace_back();
  if (const Node* with = field("with")) {
    for (const Entry& argument : with->entries("arguments by name, as in {damage: 12}")) {
      arguments.push_back(read_argument(argument, *skill, reader));
    }
  }
  use.with = arguments;
  for (const ParameterInfo& parameter : skill->parameters) {
    if (parameter.optional || find_named(use.with, parameter.name) != nullptr) continue;
    name->fail(
        fmt::format("{}{} needs {} under 'with'", skill->name, describe(skill->parameters), quoted(parameter.name)));
  }
  uses_.push_back(use);
}

SkillArgument LoadoutFile::read_argument(const Entry& entry, const SkillInfo& skill, ValueReader& reader) {
  const std::string& name = entry.key.text();
  const ParameterInfo* parameter = find_named(skill.parameters, name);
  if (parameter == nullptr) {
    entry.key.fail(fmt::format("{} has no parameter {}{}", skill.name, quoted(name),
                               suggestion(name, names_of(skill.parameters))));
  }
  switch (parameter->type->kind) {
    case Kind::Bool: return {name, read_bool(entry.value)};
    case Kind::Int: return {name, read_int(entry.value)};
    case Kind::Float: return {name, read_float(entry.value)};
    case Kind::String: return {name, std::string_view(read_string(entry.value))};
    default: return {name, keep(reader.read_member_name(entry.value, *parameter->type))};
  }
}

std::span<const Entry> LoadoutFile::weight_entries() const {
  const Node* weights = document_.find("weights");
  if (weights == nullptr) return {};
  return weights->entries("preferences with their weights, as in {club.finisher: 3}");
}

void LoadoutFile::check_weights(const Domain& domain) const {
  // An instance's preference also goes by its skill's name.
  std::vector<std::string> names;
  for (const PreferenceInfo& preference : domain.preferences()) {
    names.emplace_back(preference.name);
    for (const InstanceInfo& instance : domain.instances()) {
      const std::string_view rest = preference.name.substr(std::min(instance.name.size(), preference.name.size()));
      if (!preference.name.starts_with(instance.name) || !rest.starts_with('.')) continue;
      if (instance.name != instance.skill->name) names.push_back(fmt::format("{}{}", instance.skill->name, rest));
    }
  }
  const std::vector<std::string_view> candidates(names.begin(), names.end());
  for (const auto& [name, weight] : weight_entries()) {
    if (std::ranges::find(names, name.text()) != names.end()) continue;
    name.fail(
        fmt::format("this character has no preference {}{}", quoted(name.text()), suggestion(name.text(), candidates)));
  }
}

}  // namespace dandori::cli
