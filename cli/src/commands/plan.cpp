#include "commands/commands.hpp"
#include "load/setup.hpp"
#include "output/plan_output.hpp"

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

TaskCall problem_of(const Domain& domain, const PlanCommand& command) {
  if (domain.problem() != nullptr) return {domain.problem()};
  if (has_hddl(command.inputs)) fail("there is nothing to plan: give a problem file after the domain");
  throw BadInput({message_of(Severity::Error, "--task is required"),
                  message_of(Severity::Note, "'dandori plan --help' shows the usage")});
}

}  // namespace

Exit run_plan(const PlanCommand& command, Console& console) {
  if (has_hddl(command.inputs)) check_hddl_options(command);
  if (command.ipc && command.task) fail("--ipc is for HDDL problems, so it cannot go with --task");
  std::optional<Call> written;
  if (command.task) written = parse_call(Node::argument("--task", *command.task));
  Project project(load_files(command.inputs, console), console);
  const Setup setup(project, SetupData::read(command.setup));
  const TaskCall call =
      written ? ValueReader(project.library()).read_task(*written, setup.domain) : problem_of(setup.domain, command);

  const SearchResult result = search(setup.state, call, command.search, console);
  for (const Warning& warning : result.plan.warnings()) project.warn(warning);
  if (command.json) {
    print_plan_json(result, project.library(), console);
  } else if (command.ipc) {
    if (has_plan(result.status)) print_plan_ipc(result.plan, project.library(), console);
  } else {
    print_plan(result, call, project.library(), console);
  }
  console.flush();

  if (const std::string reason = describe_stop(result.stop, command.search); !reason.empty()) {
    console.note(reason + (has_plan(result.status) ? "; this is the best plan so far" : ""));
  }
  if (result.status == Status::NoPlan && !written) {
    if (command.ipc) console.note("the problem has no plan");
    return Exit::No;
  }
  if (result.status == Status::NoPlan) {
    advise_on_no_plan(*call.task, setup.domain, command.setup.agent || command.setup.loadout, project, console);
    return Exit::No;
  }
  return has_plan(result.status) ? Exit::Done : Exit::Limit;
}

}  // namespace dandori::cli
