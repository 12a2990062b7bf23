// A studio's tool, which compiles a source and prints the plan for its task `fight`.
#include <cstdio>

#include "dandori/compiler.hpp"
#include "dandori/planner.hpp"

int main(int count, char** arguments) {
  const dandori::Compilation compiled = dandori::compile({{arguments[count - 1]}});
  if (!compiled) return 1;
  dandori::Library library;
  *library.add(compiled.module);
  const dandori::Domain domain = *library.link();
  dandori::World world = *dandori::World::create(library);
  const dandori::State state = *dandori::State::create(domain, world);
  dandori::Plan plan;
  dandori::Planner().find(state, {.task = *domain.task("fight")}, plan);
  for (const dandori::Step& step : plan.steps()) {
    std::printf("%.*s ", static_cast<int>(step.task->name.size()), step.task->name.data());
  }
}
