#include "tools/project/project.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "agents/agent_linker.hpp"
#include "tools/common/memory.hpp"
#include "tools/common/messages.hpp"
#include "tools/data/scalars.hpp"

namespace dandori::tools::project {

Project::Project(Modules modules, Monitor& monitor) : monitor_(monitor), modules_(std::move(modules.modules)) {
  for (const std::filesystem::path& path : modules.files_read) locator_.add_source(path);
  for (const Diagnostic& warning : modules.warnings) is_new(warning);
  for (const Input& module : modules_) expect(library_.add(bytes_of(module), module.path.string()));
}

void Project::declare_objects(const data::Node& objects) {
  locator_.add(objects.file());
  const std::span<const data::Entry> lists = objects.entries("types with their objects, as in Enemy: [wolf, boar]");
  std::vector<std::string_view> types;
  for (const TypeInfo& type : expect(library_.types())) {
    if (type.kind == Kind::Object) types.push_back(type.name);
  }
  for (const auto& [type, names] : lists) {
    if (std::ranges::find(types, type.text()) != types.end()) continue;
    type.fail(fmt::format("there is no object type {}{}", quoted(type.text()), suggestion(type.text(), types)));
  }

  std::unordered_set<std::string_view> listed_here;
  for (const auto& [type, names] : lists) {
    for (const data::Node& node : names.items("a list of names, as in [wolf, boar]")) {
      const std::string& name = data::read_name(node);
      if (!listed_here.insert(name).second) node.fail(fmt::format("the object {} is repeated", quoted(name)));
      const auto [known, is_new] = object_types_.emplace(name, type.text());
      if (known->second != type.text()) {
        node.fail(fmt::format("an earlier file gave {} the type {}", quoted(name), known->second));
      }
      if (!is_new) continue;
      declare_object(type.text(), name, node.origin());
    }
  }
}

void Project::declare_object(const std::string& type, const std::string& name, const std::string& origin) {
  expect(library_.declare(type, name, origin));
  objects_.push_back({type, name});
}

void Project::add_preferences(std::vector<OutsidePreferences::Preference> preferences, const Character& character) {
  if (preferences.empty()) return;
  if (character.extras) locator_.add(character.extras->file());
  // A mistake in the character is reported as such, and not as one in the preferences.
  expect(library_.link({character.agent, character.loadout().skills}));
  for (const OutsidePreferences::Preference& preference : preferences) {
    locator_.add(std::make_shared<TextFile>(preference.label, preference.text));
  }
  OutsidePreferences outside{std::move(preferences), character.agent, {}, objects_};
  for (const SkillUse& use : character.loadout().skills) {
    outside.skills.push_back({std::string(use.skill), std::string(use.as)});
  }
  Compilation compilation = compile_preferences(modules_, outside);
  if (!compilation) throw BadInput(std::move(compilation.diagnostics));
  for (const Diagnostic& warning : compilation.diagnostics) monitor_.on_diagnostic(warning);
  expect(library_.add(compilation.module, "the command line"));
}

std::string Project::read_agent(const data::Node& name) {
  const std::span<const std::string_view> agents = expect(library_.agents());
  if (std::ranges::find(agents, name.scalar("the name of an agent")) == agents.end()) {
    name.fail(fmt::format("there is no agent {}{}", quoted(name.text()), suggestion(name.text(), agents)));
  }
  return name.text();
}

Domain Project::link(const Character& character) {
  if (character.extras) locator_.add(character.extras->file());
  Result<Domain> linked = unless_out_of_memory(library_.link(character.loadout()));
  if (!linked) check_weights(character);
  Domain domain = expect(std::move(linked));
  for (const Warning& warning : domain.warnings()) warn(warning);
  return domain;
}

// The runtime refuses an unknown preference too, but has no name to suggest.
void Project::check_weights(const Character& character) {
  const Loadout loadout = character.loadout();
  if (loadout.weights.empty()) return;
  const Domain domain = expect(library_.link({loadout.agent, loadout.skills}));
  character.extras->check_weights(domain);
}

void Project::link_all() {
  compiler::AgentLinker linker(library_, link());
  ErrorList errors;
  for (const std::string_view agent : expect(library_.agents())) {
    errors.attempt([&] {
      const Result<compiler::LinkedAgent> domain = unless_out_of_memory(linker.link(agent));
      if (domain) {
        for (const Warning& warning : domain->warnings()) warn(warning);
      } else if (Diagnostic error = locator_.of(domain.error()); is_new(error)) {
        throw BadInput({std::move(error), message_of(Severity::Note, fmt::format("in the agent {}", quoted(agent)))});
      }
    });
  }
  errors.throw_if_any();
}

void Project::warn(const Warning& warning) {
  const Diagnostic diagnostic = locator_.at(warning.position, Severity::Warning, warning.message);
  if (is_new(diagnostic)) monitor_.on_diagnostic(diagnostic);
}

bool Project::is_new(const Diagnostic& diagnostic) {
  return reported_
      .insert(fmt::format("{}:{}:{}: {}", diagnostic.file, diagnostic.line, diagnostic.column, diagnostic.message))
      .second;
}

}  // namespace dandori::tools::project
