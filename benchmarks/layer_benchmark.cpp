// What layers and a Grid's questions cost, on 256 by 256 cells.
#include "agent/dice.hpp"
#include "dandori/crowd.hpp"
#include "dandori/layers.hpp"
#include "dandori/vectors.hpp"
#include "measure.hpp"
#include "support/counting_allocator.hpp"
#include "support/loaded.hpp"

namespace dandori::benchmarks {
namespace {

using test_support::must;
using testing_agents::Dice;

constexpr int kSide = 256;
constexpr int kWalls = 600;

// The walls are straight, and of 3 to 14 cells.
Grid field(int walls) {
  Dice dice(1);
  Grid grid = must(Grid::create({.width = kSide, .height = kSide}));
  for (; walls != 0; --walls) {
    Grid::Cell cell = {static_cast<int>(dice.below(kSide)), static_cast<int>(dice.below(kSide))};
    int& along = dice.below(2) == 0 ? cell.column : cell.row;
    for (std::uint32_t left = 3 + dice.below(12); left != 0 && along < kSide; --left, ++along)
      must(grid.set(cell, Terrain::wall()));
  }
  return grid;
}

Vec3 any_place(Dice& dice) {
  return {static_cast<float>(dice.below(kSide * 100)) / 100, 0, static_cast<float>(dice.below(kSide * 100)) / 100};
}

// One whole update, after 200 bodies have moved.
void layer_update(benchmark::State& state, const char* clauses, int walls, bool opens_door = false) {
  constexpr std::size_t kFrames = 16;
  constexpr std::size_t kBodies = 200;
  test_support::CountingAllocator counter;
  Library library = test_support::library_of(
      {test_support::module_of("type Actor placed capacity 200  layer Danger { " + std::string(clauses) + " }")},
      counter.allocator());
  Grid grid = field(walls);
  World world = must(World::create(library));
  const std::size_t before = counter.bytes;
  must(set_layout(world, grid));
  state.counters["bytes"] = static_cast<double>(counter.bytes - before);
  must(set_layer_budget(world, kNoBudget));
  must(write_layer(world, "Danger", std::vector<float>(read_layer(world, "Danger"), 0.5F)));
  Dice dice(2);
  std::vector<Body> bodies;
  bodies.reserve(kFrames * kBodies);
  for (std::size_t i = 0; i < kFrames * kBodies; ++i)
    bodies.push_back({i < kBodies ? must(world.spawn("Actor")) : bodies[i % kBodies].object, any_place(dice)});
  measure(state, kFrames, [&] {
    for (std::size_t frame = 0; frame < kFrames; ++frame) {
      must(world.place(std::span(bodies).subspan(frame * kBodies, kBodies)));
      if (opens_door) must(grid.set({99, 99}, frame % 2 == 0 ? Terrain::wall() : Terrain::floor()));
      must(end_tick(world, {}, 1.0F / 60));
    }
  });
}
BENCHMARK_CAPTURE(layer_update, stamps_in_the_open, "stamp a: Actor radius 8", 0);
BENCHMARK_CAPTURE(layer_update, stamps_among_walls, "stamp a: Actor radius 8", kWalls);
BENCHMARK_CAPTURE(layer_update, trails_in_the_open, "stamp a: Actor radius 8  fade 0.1", 0);
BENCHMARK_CAPTURE(layer_update, fade, "fade 0.001", kWalls);
BENCHMARK_CAPTURE(layer_update, spread, "spread 0.5", kWalls);
BENCHMARK_CAPTURE(layer_update, a_wall_changes, "", kWalls, true);

enum class Asked : std::uint8_t { Walkable, Reachable, ClearLine, PathLength };

// Between walkable places that are so many cells apart.
void grid_question(benchmark::State& state, Asked asked, float apart) {
  constexpr std::size_t kPairs = 100;
  const Grid grid = field(kWalls);
  Grid::Scratch scratch = must(grid.make_scratch());
  Dice dice(3);
  std::vector<std::pair<Vec3, Vec3>> pairs;
  while (pairs.size() < kPairs) {
    const Vec3 from = any_place(dice);
    const Vec3 to = from + rotate({apart, 0, 0}, static_cast<float>(dice.below(360)));
    if (grid.walkable(from) && grid.walkable(to)) pairs.emplace_back(from, to);
  }
  measure(state, kPairs, [&] {
    for (const auto& [from, to] : pairs) {
      switch (asked) {
        case Asked::Walkable: benchmark::DoNotOptimize(grid.walkable(from)); break;
        case Asked::Reachable: benchmark::DoNotOptimize(grid.reachable(scratch, from, to)); break;
        case Asked::ClearLine: benchmark::DoNotOptimize(grid.clear_line(from, to)); break;
        case Asked::PathLength: benchmark::DoNotOptimize(grid.path_length(scratch, from, to)); break;
      }
    }
  });
}
BENCHMARK_CAPTURE(grid_question, walkable, Asked::Walkable, 20);
BENCHMARK_CAPTURE(grid_question, reachable, Asked::Reachable, 20);
BENCHMARK_CAPTURE(grid_question, sight_over_20, Asked::ClearLine, 20);
BENCHMARK_CAPTURE(grid_question, path_over_20, Asked::PathLength, 20);
BENCHMARK_CAPTURE(grid_question, path_over_200, Asked::PathLength, 200);

void grid_regions(benchmark::State& state) {
  Grid grid = field(kWalls);
  Grid::Scratch scratch = must(grid.make_scratch());
  const Vec3 from = grid.nearest_walkable({10.5F, 0, 10.5F});
  const Vec3 to = grid.nearest_walkable({200.5F, 0, 200.5F});
  measure(state, 1, [&] {
    must(grid.set({99, 99}, grid.terrain({99, 99}).walkable ? Terrain::wall() : Terrain::floor()));
    benchmark::DoNotOptimize(grid.reachable(scratch, from, to));
  });
}
BENCHMARK(grid_regions);

}  // namespace
}  // namespace dandori::benchmarks
