// The part of a SimulatedWorld that changes space: it gives new bodies their places, and writes to the map and the
// layers.
#include <fmt/core.h>

#include <algorithm>

#include "state/state_data.hpp"
#include "tools/common/memory.hpp"
#include "tools/common/messages.hpp"
#include "tools/simulate/layer_values.hpp"
#include "tools/simulate/simulated_world.hpp"

namespace dandori::tools::simulate {

void SimulatedWorld::check_layers_have_cells() const {
  if (space_.grid() != nullptr) return;
  for (const detail::Declaration& declaration : detail::Access::data(world_)->schema->declarations) {
    if (declaration.node->op != module::Op::Layer || declaration.node->find(module::Op::NamedType) != nullptr) continue;
    throw BadInput({scenario_agents_.project().locator().at(
        declaration.position(), Severity::Error,
        fmt::format("the layer {} has a value for each cell of the map, so the scenario needs the key 'map'",
                    quoted(declaration.node->text)))});
  }
}

void SimulatedWorld::set_up_space() {
  for (const data::Node& file : scenario_agents_.files()) {
    if (const data::Node* values = file.find("layers"))
      write_layers(*values, world_, space_.grid(), scenario_agents_.library());
  }
  // So that the first tick sees the stamps.
  const Result<void> updated = update_layers(world_);
  if (!is_cut_short()) scenario_agents_.project().expect(updated);
  for (const Body& body : space_.bodies()) {
    new_bodies_.try_emplace(std::string(name_of(body.object)));
    has_placed_body_ |= body.position != Vec3();
  }
}

Vec3 SimulatedWorld::evaluate(const Place& place, const Frame& frame) {
  const std::optional<Value> value = place.formula ? evaluate(*place.formula, frame) : space_.draw(place.layer, draw());
  const std::optional<Vec3> found = value ? space_.place_of(*value) : std::nullopt;
  // In a trial nobody has acted, so there may well be no such place yet.
  if (found || is_trial_) return found.value_or(Vec3());
  place.written.fail(value ? fmt::format("this is none at tick {}, so it has no place", record_.ticks)
                           : fmt::format("{} is nowhere above 0 at tick {}, so no place can be drawn from it",
                                         quoted(place.layer), record_.ticks));
}

void SimulatedWorld::spawn_at(const std::string& name, const data::Node& written, const std::optional<Place>& at,
                              const Frame& frame) {
  const Vec3 position = at ? evaluate(*at, frame) : Vec3();
  spawn(name, written);
  std::optional<Body> body = space_.body(spawned_.at(name).value);
  if (!body) return;
  new_bodies_.insert_or_assign(name, at ? at->written : written);
  if (!at) return;
  body->position = position;
  space_.place({&*body, 1});
  note_position(body->object, position);
  record_.events.back().subject.name += " at " + describe(position).text;
}

void SimulatedWorld::change_terrain(std::span<const TerrainChange> changes, const Frame& frame) {
  for (const TerrainChange& change : changes) {
    const Grid* grid = space_.grid();
    if (grid == nullptr) change.place.written.fail("there is no map to change; the scenario needs the key 'map'");
    const Vec3 place = evaluate(change.place, frame);
    const std::optional<Grid::Cell> cell = grid->cell_at(place);
    const bool is_certain = !is_trial_ || (change.place.formula && change.place.formula->code == nullptr);
    if (!cell && is_certain) change.place.written.fail(describe(place).text + " is off the map");
    // All trials share the run's map.
    if (is_trial_ || grid->terrain(*cell) == change.terrain) continue;
    space_.set_terrain(*cell, change.terrain);
    note(frame.agent_id, fmt::format("the cell at {} is now {}", describe(grid->center(*cell)).text, change.name));
  }
}

void SimulatedWorld::change_layer(const LayerInfo& layer, Value at, float number, bool adds,
                                  std::optional<std::size_t> cause) {
  const std::optional<float> before = layer_at(world_, layer.name, at);
  unless_out_of_memory((adds ? add_layer_at : set_layer_at)(world_, layer.name, at, number));
  space_.forget_draws();
  const std::optional<float> after = layer_at(world_, layer.name, at);
  if (!records_space_ || !before || !after || before == after) return;
  RunEvent& event = add_event(RunEvent::Kind::Set, cause, describe(layer.name, {&at, 1}));
  event.before = describe(*before);
  event.after = describe(*after);
}

void SimulatedWorld::record_bodies() {
  const std::vector<Body> bodies = space_.bodies();
  // A scenario may well use a domain that has bodies, and care nothing for space.
  const auto is_untouched = [](const Body& body) {
    return body.position == Vec3() && body.facing == Body().facing && body.velocity == Vec3();
  };
  if (std::ranges::all_of(bodies, is_untouched)) return;
  for (const Body& body : bodies) {
    record_.bodies.push_back(
        {std::string(name_of(body.object)), describe(body.position), describe(body.facing), describe(body.velocity)});
  }
}

void SimulatedWorld::record_move(const Body& body, Vec3 from, std::size_t agent_id) {
  if (from == body.position) return;
  RunEvent& event = add_event(RunEvent::Kind::Set, agent_id, describe("position", {&body.object, 1}));
  event.before = describe(from);
  event.after = describe(body.position);
}

}  // namespace dandori::tools::simulate
