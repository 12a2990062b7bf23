#include "commands/commands.hpp"
#include "tools/common/files.hpp"
#include "tools/common/messages.hpp"
#include "tools/report/api.hpp"
#include "tools/simulate/api.hpp"
#include "tools/simulate/event_text.hpp"

namespace dandori::cli {
namespace {

void write_capture(const std::string& path, const simulate::RunCapture& capture, const simulate::RunRecord& record,
                   Console& console) {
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
  if (project::has_hddl(command.inputs)) fail("run takes .htn sources and their modules, not HDDL");
  if (command.html) check_page_name(*command.html);
  if (command.capture && !has_extension(*command.capture, ".htnc")) fail("the name after --capture must end in .htnc");
  const simulate::Request request{.sources = command.inputs,
                                  .setup = command.setup.request(),
                                  .scenarios = command.scenarios,
                                  .options = {command.ticks, command.search, command.scores || command.html},
                                  .only = snippets_of("--only", command.only),
                                  .capture_at = command.capture ? std::optional(command.capture_at) : std::nullopt,
                                  .profile = command.profile};
  auto [record, shown, stop, notes, capture, cut, profile] = simulate::simulate(request, console).or_throw();

  if (command.html) replace_file(*command.html, report::run_page(record, shown, stop).or_throw());
  if (!command.scores) record.scores.clear();
  if (command.json) {
    report::print_run_json(record, shown, command.changes, console).or_throw();
    if (profile) report::print_profile_json(*profile, record.ticks, console).or_throw();
  } else {
    report::print_timeline(record, shown, console).or_throw();
    if (profile) report::print_profile(*profile, console).or_throw();
  }
  console.flush();

  // The timeline ends with it.
  if (const std::string dropped = simulate::describe_dropped(record); command.json && !dropped.empty())
    console.note(dropped);
  for (const std::string& note : notes) console.note(note);
  // A run that was stopped before its first search has no more to say than that.
  if (command.capture && (capture.event || !cut)) write_capture(*command.capture, capture, record, console);
  if (stop.empty()) return Exit::Done;
  console.note(stop);
  if (cut) console.report(*cut);
  return Exit::Limit;
}

}  // namespace dandori::cli
