#include "commands/commands.hpp"
#include "tools/project/api.hpp"
#include "tools/report/api.hpp"

namespace dandori::cli {

Exit run_inspect(const InspectCommand& command, Console& console) {
  const project::Modules loaded = project::load_modules(command.inputs, console).or_throw();
  const SetupOptions& options = command.setup;
  if (!command.dot && !options.agent && !options.loadout && options.states.empty()) {
    for (const Input& module : loaded.modules) {
      if (&module != loaded.modules.data()) console.write("\n");
      report::print_module(module, console).or_throw();
    }
    return Exit::Done;
  }
  const auto character = project::load_character(loaded, options.request(), console).or_throw();
  const project::Setup& setup = character->setup;
  if (command.dot) {
    report::print_dot(setup.domain, console).or_throw();
    return Exit::Done;
  }
  std::string title = options.agent ? "Agent " + setup.character.agent : "The top level";
  if (options.loadout) title += " with the loadout " + *options.loadout;
  console.print("{}\n", console.styled(Style::Heading, title));
  report::print_domain(setup.domain, character->project.library(), console).or_throw();
  return Exit::Done;
}

}  // namespace dandori::cli
