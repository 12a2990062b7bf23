#include "commands/commands.hpp"
#include "tools/project/api.hpp"
#include "tools/report/api.hpp"

namespace dandori::cli {
namespace {

void check_hddl_options(const PlanCommand& command) {
  const SetupOptions& setup = command.setup;
  const std::pair<bool, std::string_view> flags[] = {
      {command.task.has_value(), "--task"},      {setup.agent.has_value(), "--agent"},
      {setup.loadout.has_value(), "--loadout"},  {!setup.states.empty(), "--state"},
      {!setup.assignments.empty(), "--set"},     {!setup.preferences.empty(), "--prefer"},
      {!setup.requirements.empty(), "--require"}};
  for (const auto& [is_given, flag] : flags) {
    if (is_given) fail(fmt::format("{} does not apply to HDDL, where the problem file says what to plan", flag));
  }
}

}  // namespace

Exit run_plan(const PlanCommand& command, Console& console) {
  const bool is_hddl = project::has_hddl(command.inputs);
  if (is_hddl) check_hddl_options(command);
  if (command.ipc && command.task) fail("--ipc is for HDDL problems, so it cannot go with --task");
  const std::optional<Snippet> task = snippet_of("--task", command.task);
  // A mistyped argument is reported before the files are compiled.
  if (task) data::parse_call(data::Node::of(*task));
  const auto character = project::load_character(project::load_modules(command.inputs, console).or_throw(),
                                                 command.setup.request(), console)
                             .or_throw();
  if (!task && !is_hddl && character->setup.domain.problem() == nullptr) {
    throw BadInput({message_of(Severity::Error, "--task is required"),
                    message_of(Severity::Note, "'dandori plan --help' shows the usage")});
  }

  const auto [call, result, advice] = project::plan(*character, task, command.search, console).or_throw();
  const Library& library = character->project.library();
  if (command.json) {
    report::print_plan_json(result, library, console).or_throw();
  } else if (command.ipc) {
    if (has_plan(result.status)) report::print_plan_ipc(result.plan, library, console).or_throw();
  } else {
    report::print_plan(result, call, library, console).or_throw();
  }
  console.flush();

  if (const std::string reason = project::describe_stop(result.stop, command.search); !reason.empty()) {
    console.note(reason + (has_plan(result.status) ? "; this is the best plan so far" : ""));
  }
  if (result.status == Status::NoPlan && command.ipc) console.note("the problem has no plan");
  console.report(advice);
  return exit_for(result.status);
}

}  // namespace dandori::cli
