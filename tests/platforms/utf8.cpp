// The command line's dealings with the system, without the libraries that the rest of it needs. `check` runs this on
// Windows with the argument 戦う.
#include <filesystem>
#include <iostream>
#include <string_view>

#include "system.hpp"

int main(int argc, char** argv) {
  if (argc != 2 || std::string_view(argv[1]) != "戦う") {
    std::cerr << "utf8: the argument did not arrive as UTF-8\n";
    return 1;
  }
  // The library of MinGW's g++ 12.2 makes a path from a string as if that were Latin-1.
#if !defined(_GLIBCXX_RELEASE) || _GLIBCXX_RELEASE > 12
  std::filesystem::create_directory(u8"戦う");
  dandori::cli::replace_file(std::filesystem::path(argv[1]) / "計画", "text");
  if (!std::filesystem::remove(u8"戦う/計画")) {
    std::cerr << "utf8: the file was written under another name\n";
    return 1;
  }
#endif
}
