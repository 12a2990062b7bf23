#include "tools/project/project.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "agents/agent_linker.hpp"
#include "tools/common/describe.hpp"
#include "tools/common/memory.hpp"
#include "tools/common/messages.hpp"
#include "tools/data/scalars.hpp"

namespace dandori::tools::project {
namespace {

// What spreadsheets call one, in some languages.
bool is_total(std::string_view name) {
  constexpr std::string_view kNames[] = {
      "Total",    "TOTAL",  "total",          "Totals",    "Sum",     "SUM",        "Summe",        "Gesamt",
      "Ergebnis", "Totale", "Gesamtergebnis", "Insgesamt", "Average", "Mittelwert", "Durchschnitt", "計",
      "平均",     "合計",   "総計",           "集計",      "小計",    "合计",       "합계"};
  return std::ranges::find(kNames, name) != std::end(kNames);
}

}  // namespace

Project::Project(Modules modules, Monitor& monitor) : monitor_(monitor), modules_(std::move(modules.modules)) {
  for (const std::filesystem::path& path : modules.files_read) locator_.add_source(path);
  for (const Diagnostic& warning : modules.warnings) is_new(warning);
  for (const Input& module : modules_) expect(library_.add(bytes_of(module), module.path.string()));
}

void Project::declare_objects(const data::Node& objects) {
  locator_.add(objects.file());
  const std::span<const data::Entry> lists = objects.entries("types with their objects, as in Enemy: [wolf, boar]");
  if (lists.size() == 1 && lists[0].key.is_cell()) return declare_rows(lists[0]);
  std::vector<std::string_view> types;
  // A module may have them already, since the same file may be baked into it.
  std::set<std::pair<std::string, std::string>> present;
  for (const TypeInfo& type : expect(library_.types())) {
    if (type.kind == Kind::Object) types.push_back(type.name);
    if (type.kind != Kind::Object || objects.find(type.name) == nullptr) continue;
    for (const std::string_view member : type.members) present.emplace(type.name, member);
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
      if (!is_new || present.contains({type.text(), name})) continue;
      declare_object(type.text(), name, node.origin());
    }
  }
}

// A sheet's rows may be an enum's members, or objects that are known already.
void Project::declare_rows(const data::Entry& column) {
  const auto& [heading, names] = column;
  const std::span<const TypeInfo> types = expect(library_.types());
  const TypeInfo* type = find_named(types, heading.text());
  if (type == nullptr) {
    const std::string advice = did_you_mean(heading.text(), names_of(types));
    heading.fail(fmt::format(
        "there is no type {}{}", quoted(heading.text()),
        advice.empty() ? "; the first column is headed by a type's name, and a title above that has to start with #"
                       : advice));
  }
  data::ValueReader reader(library_);
  std::unordered_set<std::string_view> listed_here;
  std::vector<const data::Node*> unknown;
  for (const data::Node& name : names.items("")) {
    if (name.text().empty()) continue;
    const bool is_known = type->kind == Kind::Enum || unless_out_of_memory(library_.object(name.text()));
    if (!listed_here.insert(is_known ? reader.read_member_name(name, *type) : data::read_name(name)).second)
      name.fail(fmt::format("{} has a row already", quoted(name.text())));
    if (!is_known && (is_total(name.text()) || name.text() == heading.text()))
      name.fail(
          "this looks like a row of totals or headings; start it with #, or declare the object first if it is one");
    if (!is_known) unknown.push_back(&name);
  }
  for (const data::Node* name : unknown) {
    object_types_.emplace(name->text(), heading.text());
    declare_object(heading.text(), name->text(), name->origin());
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

void Project::warn_at(const data::Node* place, const std::string& message) {
  if (place == nullptr) return warn({message});
  locator_.add(place->file());
  warn({message, place->file()->position(place->offset())});
}

bool Project::is_new(const Diagnostic& diagnostic) {
  return reported_
      .insert(fmt::format("{}:{}:{}: {}", diagnostic.file, diagnostic.line, diagnostic.column, diagnostic.message))
      .second;
}

}  // namespace dandori::tools::project
