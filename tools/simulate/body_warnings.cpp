// The part of a SimulatedWorld that warns of bodies in the wrong place, and of agents that have none.
#include <fmt/core.h>

#include <algorithm>

#include "tools/common/memory.hpp"
#include "tools/common/messages.hpp"
#include "tools/project/bodies.hpp"
#include "tools/simulate/simulated_world.hpp"

namespace dandori::tools::simulate {

void SimulatedWorld::note_position(Value object, Vec3 position) {
  has_placed_body_ = true;
  if (position == Vec3()) put_at_origin_.emplace(name_of(object));
}

// The last entry for it under `position`, or else the map, or else the entries of others. Null if there is none of
// those.
const data::Node* SimulatedWorld::written_position(std::string_view name) const {
  const data::Node* written = nullptr;
  const auto look_in = [&](const data::Node& parent, std::initializer_list<std::string_view> keys) {
    const data::Node* node = &parent;
    for (const std::string_view key : keys)
      node = node != nullptr && node->shape() == data::Node::Shape::Map ? node->find(key) : nullptr;
    if (node != nullptr) written = node;
  };
  for (const data::Node& file : scenario_agents_.files()) look_in(file, {"state", "position"});
  for (const data::Node& file : scenario_agents_.files()) look_in(file, {"map"});
  for (const data::Node& file : scenario_agents_.files()) look_in(file, {"state", "position", name});
  if (const ScenarioAgent* namesake = scenario_agents_.find(name); namesake && namesake->entry)
    look_in(*namesake->entry, {"state", "position", name});
  return written;
}

// Empty if all is well. A door or a torch belongs in a wall, so only those that `self` can hold have to be on open
// ground.
std::string SimulatedWorld::misplacement(const std::string& name, const Body& body) const {
  const bool is_unplaced = body.position == Vec3() && !put_at_origin_.contains(name);
  if (const Grid* grid = space_.grid(); grid != nullptr && !grid->walkable(body.position)) {
    const VariableInfo* self = scenario_agents_.find_variable("self");
    const std::optional<Grid::Cell> cell = grid->cell_at(body.position);
    if (!cell || (self != nullptr && data::is_a(space_.type_of(body.object), *self->type))) {
      return fmt::format("{} starts at {}, which is {}{}", quoted(name), describe(body.position).text,
                         !cell                                     ? "off the map"
                         : grid->terrain(*cell) == Terrain::wall() ? "in a wall"
                                                                   : "in water",
                         is_unplaced ? "; give it a position" : "");
    }
  }
  return is_unplaced && has_placed_body_ ? project::describe_unplaced(name) : "";
}

void SimulatedWorld::warn_of_misplaced_bodies() {
  for (const auto& [name, spawned_at] : std::exchange(new_bodies_, {})) {
    if (misplaced_bodies_ == project::kMostBodyWarnings) break;
    const Result<Value> declared = unless_out_of_memory(scenario_agents_.library().object(name));
    const std::optional<Body> body = space_.body(declared ? *declared : spawned_.at(name).value);
    const std::string message = body ? misplacement(name, *body) : "";
    if (message.empty()) continue;
    ++misplaced_bodies_;
    scenario_agents_.project().warn_at(spawned_at ? &*spawned_at : written_position(name), message);
  }
  put_at_origin_.clear();
}

// One that leaves before it has had a turn loses nothing.
void SimulatedWorld::look_for_selves() {
  std::erase_if(selfless_, [&](const auto& entry) {
    return is_present(entry.first) ? !self(entry.first).is_none() : !entry.second;
  });
  for (auto& [agent_id, has_had_turn] : selfless_) has_had_turn = true;
}

// An event or the agent itself may set `self` late, so only the end of the run shows that it was forgotten.
void SimulatedWorld::warn_of_missing_selves() {
  look_for_selves();
  if (!has_placed_body_ || selfless_.empty()) return;
  std::set<std::string_view> ranged = project::ranged_events(*role(selfless_.begin()->first).domain);
  ranged.insert(ranged_events_.begin(), ranged_events_.end());
  std::map<std::pair<std::string_view, const void*>, std::string> losses;  // by character
  std::set<const ScenarioAgent*> warned;
  for (const auto& [agent_id, has_had_turn] : selfless_) {
    const ScenarioAgent& agent = role(agent_id);
    const auto [loss, is_new] = losses.try_emplace({agent.character.agent, agent.character.extras.get()});
    if (is_new) loss->second = project::loss_without_body(*agent.domain, agent.character.loadout(), {}, ranged);
    if (loss->second.empty() || !warned.insert(&agent).second) continue;
    scenario_agents_.project().warn_at(
        agent.key ? &*agent.key : nullptr,
        fmt::format("{} has no body, since its `self` is none, so {}; {}set `self` in its 'state'", quoted(agent.name),
                    loss->second, agent.key ? "call the agent as its object is called, or " : ""));
    if (warned.size() == project::kMostBodyWarnings) return;
  }
}

}  // namespace dandori::tools::simulate
