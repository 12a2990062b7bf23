#include "tools/project/loadout_file.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "module/limits.hpp"
#include "tools/common/describe.hpp"
#include "tools/common/errors.hpp"
#include "tools/common/messages.hpp"
#include "tools/data/scalars.hpp"
#include "tools/data/vectors.hpp"

namespace dandori::tools::project {

LoadoutFile::LoadoutFile(data::Node document, Library& library, std::span<const SkillInfo> skills)
    : document_(std::move(document)) {
  document_.allow_keys({"skills", "weights"});
  data::ValueReader reader(library);
  ErrorList errors;
  if (const data::Node* list = document_.find("skills")) {
    for (const data::Node& entry : list->items("a list of skills, as in [{skill: Melee, as: spear}]")) {
      errors.attempt([&] { add_skill(entry, reader, skills); });
    }
  }
  for (const data::Entry& entry : weight_entries()) {
    errors.attempt([&] {
      const float weight = data::read_float(entry.value);
      if (weight < 0) entry.value.fail("a weight cannot be negative");
      weights_.push_back({entry.key.text(), weight, keep(entry.key.origin())});
    });
  }
  errors.throw_if_any();
}

void LoadoutFile::add_skill(const data::Node& entry, data::ValueReader& reader, std::span<const SkillInfo> skills) {
  const bool only_name = entry.is_scalar();
  if (!only_name) entry.allow_keys({"skill", "as", "with"});
  const auto field = [&](std::string_view key) { return only_name ? nullptr : entry.find(key); };
  const data::Node* name = only_name ? &entry : field("skill");
  if (name == nullptr) entry.fail("this entry needs the key 'skill'");
  const SkillInfo* skill = find_named(skills, name->scalar("the name of a skill"));
  if (skill == nullptr) {
    name->fail(
        fmt::format("there is no skill {}{}", quoted(name->text()),
                    skills.empty() ? "; is its file among those given?" : suggestion(name->text(), names_of(skills))));
  }

  SkillUse use{.skill = name->text(), .origin = keep(name->origin())};
  if (const data::Node* as = field("as")) use.as = data::read_name(*as);
  std::vector<SkillArgument>& arguments = arguments_.emplace_back();
  if (const data::Node* with = field("with")) {
    for (const data::Entry& argument : with->entries("arguments by name, as in {damage: 12}")) {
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

SkillArgument LoadoutFile::read_argument(const data::Entry& entry, const SkillInfo& skill, data::ValueReader& reader) {
  const std::string& name = entry.key.text();
  const ParameterInfo* parameter = find_named(skill.parameters, name);
  if (parameter == nullptr) {
    entry.key.fail(fmt::format("{} has no parameter {}{}", skill.name, quoted(name),
                               suggestion(name, names_of(skill.parameters))));
  }
  if (!parameter->is_list) return {name, read_value(entry.value, *parameter->type, reader)};
  std::vector<SkillValue>& items = lists_.emplace_back();
  for (const data::Node& item : data::list_items(entry.value, name, *parameter->type, limits::kListItems))
    items.push_back(read_value(item, *parameter->type, reader));
  return {.name = name, .items = items};
}

SkillValue LoadoutFile::read_value(const data::Node& node, const TypeInfo& type, data::ValueReader& reader) {
  switch (type.kind) {
    case Kind::Bool: return data::read_bool(node);
    case Kind::Int: return data::read_int(node);
    case Kind::Float: return data::read_float(node);
    case Kind::Vector: return data::read_vector(node);
    case Kind::String: return keep(data::read_string(node));
    default: return keep(reader.read_member_name(node, type));
  }
}

std::span<const data::Entry> LoadoutFile::weight_entries() const {
  const data::Node* weights = document_.find("weights");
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

}  // namespace dandori::tools::project
