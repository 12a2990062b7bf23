#include "tools/simulate/apply_event.hpp"

#include "tools/data/lists.hpp"

namespace dandori::tools::simulate {
namespace {

void change_paces(const ScenarioEvent& event, std::optional<std::size_t> named, SimulatedWorld& world) {
  if (event.pace.is_empty()) return;
  if (named) {
    world.present(*named, *event.source.find("agent"));
    return world.change_pace(*named, event.pace);
  }
  for (std::size_t agent_id = 0; agent_id < world.agent_count(); ++agent_id) {
    if (world.is_present(agent_id)) world.change_pace(agent_id, event.pace);
  }
}

void give_order(const AgentChoice& agents, Code (Crowd::*order)(Agent), const char* note, SimulatedWorld& world) {
  for (const data::Node& name : agents.names) {
    for (const std::size_t chosen : world.chosen(name, true)) {
      world.note(chosen, note);
      (world.crowd().*order)(world.agent(chosen));
    }
  }
}

}  // namespace

std::vector<std::optional<std::size_t>> subjects_of(const ScenarioEvent& event, const SimulatedWorld& world) {
  const ScenarioAgents& scenario_agents = world.scenario_agents();
  const bool repeats = event.every > 0 || event.trigger;
  if (!event.agents) {
    if (scenario_agents.all().size() > 1) return {std::nullopt};
    // A `when` may be what brings the only agent in.
    if (event.every > 0 && !world.is_present(0)) return {};
    return {0};
  }
  std::vector<std::optional<std::size_t>> subjects;
  for (const data::Node& name : event.agents->names) {
    // One that is not there yet may join in this very event.
    if (const ScenarioAgent& role = *scenario_agents.find(name.text()); !role.stem && !repeats) {
      subjects.emplace_back(role.index);
    } else {
      for (const std::size_t agent_id : world.chosen(name, !repeats)) subjects.emplace_back(agent_id);
    }
  }
  return subjects;
}

void apply_event(const ScenarioEvent& event, std::optional<std::size_t> agent_id, SimulatedWorld& world) {
  // An event that repeats is how a scenario makes something move, which would fill the record.
  world.record_space(event.every == 0);
  const data::Node& source = event.source;
  const std::optional<std::size_t> named = event.agents ? agent_id : std::nullopt;
  if (const data::Node* note = source.find("note")) world.note(named, note->scalar("a few words"));
  if (const data::Node* spawn = source.find("spawn")) {
    for (const data::Entry& list : spawn->entries("")) {
      for (const data::Node& name : data::one_or_list(list.value))
        world.spawn_at(name.text(), name, event.at, {agent_id});
    }
  }
  if (const data::Node* join = source.find("join")) {
    for (const auto& [name, entry] : join->entries(""))
      world.join(*world.scenario_agents().find(name.text()), name.text(), name);
  }
  if (const data::Node* values = source.find("set")) world.write(*values, named);
  world.change_terrain(event.terrain, {agent_id});
  world.execute(event.steps, {agent_id});
  for (const Formula& sending : event.sendings) {
    if (named) world.present(*named, sending.place());
    world.evaluate(sending, {agent_id, {}, named ? Frame::Audience::Agent : Frame::Audience::All});
  }
  if (const data::Node* goal = source.find("force")) world.force(*agent_id, *goal, event.seconds);
  change_paces(event, named, world);
  give_order(event.stopped, &Crowd::stop, "is stopped", world);
  give_order(event.paused, &Crowd::pause, "is paused", world);
  give_order(event.resumed, &Crowd::resume, "goes on", world);
  world.record_space(true);
}

}  // namespace dandori::tools::simulate
