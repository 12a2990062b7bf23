#include "run/run.hpp"

#include <algorithm>

#include "commands/commands.hpp"
#include "data/yaml.hpp"
#include "html/page.hpp"
#include "output/run_output.hpp"
#include "support/names.hpp"

namespace dandori::cli {
namespace {

void note_idle_agents(const Cast& cast, Console& console) {
  for (const Role& role : cast.roles()) {
    if (!role.domain->goals().empty()) continue;
    const std::span<const std::string_view> agents = cast.project().expect(cast.library().agents());
    console.note(role.character.agent.empty() && !role.character.extras && !agents.empty()
                     ? "the top level has no goal, so nothing happens; --agent chooses " + listed(agents, "or")
                     : quoted(role.name) + " has no goal, so it does nothing");
  }
}

void write_capture(const std::string& path, const RunCapture& capture, const RunRecord& record, Console& console) {
  if (!capture.event) {
    fail(fmt::format("there is nothing to capture: no agent that is shown searched for a plan in the first {}",
                     counted(capture.last_tick < record.ticks ? capture.last_tick + 1 : record.ticks, "tick")));
  }
  replace_file(path, capture.bytes);
  console.note(fmt::format("{} has the decision of {} at tick {}; give it to 'dandori explain --capture'", path,
                           quoted(record.agents[*capture.event->agent]), capture.event->tick));
}

}  // namespace

Exit run_run(const RunCommand& command, Console& console) {
  if (has_hddl(command.inputs)) fail("run takes .htn sources and their modules, not HDDL");
  if (command.html) check_page_name(*command.html);
  if (command.capture && !has_extension(*command.capture, ".htnc")) fail("the name after --capture must end in .htnc");
  Project project(load_files(command.inputs, console), console);
  std::vector<Node> scenarios;
  std::ranges::transform(command.scenarios, std::back_inserter(scenarios), read_yaml);
  Run run(project, SetupData::read(command.setup), std::move(scenarios),
          {command.ticks, command.search, command.scores || command.html});
  std::vector<bool> shown(run.cast().roles().size(), command.only.empty());
  for (const std::string& name : command.only) shown[run.cast().read_role(Node::argument("--only", name))] = true;
  RunCapture capture{shown, command.capture_at};
  if (command.capture) run.capture_into(capture);

  RunRecord& record = run.play();
  const std::string stop = run.describe_stop();
  if (command.html) replace_file(*command.html, run_page(run_page_data(record, shown, stop)));
  if (!command.scores) record.scores.clear();
  if (command.json) {
    print_run_json(record, shown, command.changes, console);
  } else {
    print_timeline(record, shown, console);
  }
  console.flush();

  note_idle_agents(run.cast(), console);
  if (command.capture) write_capture(*command.capture, capture, record, console);
  if (stop.empty()) return Exit::Done;
  console.note(stop);
  return Exit::Limit;
}

}  // namespace dandori::cli
