#include <cfenv>

#include "program.hpp"

int main(int argc, char** argv) {
  // Linking with a game's -Ofast turns flush-to-zero on, and the data files' numbers are read in this mode.
  std::fesetenv(FE_DFL_ENV);
  dandori::cli::exit_if_memory_is_fatal(static_cast<int>(dandori::cli::Exit::BadInput));
  dandori::cli::use_utf8_console();
  dandori::cli::Console console = dandori::cli::Console::standard();
  return static_cast<int>(dandori::cli::run_program({argv + 1, argv + argc}, console));
}
