#include "commands/commands.hpp"
#include "load/setup.hpp"
#include "output/inspection.hpp"

namespace dandori::cli {

Exit run_inspect(const InspectCommand& command, Console& console) {
  Modules loaded = load_files(command.inputs, console);
  const SetupOptions& options = command.setup;
  if (!command.dot && !options.agent && !options.loadout && options.states.empty()) {
    for (const Input& module : loaded.modules) {
      if (&module != loaded.modules.data()) console.write("\n");
      print_module(module, console);
    }
    return Exit::Done;
  }
  Project project(std::move(loaded), console);
  const Setup setup(project, SetupData::read(options));
  if (command.dot) {
    print_dot(setup.domain, console);
    return Exit::Done;
  }
  std::string title = options.agent ? "Agent " + setup.character.agent : "The top level";
  if (options.loadout) title += " with the loadout " + *options.loadout;
  console.print("{}\n", console.styled(Style::Heading, title));
  print_domain(setup.domain, project.library(), console);
  return Exit::Done;
}

}  // namespace dandori::cli
