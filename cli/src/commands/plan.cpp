#include "commands/commands.hpp"
#include "load/setup.hpp"
#include "output/plan_output.hpp"

namespace dandori::cli {

Exit run_plan(const PlanCommand& command, Console& console) {
  const Call written = parse_call(Node::argument("--task", command.task));
  Project project(load_files(command.inputs, console), console);
  const Setup setup(project, SetupData::read(command.setup));
  const TaskCall call = ValueReader(project.library()).read_task(written, setup.domain);

  const SearchResult result = search(setup.state, call, command.search, console);
  for (const Warning& warning : result.plan.warnings()) project.warn(warning);
  if (command.json) {
    print_plan_json(result, project.library(), console);
  } else {
    print_plan(result, call, project.library(), console);
  }
  console.flush();

  if (const std::string reason = describe_stop(result.stop, command.search); !reason.empty()) {
    console.note(reason + (has_plan(result.status) ? "; this is the best plan so far" : ""));
  }
  if (result.status == Status::NoPlan) {
    advise_on_no_plan(*call.task, setup.domain, command.setup.agent || command.setup.loadout, project, console);
    return Exit::No;
  }
  return has_plan(result.status) ? Exit::Done : Exit::Limit;
}

}  // namespace dandori::cli
