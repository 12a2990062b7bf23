#include "tools/project/setup.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "dandori/layers.hpp"
#include "state/bodies.hpp"
#include "tools/common/errors.hpp"
#include "tools/common/messages.hpp"
#include "tools/data/data_file.hpp"
#include "tools/project/bodies.hpp"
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

// False if no body has been placed, and so space is of no account.
bool warn_of_unplaced_bodies(const Setup& setup, Project& project) {
  const detail::Bodies bodies(*detail::Access::data(setup.world));
  const detail::Schema& schema = bodies.schema();
  if (schema.body_type == 0) return false;
  bool has_placed_body = false;
  std::vector<Value> unplaced;
  for (const detail::Word id : detail::members_of(schema.types[schema.body_type], bodies.roster())) {
    const Value object = detail::to_value(schema, bodies.roster(), schema.body_type, id);
    if (place_of(object, bodies) != Vec3() || setup.put_at_origin.contains(detail::Access::bits(object))) {
      has_placed_body = true;
    } else if (unplaced.size() < kMostBodyWarnings) {
      unplaced.push_back(object);
    }
  }
  if (!has_placed_body) return false;
  for (const Value object : unplaced) project.warn({describe_unplaced(project.library().name(object))});
  return true;
}

void check_state_keys(const data::Node& file) {
  for (const std::string_view key : {"agents", "actions", "events", "answers", "until", "dt"}) {
    const auto entries = file.shape() == data::Node::Shape::Map ? file.entries("") : std::span<const data::Entry>();
    const auto found =
        std::ranges::find(entries, key, [](const data::Entry& entry) -> std::string_view { return entry.key.text(); });
    if (found == entries.end()) continue;
    found->key.fail(
        fmt::format("{} belongs in a scenario, and not in a state file; to share 'map', 'marks', 'objects' and "
                    "'state', move them to a file of their own, and give that with --state, also to `run`",
                    quoted(key)));
  }
  file.allow_keys({"objects", "state", "map", "marks", "up"});
}

}  // namespace

SetupData SetupData::read(const SetupRequest& request) {
  SetupData data;
  if (request.agent) data.agent = data::Node::of(*request.agent);
  if (request.loadout) data.loadout = data::read_data_file(*request.loadout);
  for (const std::string& path : request.states) check_state_keys(data.states.emplace_back(data::read_data_file(path)));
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
  VariableStore store = VariableStore::of(state, world);
  store.set = [this, set = store.set](const VariableInfo& variable, std::span<const Value> index, Value value) {
    if (is_position(variable) && value.as_vec3() == Vec3()) put_at_origin.insert(detail::Access::bits(index[0]));
    return set(variable, index, value);
  };
  StateWriter writer(project.library(), domain, std::move(store));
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

void Setup::warn_of_gaps(Project& project, std::string_view entry) const {
  for (const LayerInfo& layer : layers_of(world)) {
    if (space.grid() == nullptr && is_read_by_place(layer))
      project.warn({fmt::format("the layer {} is 0 everywhere, since no state file has a 'map'", quoted(layer.name))});
  }
  if (!warn_of_unplaced_bodies(*this, project)) return;
  const VariableInfo* self = placed_self(domain);
  if (self == nullptr || state.get(self->handle, {}) != Value()) return;
  if (const std::string loss = loss_without_body(domain, character.loadout(), entry, {}); !loss.empty()) {
    project.warn({fmt::format(
        "the character has no body, since its `self` is none, so {}; set `self` in a state file, or with --set",
        loss)});
  }
}

}  // namespace dandori::tools::project
