// The whole program, from its arguments to its exit code. It is apart from `main` so that tests can run commands in
// their own process.
#pragma once

#include <string>
#include <vector>

#include "commands/commands.hpp"

namespace dandori::cli {

// `arguments` leaves out the program's name.
Exit run_program(std::vector<std::string> arguments, Console& console);

}  // namespace dandori::cli
