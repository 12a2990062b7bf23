#include "commands/commands.hpp"
#include "load/setup.hpp"

namespace dandori::cli {

Exit run_check(const CheckCommand& command, Console& console) {
  Project project(load_files(command.inputs, console), console);
  const Setup setup(project, SetupData::read(command.setup));
  if (!command.setup.agent && !command.setup.loadout) project.link_all();
  return Exit::Done;
}

}  // namespace dandori::cli
