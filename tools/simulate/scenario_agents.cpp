#include "tools/simulate/scenario_agents.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "tools/common/memory.hpp"
#include "tools/common/messages.hpp"
#include "tools/data/lists.hpp"
#include "tools/data/scalars.hpp"
#include "tools/simulate/formula_text.hpp"

namespace dandori::tools::simulate {
namespace {

// Equal for two maps that say the same, wherever they stand.
std::string contents_of(const data::Node& node) {
  std::string text = fmt::format("({} {} {}", static_cast<int>(node.shape()), node.text().size(), node.text());
  if (node.shape() == data::Node::Shape::List) {
    for (const data::Node& item : node.items("")) text += contents_of(item);
  } else if (node.shape() == data::Node::Shape::Map) {
    for (const auto& [key, value] : node.entries("")) text += contents_of(key) + contents_of(value);
  }
  return text + ")";
}

void check_step_keys(const data::Node& map) {
  data::check_no_split_call(map);
  for (const data::Entry& entry : map.entries("")) {
    if (entry.key.text().find_first_of(" (") != std::string::npos)
      entry.key.fail("a statement that has ': ' in it needs quotes, or YAML takes it for a map");
  }
  map.allow_keys({"spawn", "at", "join", "terrain", "do", "remove", "times"});
}

}  // namespace

void add_words(const data::Node& node, std::set<std::string_view>& words) {
  for (std::string_view word : words_of(node.text())) {
    for (std::size_t dot = 0; (dot = word.find('.')) != std::string_view::npos; word.remove_prefix(dot + 1))
      words.insert(word.substr(0, dot));
    words.insert(word);
  }
  if (node.shape() == data::Node::Shape::List) {
    for (const data::Node& item : node.items("")) add_words(item, words);
  } else if (node.shape() == data::Node::Shape::Map) {
    for (const auto& [key, value] : node.entries("")) {
      add_words(key, words);
      add_words(value, words);
    }
  }
}

std::span<const data::Node> events_of(const data::Node& scenario) {
  const data::Node* events = scenario.find("events");
  return events == nullptr ? std::span<const data::Node>()
                           : events->items("a list of events, as in [{tick: 5, set: {hp: 0}}]");
}

ScenarioAgents::ScenarioAgents(project::Project& project, const project::SetupData& setup,
                               std::span<const data::Node> scenarios, std::span<const data::Node> others)
    : project_(project), setup_(setup), files_(setup.states) {
  files_.insert(files_.end(), scenarios.begin(), scenarios.end());
  for (const data::Node& file : files_) {
    if (const data::Node* objects = file.find("objects")) project.declare_objects(*objects);
  }
  const auto add_main_agent = [&] {
    const project::Character character =
        read_character(setup.agent ? &*setup.agent : nullptr, setup.loadout ? &*setup.loadout : nullptr);
    agents_.push_back({character.agent.empty() ? "agent" : character.agent, character});
    indices_.emplace(agents_[0].name, 0);
    plain_names_.insert(agents_[0].name);
  };
  if (setup.agent || setup.loadout) add_main_agent();
  for (const data::Node& scenario : scenarios) {
    if (const data::Node* agents = scenario.find("agents")) add_agents(*agents, false);
    for (const data::Node& event : events_of(scenario)) {
      if (const data::Node* agents = event.find("join")) add_agents(*agents, true);
    }
  }
  if (agents_.empty()) add_main_agent();
  project.add_preferences(setup.preferences, agents_[0].character);

  for (const data::Node& scenario : scenarios) {
    for (const data::Node& event : events_of(scenario)) {
      if (const data::Node* spawn = event.find("spawn")) add_spawnable(*spawn, false);
    }
  }
  for (const data::Node& scenario : scenarios) {
    add_numbered_of_actions(scenario);
    for (const data::Node& event : events_of(scenario)) add_numbered(event.find("do"));
  }
  // Those that are added on the way may add others in turn.
  for (std::size_t at = 0; at < agents_.size(); ++at) {
    if (const std::optional<data::Node> entry = agents_[at].entry) add_numbered_of_actions(*entry);
  }
  if (stems_.empty()) return;
  check_stems();
  add_numbered_objects(scenarios);
  add_numbered_objects(others);
}

project::Character ScenarioAgents::read_character(const data::Node* agent, const data::Node* loadout) {
  project::Character character;
  if (agent != nullptr) character.agent = project_.read_agent(*agent);
  if (loadout != nullptr) {
    auto& file = loadouts_[contents_of(*loadout)];
    if (!file) file = std::make_shared<project::LoadoutFile>(*loadout, library(), project_.expect(library().skills()));
    character.extras = file;
  }
  return character;
}

ScenarioAgent ScenarioAgents::read_agent(const data::Entry& written, bool joins_later) {
  const auto& [name, entry] = written;
  if (entry.is_scalar() && !entry.is_null())
    return {data::read_name(name), read_character(&entry, nullptr), std::nullopt, joins_later, name};
  entry.allow_keys({"agent", "loadout", "state", "actions", "answers", "priority", "think_interval"});
  std::optional<data::Node> loadout;
  if (const data::Node* given = entry.find("loadout")) loadout = data::map_or_file(*given);
  return {data::read_name(name),
          read_character(entry.find("agent"), loadout ? &*loadout : nullptr),
          entry,
          joins_later,
          name,
          PaceChange::read(entry)};
}

void ScenarioAgents::add_agents(const data::Node& agents, bool join_later) {
  for (const data::Entry& entry : agents.entries("agents by name, as in {grunt: {agent: Grunt}}")) {
    if (!indices_.emplace(data::read_name(entry.key), agents_.size()).second)
      entry.key.fail(fmt::format("there is an agent called {} already", quoted(entry.key.text())));
    plain_names_.insert(entry.key.text());
    agents_.push_back(read_agent(entry, join_later));
  }
}

void ScenarioAgents::add_numbered_of_actions(const data::Node& parent) {
  const data::Node* actions = parent.find("actions");
  if (actions == nullptr) return;
  for (const auto& [name, rule] : actions->entries("actions by name, as in {MoveTo: {ticks: 3}}")) {
    if (rule.shape() != data::Node::Shape::Map) continue;
    for (const std::string_view key : {"on_start", "on_hit", "on_success", "on_end"}) add_numbered(rule.find(key));
  }
}

void ScenarioAgents::add_numbered(const data::Node* steps) {
  if (steps == nullptr) return;
  for (const data::Node& step : data::one_or_list(*steps)) {
    if (step.shape() != data::Node::Shape::Map) continue;
    check_step_keys(step);
    if (const data::Node* spawn = step.find("spawn")) add_spawnable(*spawn, true);
    const data::Node* join = step.find("join");
    if (join == nullptr) continue;
    for (const data::Entry& entry : join->entries("agents by name, as in {add: Grunt}")) {
      const data::Node& stem = entry.key;
      if (!numbered_by_place_.try_emplace({stem.file().get(), stem.offset()}, agents_.size()).second) continue;
      indices_.emplace(stem.text(), agents_.size());
      stems_.emplace(stem.text(), stem);
      agents_.emplace_back(read_agent(entry, true)).stem = stem;
    }
  }
}

void ScenarioAgents::check_stems() const {
  const auto check = [&](std::string_view name) {
    const auto stem = stems_.find(is_stem(name) ? name : stem_of(name));
    if (stem == stems_.end()) return;
    stem->second.fail(
        fmt::format("these are called {0}_1, {0}_2 and so on, but the run has another {1}; choose another name",
                    stem->first, quoted(name)));
  };
  std::ranges::for_each(plain_names_, check);
  for (const TypeInfo& type : project_.expect(library().types())) {
    if (type.kind == Kind::Object) std::ranges::for_each(type.members, check);
  }
  for (const auto& [name, place] : stems_) {
    if (!stem_of(name).empty()) place.fail(fmt::format("this is the name of one of the {}", quoted(stem_of(name))));
  }
}

void ScenarioAgents::add_numbered_objects(std::span<const data::Node> texts) {
  std::set<std::string_view> words;
  for (const data::Node& text : texts) add_words(text, words);
  for (const std::string_view word : words) {
    if (const auto stem = spawnable_.find(stem_of(word)); stem != spawnable_.end())
      spawnable_.emplace(word, stem->second);
  }
}

void ScenarioAgents::add_spawnable(const data::Node& spawn, bool numbered) {
  const std::span<const TypeInfo> types = project_.expect(library().types());
  for (const auto& [type_name, names] : spawn.entries("types with their new objects, as in {Enemy: [wolf]}")) {
    const TypeInfo* type = find_named(types, type_name.text());
    if (type == nullptr || type->kind != Kind::Object) {
      type_name.fail(fmt::format("there is no object type {}{}", quoted(type_name.text()),
                                 did_you_mean(type_name.text(), names_of(types))));
    }
    for (const data::Node& name : data::one_or_list(names)) {
      if (unless_out_of_memory(library().object(data::read_name(name))))
        name.fail(fmt::format("the object {} is declared, so it exists from the start", quoted(name.text())));
      const TypeInfo* known = spawnable_.emplace(name.text(), data::SpawnedObject{type}).first->second.type;
      if (known != type)
        name.fail(fmt::format("another 'spawn' gives {} the type {}", quoted(name.text()), known->name));
      if (numbered) {
        stems_.emplace(name.text(), name);
      } else {
        plain_names_.insert(name.text());
      }
    }
  }
}

void ScenarioAgents::link() {
  std::map<std::pair<std::string_view, const project::LoadoutFile*>, const Domain*> linked;
  for (ScenarioAgent& agent : agents_) {
    agent.index = static_cast<std::size_t>(&agent - agents_.data());
    const Domain*& domain = linked[{agent.character.agent, agent.character.extras.get()}];
    if (domain != nullptr) {
      agent.domain = *domain;
      continue;
    }
    domain = &agent.domain.emplace(project_.link(agent.character));
    for (const VariableInfo& variable : domain->variables())
      variables_.emplace(variable.name, FirstVariable{&variable, &agent});
  }
}

std::string_view ScenarioAgents::stem_of(std::string_view name) const {
  const std::size_t last = name.find_last_not_of("0123456789");
  if (last == std::string_view::npos || name[last] != '_' || last + 1 == name.size() || name[last + 1] == '0')
    return {};
  return is_stem(name.substr(0, last)) ? name.substr(0, last) : std::string_view();
}

const ScenarioAgent* ScenarioAgents::find(std::string_view name) const {
  const std::string_view stem = stem_of(name);
  const auto found = indices_.find(std::string(stem.empty() ? name : stem));
  return found == indices_.end() ? nullptr : &agents_[found->second];
}

const ScenarioAgent& ScenarioAgents::numbered_at(const data::Node& stem) const {
  return agents_[numbered_by_place_.at({stem.file().get(), stem.offset()})];
}

std::string ScenarioAgents::no_such_agent(std::string_view name) const {
  return fmt::format("the run has no agent {}{}", quoted(name), suggestion(name, names_of(agents_)));
}

AgentChoice ScenarioAgents::read_choice(const data::Node& node) const {
  if (node.is_null()) node.fail_expected("the name of one of the run's agents");
  AgentChoice choice{data::nonempty_list(node)};
  for (const data::Node& name : choice.names) {
    if (find(name.scalar("the name of one of the run's agents")) == nullptr) name.fail(no_such_agent(name.text()));
  }
  return choice;
}

bool ScenarioAgents::is_chosen(const AgentChoice& choice, std::string_view name) const {
  const std::string_view stem = stem_of(name);
  return std::ranges::any_of(choice.names,
                             [&](const data::Node& each) { return each.text() == name || each.text() == stem; });
}

const VariableInfo* ScenarioAgents::find_variable(std::string_view name) const {
  const auto found = variables_.find(name);
  return found == variables_.end() ? nullptr : found->second.info;
}

// Several maps may number agents after one stem, each of another character.
bool ScenarioAgents::has_variable(std::string_view agent, std::string_view name) const {
  const ScenarioAgent* first = find(agent);
  return std::any_of(first, first->stem ? agents_.data() + agents_.size() : first + 1, [&](const ScenarioAgent& each) {
    return each.name == first->name && find_named(each.domain->variables(), name) != nullptr;
  });
}

const ExternInfo& ScenarioAgents::read_extern(const data::Node& name, bool action) const {
  std::vector<std::string_view> names;
  for (const ExternInfo& info : project_.expect(library().externs())) {
    if ((info.result == nullptr) != action) continue;
    if (info.name == name.text()) return info;
    names.push_back(info.name);
  }
  name.fail(fmt::format("there is no extern {} {}{}", action ? "action" : "def", quoted(name.text()),
                        suggestion(name.text(), names)));
}

}  // namespace dandori::tools::simulate
