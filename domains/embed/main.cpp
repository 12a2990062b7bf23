#include <iostream>

#include "dandori/crowd.hpp"
#include "goblin.htn.hpp"  // written by the build, from goblin.htn

using dandori::ActionCall, dandori::Outcome;

// An action may take many frames.
static Outcome walk(void* /*user*/, ActionCall& call) {
  const auto [metres] = goblin::actions::Walk.unpack(call.arguments);
  if (call.memory++ == 0) std::cout << "walks " << metres << " m\n";
  return call.memory < 30 ? Outcome::Running : Outcome::Success;
}

static Outcome play(void* library, ActionCall& call) {
  const auto [clip] = goblin::actions::Play.unpack(call.arguments);
  std::cout << "plays " << static_cast<dandori::Library*>(library)->name(clip) << '\n';
  return Outcome::Success;
}

int main() {
  // `*` takes a result, or stops with its error. A game would test it first.
  dandori::Library library;
  *library.add(goblin::bytes());
  *library.bind_action(goblin::actions::Walk, {.start = walk, .tick = walk});
  *library.bind_action(goblin::actions::Play, {.start = play, .user = &library});
  const dandori::Domain domain = *library.link({.agent = goblin::agents::Goblin});
  const dandori::Var<bool> enemy_asleep = *domain.var(goblin::vars::enemy_asleep);

  dandori::World world = *dandori::World::create(library);
  dandori::Crowd crowd = *dandori::Crowd::create(world);
  for (const bool asleep : {false, true}) {
    std::cout << (asleep ? "The enemy sleeps.\n" : "The enemy is awake.\n");
    const dandori::Agent agent = *crowd.add(domain);
    crowd.set(agent, enemy_asleep, asleep);
    for (int frame = 0; frame < 60; ++frame) *crowd.tick(1.0F / 60);
  }
}
