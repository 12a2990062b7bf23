// What the commands need from the operating system: terminals, Ctrl-C, and replacing a file safely. These affect the
// whole process, so they belong to the program and not to a library.
#pragma once

#include <cstdio>
#include <filesystem>
#include <string_view>

namespace dandori::cli {

// Until the program ends, a Windows console takes what is printed as UTF-8. For arguments and paths, dandori.manifest
// does the same.
void use_utf8_console();

// Whether it leads to a terminal that understands escape sequences.
bool is_terminal(std::FILE* stream);

// From here on, standard input and output carry bytes as they are, and std::cin can tell whether more are waiting.
void use_binary_streams();

// Some libraries allocate in their destructors, where std::bad_alloc cannot be caught. From here on, that ends the
// program with an error and this code, and not with an abort.
void exit_if_memory_is_fatal(int exit_code);

// While one exists, Ctrl-C sets a flag instead of ending the program, unless the program was told to ignore it.
class InterruptGuard {
 public:
  InterruptGuard();
  InterruptGuard(const InterruptGuard&) = delete;
  InterruptGuard& operator=(const InterruptGuard&) = delete;
  ~InterruptGuard();

  bool interrupted() const;

 private:
  void (*previous_)(int);
};

// Writes all of it, or throws BadInput and leaves the earlier file as it was.
void replace_file(const std::filesystem::path& path, std::string_view contents);

}  // namespace dandori::cli
