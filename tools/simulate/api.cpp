#include "tools/simulate/api.hpp"

#include <algorithm>

#include "library/domain_data.hpp"
#include "support/access.hpp"
#include "tools/common/messages.hpp"
#include "tools/data/data_file.hpp"
#include "tools/simulate/addressed_send.hpp"
#include "tools/simulate/run.hpp"

namespace dandori::tools::simulate {
namespace {

std::vector<std::string> idle_agent_notes(const ScenarioAgents& scenario_agents) {
  std::vector<std::string> notes;
  for (const ScenarioAgent& agent : scenario_agents.all()) {
    if (!agent.domain->goals().empty() || !detail::Access::data(*agent.domain)->program.behaviors.handlers.empty())
      continue;
    const std::span<const std::string_view> declared =
        scenario_agents.project().expect(scenario_agents.library().agents());
    notes.push_back(agent.character.agent.empty() && !agent.character.extras && !declared.empty()
                        ? "the top level has no goal, so nothing happens; --agent chooses " + listed(declared, "or")
                        : quoted(agent.name) + " has no goal, so it does nothing");
  }
  return notes;
}

}  // namespace

Expected<Simulation> simulate(const Request& request, Monitor& monitor) {
  return guarded([&] {
    project::Project project(project::load_files(request.sources, monitor), monitor);
    std::vector<data::Node> scenarios;
    std::ranges::transform(request.scenarios, std::back_inserter(scenarios), data::read_data_file);
    RunCapture capture;
    Run run(project, project::SetupData::read(request.setup), std::move(scenarios), request.options, monitor);
    AgentChoice only;
    for (const Snippet& name : request.only)
      only.names.push_back(run.scenario_agents().read_choice(data::Node::of(name)).names[0]);
    const auto is_shown = [&](std::string_view name) {
      return only.names.empty() || run.scenario_agents().is_chosen(only, name);
    };
    if (request.capture_at) {
      capture = {is_shown, *request.capture_at};
      run.capture_into(capture);
    }
    if (request.profile) run.profile_agents(is_shown);
    std::optional<SourcePosition> unheard_send =
        run.world().has_any_self() ? std::nullopt : find_addressed_send(run.scenario_agents());
    RunRecord& record = run.play([&] {
      if (unheard_send && run.world().has_any_self()) unheard_send.reset();
    });
    if (unheard_send) {
      project.warn({.message = "this reaches nobody, since no agent of the run has a `self`; call an agent as its "
                               "object is called, or set `self` in its `state`",
                    .position = *unheard_send});
    }
    capture.wants_agent = nullptr;
    std::vector<bool> shown;
    std::ranges::transform(record.agents, std::back_inserter(shown), is_shown);
    std::string stop = run.describe_stop();
    std::vector<std::string> notes = idle_agent_notes(run.scenario_agents());
    if (std::ranges::count(shown, true) == 0) notes.emplace_back("none of the agents to show ever joined");
    std::optional<Diagnostic> cut = run.describe_cut();
    std::optional<RunProfile> profile = request.profile ? std::optional(run.profile()) : std::nullopt;
    return Simulation{std::move(record),  std::move(shown), std::move(stop),   std::move(notes),
                      std::move(capture), std::move(cut),   std::move(profile)};
  });
}

}  // namespace dandori::tools::simulate
