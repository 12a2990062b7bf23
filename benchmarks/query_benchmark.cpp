// What a query costs: its rays and paths, and its cheap tests.
#include <algorithm>

#include "agent/dice.hpp"
#include "dandori/crowd.hpp"
#include "dandori/grid.hpp"
#include "dandori/vectors.hpp"
#include "measure.hpp"
#include "support/counting_allocator.hpp"
#include "support/loaded.hpp"

namespace dandori::benchmarks {
namespace {

using test_support::must;

constexpr int kMapSide = 48;
constexpr int kReach = 9;
constexpr Vec3 kMiddle = {24.5F, 0, 24.5F};
// Of `grid(p, 9.9, 1)`.
constexpr int kPoints = 305;

// One agent, who asks `spot` in each tick.
struct Seeker {
  explicit Seeker(const std::string& clauses)
      : library(test_support::library_of(
            {test_support::module_of("type Actor placed  object me, foe: Actor  var found: int\n"
                                     "query spot(t: Actor): vec3 { from p in grid(position(me), 9.9, 1) " +
                                     clauses +
                                     " }\n"
                                     "agent A { goal g { score 1  run repeat { select { find(p in spot(foe)) { set { "
                                     "found += 1 } } check(true) } } } }")},
            counter.allocator())),
        world(must(World::create(library))),
        crowd(must(Crowd::create(world, {.search_memory = 1 << 16}))),
        agent(must(crowd.add(must(library.link({.agent = "A"}))))),
        bodies{{must(library.object("me")), kMiddle}, {must(library.object("foe"))}} {}

  TickStats ask(Vec3 foe) {
    bodies[1].position = foe;
    must(world.place(bodies));
    return must(crowd.tick(1.0F / 60));
  }
  int found() const { return *crowd.get(agent, must(must(crowd.domain(agent)).var<int>("found"))); }

  test_support::CountingAllocator counter;
  Library library;
  World world;
  Crowd crowd;
  Agent agent;
  Body bodies[2];
};

// For one point, with its listing and its share of the tick.
void cheap_tests_of_a_query(benchmark::State& state) {
  Seeker seeker(
      "where distance(p, position(t)) > 3  score ramp(distance(p, position(me)), 10, 0)  score ramp(distance(p, "
      "position(t) + facing(t)), 0, 20) weight 2");
  const auto ask = [&] { seeker.ask({20, 0, 22}); };
  ask();
  const auto warm = seeker.counter.calls;
  measure(state, kPoints, ask);
  if (seeker.found() != state.iterations() + 2 || seeker.counter.calls != warm)
    state.SkipWithError("each tick should find a point, and allocate nothing");
}
BENCHMARK(cheap_tests_of_a_query);

// Forty walls of up to six cells, and a foe who is 8 to 15 cells away and sees the middle.
struct CoverMap {
  explicit CoverMap(std::uint64_t seed) : grid(must(Grid::create({.width = kMapSide, .height = kMapSide}))) {
    testing_agents::Dice dice(seed);
    const auto roll = [&](int count) { return static_cast<int>(dice.below(static_cast<std::size_t>(count))); };
    for (int wall = 0; wall < 40; ++wall) {
      Grid::Cell cell = {roll(kMapSide - 6), roll(kMapSide - 6)};
      int& along = roll(2) == 0 ? cell.column : cell.row;
      for (int left = 1 + roll(6); left > 0; --left, ++along) must(grid.set(cell, Terrain::wall()));
    }
    must(grid.set(*grid.cell_at(kMiddle), Terrain::floor()));
    for (float away = 0; away < 8 || away > 15 || !grid.walkable(foe) || !grid.clear_line(foe, kMiddle);
         away = distance(foe, kMiddle))
      foe = grid.center({roll(kMapSide), roll(kMapSide)});
  }

  // The rays and paths of testing each point in the best order, up to its first condition that fails.
  int plain_tests() const {
    int count = 0;
    for (int j = -kReach; j <= kReach; ++j) {
      for (int i = -kReach; i <= kReach; ++i) {
        const Vec3 point = kMiddle + Vec3{static_cast<float>(i), 0, static_cast<float>(j)};
        if (distance(point, kMiddle) <= 9.9F && grid.walkable(point)) count += grid.clear_line(point, foe) ? 1 : 2;
      }
    }
    return count;
  }

  Grid grid;
  Vec3 foe;
};

// For one query, on 100 maps in turn.
void cover_among_300_points(benchmark::State& state) {
  Seeker seeker(
      "where reachable(position(me), p) and not clear_line(p, position(t)) and walkable(p)  "
      "score ramp(distance(p, position(me)), 10, 0) weight 2  score ramp(distance(p, position(t)), 0, 20)");
  std::vector<CoverMap> maps;
  maps.reserve(100);
  for (std::uint64_t seed = 0; seed < 100; ++seed) maps.emplace_back(seed);
  const auto ask = [&](const CoverMap& map) {
    must(seeker.world.set_ground(map.grid.ground()));
    return seeker.ask(map.foe);
  };
  std::vector<double> rays;
  std::vector<double> paths;
  std::vector<double> shares;
  for (const CoverMap& map : maps) {
    const TickStats stats = ask(map);
    rays.push_back(stats.rays);
    paths.push_back(stats.paths);
    shares.push_back((rays.back() + paths.back()) / map.plain_tests());
  }
  measure(state, std::ssize(maps), [&] { std::ranges::for_each(maps, ask); });
  const auto median = [](std::vector<double>& all) {
    std::ranges::sort(all);
    return (all[49] + all[50]) / 2;
  };
  std::ostringstream label;
  label.precision(2);
  label << "medians: " << median(rays) << " rays and " << median(paths) << " paths, " << 100 * median(shares)
        << "% of testing all";
  state.SetLabel(label.str());
}
BENCHMARK(cover_among_300_points);

}  // namespace
}  // namespace dandori::benchmarks
