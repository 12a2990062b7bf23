#include "tools/project/setup.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "dandori/layers.hpp"
#include "tools/common/errors.hpp"
#include "tools/common/messages.hpp"
#include "tools/data/data_file.hpp"
#include "tools/project/state_writer.hpp"

namespace dandori::tools::project {
namespace {

void add_preferences(bool hard, const std::vector<Snippet>& texts, SetupData& data) {
  for (std::size_t at = 0; at < texts.size(); ++at) {
    const std::string label = texts.size() == 1 ? texts[at].label : fmt::format("{}#{}", texts[at].label, at + 1);
    data.preferences.push_back({hard, data::Node::of(texts[at]).text(), label});
  }
}

Character prepare(Project& project, const SetupData& data) {
  for (const data::Node& file : data.states) {
    if (const data::Node* objects = file.find("objects")) project.declare_objects(*objects);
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

bool is_read_by_place(const LayerInfo& layer) { return layer.type->kind == Kind::Vector; }

// Layers on objects need no map, but advance only together with the others. Those get one cell that is a wall.
Grid blank_layout(Project& project, Up up) {
  Grid grid = project.expect(Grid::create({.width = 1, .height = 1, .up = up, .allocator = kRuntimeAllocator}));
  unless_out_of_memory(grid.set({}, Terrain::wall()));
  return grid;
}

}  // namespace

SetupData SetupData::read(const SetupRequest& request) {
  SetupData data;
  if (request.agent) data.agent = data::Node::of(*request.agent);
  if (request.loadout) data.loadout = data::read_data_file(*request.loadout);
  for (const std::string& path : request.states)
    data.states.emplace_back(data::read_data_file(path)).allow_keys({"objects", "state", "map", "marks", "up"});
  for (const Snippet& text : request.assignments) data.assignments.push_back(data::Node::of(text));
  add_preferences(false, request.preferences, data);
  add_preferences(true, request.requirements, data);
  return data;
}

Setup::Setup(Project& project, const SetupData& data)
    : character(prepare(project, data)),
      domain(project.link(character)),
      space(data.states),
      world(project.expect(World::create(project.library()))),
      state(project.expect(State::create(domain, world))) {
  space.give_to(world);
  StateWriter writer(project.library(), domain, VariableStore::of(state, world));
  ErrorList errors;
  for (const data::Mark& mark : space.marks()) errors.attempt([&] { writer.write(mark); });
  for (const data::Node& file : data.states) {
    if (const data::Node* values = file.find("state")) errors.attempt([&] { writer.write(*values); });
  }
  for (const data::Node& assignment : data.assignments)
    errors.attempt([&] { writer.write(data::parse_assignment(assignment)); });
  errors.throw_if_any();
  if (space.grid() == nullptr && std::ranges::any_of(layers_of(world), is_read_by_place))
    project.expect(set_layout(world, layout_without_map.emplace(blank_layout(project, space.up()))));
  project.expect(update_layers(world));
}

void Setup::warn_of_missing_map(Project& project) const {
  if (space.grid() != nullptr) return;
  for (const LayerInfo& layer : layers_of(world)) {
    if (is_read_by_place(layer))
      project.warn({fmt::format("the layer {} is 0 everywhere, since no state file has a 'map'", quoted(layer.name))});
  }
}

}  // namespace dandori::tools::project
