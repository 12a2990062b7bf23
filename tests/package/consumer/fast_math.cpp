// A game that is compiled and linked with -ffast-math. It prints whether NaN is refused, and the length of a plan
// that halves 1 until nothing is left.
#include <bit>
#include <cmath>
#include <cstdio>

#include "dandori/planner.hpp"
#include "fading.htn.hpp"

int main() {
  dandori::Library library;
  *library.add(fading::bytes());
  const dandori::Domain domain = *library.link();
  dandori::World world = *dandori::World::create(library);
  dandori::State state = *dandori::State::create(domain, world);

  const volatile std::uint32_t bits = 0x7FC0'0000;
  const auto not_a_number = std::bit_cast<float>(std::uint32_t{bits});
  // This leaves the game's own copy of std::isfinite for the linker to find.
  static_cast<void>(std::isfinite(not_a_number));
  const bool is_refused = state.set(*domain.var(fading::vars::fear), not_a_number) == dandori::Code::WrongType;

  dandori::Plan plan;
  dandori::Planner().find(state, {.task = *domain.task(fading::tasks::calm)}, plan);
  std::printf("%s %zu\n", is_refused ? "refused" : "accepted", plan.steps().size());
}
