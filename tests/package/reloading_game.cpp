// A game that reloads its module whenever the file changes. It has one agent, and prints each new blow of it.
#include <chrono>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <sstream>
#include <thread>
#include <utility>

#include "dandori/crowd.hpp"
#include "dandori/save.hpp"

namespace {

std::string read_module(const char* path) {
  std::ostringstream bytes;
  bytes << std::ifstream(path, std::ios::binary).rdbuf();
  return bytes.str();
}

dandori::Outcome strike(void* last_reach, dandori::ActionCall& call) {
  const float reach = call.arguments[0].as_float();
  if (std::exchange(*static_cast<float*>(last_reach), reach) != reach)
    std::cout << "reach " << reach << ", " << call.arguments[1].as_float() << " seconds\n" << std::flush;
  return dandori::Outcome::Success;
}

}  // namespace

int main(int count, char** arguments) {
  if (count != 2) return 2;
  const char* path = arguments[1];
  auto loaded_at = std::filesystem::last_write_time(path);
  float last_reach = -1;
  dandori::Library library;
  std::string bytes = read_module(path);
  *library.add(std::as_bytes(std::span(bytes)));
  *library.bind_action("Strike", {.start = strike, .user = &last_reach});
  dandori::World world = *dandori::World::create(library);
  dandori::Crowd crowd = *dandori::Crowd::create(world);
  *crowd.add(*library.link({.agent = "Imp"}));

  // Not for ever, in case its test is killed.
  for (int frame = 0; frame < 10000; ++frame) {
    if (const auto saved_at = std::filesystem::last_write_time(path); saved_at != loaded_at) {
      loaded_at = saved_at;
      bytes = read_module(path);
      const dandori::ModuleFile modules[] = {{std::as_bytes(std::span(bytes))}};
      dandori::Crowd* crowds[] = {&crowd};
      if (const auto done = dandori::reload(library, modules, world, crowds); !done)
        std::cerr << done.error().message();
    }
    *crowd.tick(0.02F);
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
  }
}
