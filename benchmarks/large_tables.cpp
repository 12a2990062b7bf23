// What a removal and a tick cost beside large tables, and what the host's `get` and `set` do.
#include <array>

#include "dandori/crowd.hpp"
#include "measure.hpp"
#include "support/loaded.hpp"

namespace dandori::benchmarks {
namespace {

using test_support::must;

// One agent, and as many actors as there is room for.
struct Populated {
  Populated(std::int64_t count, const std::string& declaration)
      : loaded("type Actor capacity " + std::to_string(count) + "  " + declaration),
        crowd(must(Crowd::create(loaded.world))),
        agent(must(crowd.add(loaded.domain))),
        table(loaded.var("t")) {
    while (std::ssize(actors) < count) actors.push_back(must(loaded.world.spawn("Actor")));
  }
  void set(std::span<const Value> index, Value value) {
    const Code code = loaded.world.set(table, index, value);
    must(code == Code::NotShared ? crowd.set(agent, table, index, value) : code);
  }

  test_support::Loaded loaded;
  Crowd crowd;
  Agent agent;
  Var<Value> table;
  std::vector<Value> actors;
};

// Each actor has cells with three others. The figure includes spawning the next, and setting its cells.
void remove_from_table(benchmark::State& state, const char* declaration) {
  Populated game(state.range(0), declaration);
  std::vector<Value>& actors = game.actors;
  const auto set_cells = [&](std::size_t actor) {
    for (std::size_t other = 1; other <= 3; ++other)
      game.set(std::array{actors[actor], actors[(actor + other) % actors.size()]}, 1.0F);
  };
  for (std::size_t actor = 0; actor < actors.size(); ++actor) set_cells(actor);
  measure(state, 1, [&] {
    must(game.loaded.world.remove(actors.back()));
    actors.back() = must(game.loaded.world.spawn("Actor"));
    set_cells(actors.size() - 1);
  });
  if (game.crowd.get(game.agent, game.table, std::array{actors[actors.size() - 2], actors.back()}) != Value(0.0F))
    state.SkipWithError("the removed actor's cells should be gone");
}
BENCHMARK_CAPTURE(remove_from_table, shared, "shared var t(Actor, Actor): float")->Arg(1000)->Arg(30'000);
BENCHMARK_CAPTURE(remove_from_table, own, "var t(Actor, Actor): float")->Arg(1000)->Arg(30'000);
BENCHMARK_CAPTURE(remove_from_table, dense, "shared var t(Actor, Actor): float")->Arg(50)->Arg(500);

void ten_running_timers(benchmark::State& state, const char* declaration) {
  constexpr float kLong = 1e6F;
  Populated game(state.range(0), declaration);
  for (std::size_t i = 0; i < 10; ++i) game.set({&game.actors[i * game.actors.size() / 10], 1}, kLong);
  measure(state, 1, [&] { benchmark::DoNotOptimize(static_cast<bool>(game.crowd.tick(0.125F))); });
  if (game.crowd.get(game.agent, game.table, {game.actors.data(), 1}) == Value(kLong))
    state.SkipWithError("the timers should run down");
}
BENCHMARK_CAPTURE(ten_running_timers, shared, "shared var t(Actor): timer")->Arg(1000)->Arg(100'000);
BENCHMARK_CAPTURE(ten_running_timers, own, "var t(Actor): timer")->Arg(1000)->Arg(100'000);

void cell_of_two_objects(benchmark::State& state, bool is_set) {
  Populated game(100, "shared var t(Actor, Actor): float");
  World& world = game.loaded.world;
  const Var<float> table = must(game.loaded.domain.var<float>("t"));
  const std::array index = {game.actors[3], game.actors[70]};
  float value = 1;
  must(world.set(table, index, value));
  measure(state, 1, [&] {
    if (is_set) benchmark::DoNotOptimize(world.set(table, index, value = -value));
    if (!is_set) benchmark::DoNotOptimize(world.get(table, index));
  });
  if (world.get(table, index) != value) state.SkipWithError("the cell should have the latest value");
}
BENCHMARK_CAPTURE(cell_of_two_objects, get, false);
BENCHMARK_CAPTURE(cell_of_two_objects, set, true);

}  // namespace
}  // namespace dandori::benchmarks
