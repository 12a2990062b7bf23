#include "load/setup.hpp"

#include "data/yaml.hpp"
#include "load/state_writer.hpp"

namespace dandori::cli {
namespace {

void add_preferences(const std::string& flag, bool hard, const std::vector<std::string>& texts, SetupData& data) {
  for (std::size_t at = 0; at < texts.size(); ++at) {
    const std::string label = texts.size() == 1 ? flag : fmt::format("{}#{}", flag, at + 1);
    data.preferences.push_back({hard, Node::argument(flag, texts[at]).text(), label});
  }
}

Character prepare(Project& project, const SetupData& data) {
  for (const Node& file : data.states) {
    if (const Node* objects = file.find("objects")) project.declare_objects(*objects);
  }
  Character character;
  if (data.agent) character.agent = project.read_agent(*data.agent);
  if (data.loadout) {
    Library& library = project.library();
    character.extras = std::make_shared<LoadoutFile>(*data.loadout, library, project.expect(library.skills()));
  }
  project.add_preferences(data.preferences, character);
  return character;
}

}  // namespace

SetupData SetupData::read(const SetupOptions& options) {
  SetupData data;
  if (options.agent) data.agent = Node::argument("--agent", *options.agent);
  if (options.loadout) data.loadout = read_yaml(*options.loadout);
  for (const std::string& path : options.states)
    data.states.emplace_back(read_yaml(path)).allow_keys({"objects", "state"});
  for (const std::string& text : options.assignments) data.assignments.push_back(Node::argument("--set", text));
  add_preferences("--prefer", false, options.preferences, data);
  add_preferences("--require", true, options.requirements, data);
  return data;
}

Setup::Setup(Project& project, const SetupData& data)
    : character(prepare(project, data)),
      domain(project.link(character)),
      world(project.expect(World::create(project.library()))),
      state(project.expect(State::create(domain, world))) {
  StateWriter writer(project.library(), domain, VariableStore::of(state, world));
  ErrorList errors;
  for (const Node& file : data.states) {
    if (const Node* values = file.find("state")) errors.attempt([&] { writer.write(*values); });
  }
  for (const Node& assignment : data.assignments) errors.attempt([&] { writer.write(parse_assignment(assignment)); });
  errors.throw_if_any();
}

}  // namespace dandori::cli
