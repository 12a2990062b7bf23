// Writes the plans and the agents' events for each module, which must be the same on every platform.
// usage: transcript OUTPUT MODULE...
#include <fstream>
#include <iostream>
#include <sstream>

#include "fuzz/game.hpp"

int main(int count, char** arguments) {
  constexpr std::size_t kEffort = 20;
  if (count < 3) return 2;
  std::ofstream out(arguments[1], std::ios::binary);
  for (const char* path : std::span(arguments + 2, arguments + count)) {
    std::ostringstream read;
    read << std::ifstream(path, std::ios::binary).rdbuf();
    const std::string module = read.str();
    std::string transcript;
    if (dandori::fuzz::exercise(std::as_bytes(std::span(module)), &transcript, kEffort) != dandori::fuzz::Depth::Used) {
      std::cerr << path << " could not be linked and run\n";
      return 1;
    }
    out << path << '\n' << transcript;
  }
  return out.flush() ? 0 : 1;
}
