// Writes the plans and the agents' events for each module, which must be the same on every platform.
// usage: transcript OUTPUT MODULE...
#include <fstream>
#include <iostream>
#include <sstream>

#include "fuzz/game.hpp"
#include "support/odd_float_mode.hpp"

namespace {

// Long enough for the heuristics to have their turns, and to run out of memory.
void search_at_length(std::span<const std::byte> module, std::ostream& out) {
  dandori::Library library;
  if (!library.add(module)) return;
  const auto domain = library.link({});
  auto world = dandori::World::create(library);
  if (!domain || !world || !domain->task("main")) return;
  const auto state = dandori::State::create(*domain, *world);
  dandori::Planner planner({.memory = 1 << 20});
  dandori::Plan plan;
  out << "search " << describe(planner.find(*state, {.task = *domain->task("main"), .work_limit = 300'000}, plan));
  for (const dandori::Step& step : plan.steps()) out << ' ' << step.task->name;
  out << ' ' << plan.score().penalty << ' ' << plan.score().cost << ' ' << planner.progress().work << '\n';
}

}  // namespace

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
    {
      const dandori::test_support::OddFloatMode mode({.rounding = FE_UPWARD, .flushes = true});
      std::string again;
      dandori::fuzz::exercise(std::as_bytes(std::span(module)), &again, kEffort);
      if (again != transcript) {
        std::cerr << path << " runs differently in another floating-point mode\n";
        return 1;
      }
    }
    out << path << '\n' << transcript;
    search_at_length(std::as_bytes(std::span(module)), out);
  }
  return out.flush() ? 0 : 1;
}
