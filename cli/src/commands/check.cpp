#include "commands/commands.hpp"
#include "tools/project/api.hpp"

namespace dandori::cli {

Exit run_check(const CheckCommand& command, Console& console) {
  project::check(command.inputs, command.setup.request(), console).or_throw();
  return Exit::Done;
}

}  // namespace dandori::cli
