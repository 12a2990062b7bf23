// The grid ground: its rules by example, and its searches and lines against plain versions on random maps.
#include "dandori/grid.hpp"

#include <map>
#include <set>
#include <string>
#include <thread>
#include <vector>

#include "dandori/steering.hpp"
#include "space/grid_search.hpp"
#include "space/places.hpp"
#include "support/counting_allocator.hpp"
#include "support/odd_float_mode.hpp"

namespace dandori::space_testing {
namespace {

// # is a wall, ~ water, * a bush, and a digit a cost.
Grid drawn(const std::vector<std::string>& rows, GridOptions options = {}) {
  options.width = static_cast<int>(rows[0].size());
  options.height = static_cast<int>(rows.size());
  Grid grid = *Grid::create(options);
  for (int row = 0; row < options.height; ++row) {
    for (int column = 0; column < options.width; ++column) {
      const char mark = rows[row][column];
      const Terrain terrain = mark == '#'   ? Terrain::wall()
                              : mark == '~' ? Terrain::water()
                              : mark == '*' ? Terrain::bush()
                                            : Terrain::floor(mark == '.' ? 1 : static_cast<float>(mark - '0'));
      EXPECT_EQ(grid.set({column, row}, terrain), Code::Ok);
    }
  }
  return grid;
}

Grid random_grid(Dice& dice) {
  const std::string marks = dice.below(2) == 0 ? "###~*" : "##~*22359";
  const int percent = dice.below(60);
  std::vector<std::string> rows(1 + dice.below(16));
  const int width = 1 + dice.below(16);
  for (std::string& row : rows) {
    for (int i = 0; i < width; ++i)
      row += dice.below(100) < percent ? marks[dice.below(static_cast<int>(marks.size()))] : '.';
  }
  return drawn(rows);
}

// In quarters of a cell, so that many lie on borders and corners.
Vec3 random_place(Dice& dice, const Grid& grid, int margin = 0) {
  const auto along = [&](int cells) { return static_cast<float>(dice.below(4 * (cells + 2 * margin))) / 4 - margin; };
  return {along(grid.width()), 0, along(grid.height())};
}

std::vector<Vec3> corners_of(const Grid& grid, Grid::Scratch& scratch, Vec3 from, Vec3 to) {
  std::vector<Vec3> corners(grid.path(scratch, from, to, {}));
  EXPECT_EQ(grid.path(scratch, from, to, corners), corners.size());
  return corners;
}

std::map<std::pair<int, int>, double> dijkstra(const Grid& grid, Grid::Cell start) {
  std::map<std::pair<int, int>, double> costs;
  std::set<std::tuple<double, int, int>> open = {{0, start.column, start.row}};
  while (!open.empty()) {
    const auto [cost, x, y] = open.extract(open.begin()).value();
    if (!costs.emplace(std::pair(x, y), cost).second) continue;
    for (int dx = -1; dx <= 1; ++dx) {
      for (int dy = -1; dy <= 1; ++dy) {
        const Terrain next = grid.terrain({x + dx, y + dy});
        if (next.walkable && grid.terrain({x + dx, y}).walkable && grid.terrain({x, y + dy}).walkable)
          open.emplace(cost + std::hypot(dx, dy) * (grid.terrain({x, y}).cost + next.cost) / 2, x + dx, y + dy);
      }
    }
  }
  return costs;
}

// Tests the cell at each crossing of a border and between each two. For places in quarters, all of it is exact.
bool plainly_in_sight(const Grid& grid, Vec3 from, Vec3 to) {
  const int x = static_cast<int>(from.x * 4);
  const int z = static_cast<int>(from.z * 4);
  const int dx = static_cast<int>(to.x * 4) - x;
  const int dz = static_cast<int>(to.z * 4) - z;
  const int parts = 2 * std::max(std::abs(dx), 1) * std::max(std::abs(dz), 1);
  const auto cell_at = [&](int part) {
    return Grid::Cell{(x * parts + dx * part) / (4 * parts), (z * parts + dz * part) / (4 * parts)};
  };
  const auto blocks = [&](int column, int row) { return grid.terrain({column, row}).blocks_sight; };
  Grid::Cell last = cell_at(0);
  if (last == cell_at(parts)) return true;
  if (blocks(last.column, last.row)) return false;
  for (int part = 1; part <= parts + 1; part += 2) {
    const Grid::Cell cell = cell_at(std::min(part, parts));
    if (blocks(cell.column, cell.row) || (blocks(cell.column, last.row) && blocks(last.column, cell.row))) return false;
    last = cell;
  }
  return true;
}

TEST(Grid, SearchAgreesWithDijkstra) {
  Dice dice(1);
  int ways = 0;
  for (int round = 0; round < 300; ++round) {
    const Grid grid = random_grid(dice);
    const Grid::Cell start = {dice.below(grid.width()), dice.below(grid.height())};
    if (!grid.terrain(start).walkable) continue;
    const auto costs = dijkstra(grid, start);
    const auto& data = *static_cast<const detail::GridData*>(grid.ground().user);
    const std::unique_ptr<detail::GridSearch, void (*)(detail::GridSearch*)> search(detail::GridSearch::make(data),
                                                                                    detail::GridSearch::drop);
    Grid::Scratch scratch = *grid.make_scratch();
    for (int i = 0; i < 20; ++i) {
      const Grid::Cell end = {dice.below(grid.width()), dice.below(grid.height())};
      const auto best = costs.find({end.column, end.row});
      const float found = grid.path_length(scratch, grid.center(start), grid.center(end));
      ASSERT_EQ(grid.reachable(scratch, grid.center(start), grid.center(end)), best != costs.end()) << round;
      ASSERT_EQ(found >= 0, best != costs.end()) << round;
      if (best == costs.end()) continue;
      EXPECT_LE(found, best->second * 1.001) << round;
      const int from = data.index_of(start.column + 1, start.row + 1);
      const int to = data.index_of(end.column + 1, end.row + 1);
      ASSERT_TRUE(search->connects(data, from, to));
      search->find(data, from, to);
      ASSERT_NEAR(static_cast<double>(search->cost_left(from)) / detail::GridSearch::kStraightStep, best->second, 1e-3);
      ++ways;
    }
  }
  EXPECT_GT(ways, 3000);
}

TEST(Grid, WalkingAPathKeepsToTheFloorAndCostsItsLength) {
  Dice dice(2);
  int turns = 0;
  for (int round = 0; round < 600; ++round) {
    const Grid grid = random_grid(dice);
    Grid::Scratch scratch = *grid.make_scratch();
    const Vec3 from = random_place(dice, grid);
    const Vec3 to = random_place(dice, grid);
    const std::vector<Vec3> corners = corners_of(grid, scratch, from, to);
    ASSERT_EQ(!corners.empty(), grid.reachable(scratch, from, to));
    if (corners.empty() || !grid.walkable(from)) continue;
    EXPECT_EQ(corners.back(), to);
    turns += static_cast<int>(corners.size()) - 1;
    double cost = 0;
    Vec3 at = from;
    for (const Vec3 corner : corners) {
      constexpr int kSamples = 499;
      for (int i = 0; i < kSamples; ++i) {
        const Vec3 sample = lerp(at, corner, (static_cast<float>(i) + 0.37F) / kSamples);
        ASSERT_TRUE(grid.walkable(sample)) << round;
        cost += grid.terrain(*grid.cell_at(sample)).cost * distance(at, corner) / kSamples;
      }
      at = corner;
    }
    const float found = grid.path_length(scratch, from, to);
    EXPECT_NEAR(found, cost, cost / 50 + 1e-4) << round;
    EXPECT_GE(found, distance(from, to));
  }
  EXPECT_GT(turns, 200);
}

TEST(Grid, ABodyThatFindsItsPathAnewAtEachStepArrives) {
  Dice dice(3);
  int arrivals = 0;
  for (int round = 0; round < 300; ++round) {
    const Grid grid = random_grid(dice);
    Grid::Scratch scratch = *grid.make_scratch();
    Vec3 at = random_place(dice, grid);
    const Vec3 to = random_place(dice, grid);
    if (!grid.reachable(scratch, at, to)) continue;
    const float stride = dice.between(0.05F, 0.7F);
    for (float left = 2 * grid.path_length(scratch, at, to) + 2; at != to; left -= stride) {
      ASSERT_GT(left, 0) << round;
      const std::vector<Vec3> corners = corners_of(grid, scratch, at, to);
      ASSERT_FALSE(corners.empty()) << round;
      std::size_t next = 0;
      at = move_along(at, corners, next, stride);
    }
    ++arrivals;
  }
  EXPECT_GT(arrivals, 100);
}

TEST(Grid, SightAgreesWithAPlainVersionBothWays) {
  Dice dice(4);
  int clear = 0;
  for (int round = 0; round < 200; ++round) {
    const Grid grid = random_grid(dice);
    for (int i = 0; i < 50; ++i) {
      const Vec3 a = random_place(dice, grid);
      const Vec3 b = random_place(dice, grid);
      ASSERT_EQ(grid.clear_line(a, b), plainly_in_sight(grid, a, b)) << round << ", " << i;
      ASSERT_EQ(grid.clear_line(a, b), grid.clear_line(b, a));
      clear += grid.clear_line(a, b) ? 1 : 0;
      const Vec3 outer = random_place(dice, grid, 9);
      const Vec3 other = i % 2 == 0 ? random_place(dice, grid, 9) : dice.awkward_vector();
      ASSERT_EQ(grid.clear_line(outer, other), grid.clear_line(other, outer));
    }
  }
  EXPECT_GT(clear, 2000);
  EXPECT_LT(clear, 8000);
}

TEST(Grid, NearestWalkableAgreesWithLookingAtEveryCell) {
  Dice dice(5);
  for (int round = 0; round < 1000; ++round) {
    const Grid grid = random_grid(dice);
    const Vec3 place = random_place(dice, grid, round % 3 * 4);
    Vec3 best = place;
    float least = grid.walkable(place) ? 0 : kHuge;
    for (int row = 0; row < grid.height(); ++row) {
      for (int column = 0; column < grid.width(); ++column) {
        const Vec3 center = grid.center({column, row});
        if (!grid.walkable(center) || distance(center, place) >= least) continue;
        least = distance(center, place);
        best = center;
      }
    }
    ASSERT_EQ(grid.nearest_walkable(place), best) << round;
  }
}

TEST(Grid, InTheOpenAPathIsTheDistance) {
  Dice dice(6);
  const Grid grid = *Grid::create({.width = 200, .height = 200, .cell_size = 0.3F, .origin = {-30, 0, -30}});
  Grid::Scratch scratch = *grid.make_scratch();
  for (int i = 0; i < 200; ++i) {
    const Vec3 a = dice.vector(29);
    const Vec3 b = dice.vector(29);
    ASSERT_EQ(grid.path_length(scratch, a, b), distance({a.x, 0, a.z}, {b.x, 0, b.z}));
    ASSERT_EQ(corners_of(grid, scratch, a, b), std::vector{b});
  }
}

TEST(Grid, AWallHidesWhatIsBehindIt) {
  const Grid grid = drawn({".........", "....#....", "....#....", "....#....", "........."});
  const Vec3 foe = {0.5F, 0, 2.5F};
  const Vec3 me = {2.5F, 0, 2.5F};
  const Vec3 cover = {5.5F, 0, 2.5F};
  EXPECT_FALSE(grid.clear_line(cover, foe));
  for (int cell = 0; cell < 45; ++cell) {
    const Vec3 place = grid.center({cell % 9, cell / 9});
    if (!grid.walkable(place) || grid.clear_line(place, foe) || place == cover) continue;
    EXPECT_GT(distance(place, me), distance(cover, me));
  }
  Grid::Scratch scratch = *grid.make_scratch();
  EXPECT_EQ(corners_of(grid, scratch, me, cover).size(), 3U);
  EXPECT_FALSE(grid.clear_line({-1e9F, 0, 2.5F}, {1e9F, 0, 2.5F}));
  EXPECT_FALSE(grid.clear_line({kHuge, 0, 2.5F}, me));
  EXPECT_TRUE(grid.clear_line({-kHuge, 0, 2.5F}, me));
  EXPECT_TRUE(grid.clear_line({-5, 0, -1}, {50, 0, -1}));
}

TEST(Grid, WaterStopsFeetAndBushesStopEyes) {
  const Grid grid = drawn({".~.*."});
  Grid::Scratch scratch = *grid.make_scratch();
  const auto at = [&](int column) { return grid.center({column, 0}); };
  EXPECT_TRUE(grid.clear_line(at(0), at(2)));
  EXPECT_FALSE(grid.reachable(scratch, at(0), at(2)));
  EXPECT_FALSE(grid.clear_line(at(2), at(4)));
  EXPECT_FALSE(grid.clear_line(at(2), at(3)));
  EXPECT_TRUE(grid.clear_line(at(3), at(3) + Vec3{0.2F, 0, 0}));
  EXPECT_EQ(grid.path_length(scratch, at(2), at(4)), 2);
  EXPECT_TRUE(grid.reachable(scratch, {1.01F, 0, 0.5F}, at(0)));
  EXPECT_FALSE(grid.reachable(scratch, at(1), at(0)));
}

TEST(Grid, NothingSlipsBetweenTwoCorners) {
  const Grid grid = drawn({".#", "#."});
  Grid::Scratch scratch = *grid.make_scratch();
  EXPECT_FALSE(grid.clear_line(grid.center({0, 0}), grid.center({1, 1})));
  EXPECT_EQ(grid.path_length(scratch, grid.center({0, 0}), grid.center({1, 1})), -1);
}

TEST(Grid, PathsGoRoundCostlyTerrainIfThatIsCheaper) {
  const Grid swamp = drawn({".....", ".999.", "#####", ".222."}, {.cell_size = 2, .origin = {10, 20, 7}, .up = Up::Z});
  Grid::Scratch scratch = *swamp.make_scratch();
  EXPECT_EQ(swamp.center({1, 3}), (Vec3{13, 27, 7}));
  EXPECT_FLOAT_EQ(swamp.path_length(scratch, swamp.center({0, 3}), swamp.center({4, 3})), 14);
  EXPECT_EQ(corners_of(swamp, scratch, swamp.center({0, 1}), swamp.center({4, 1})),
            (std::vector{swamp.center({1, 0}), swamp.center({3, 0}), swamp.center({4, 1})}));
}

TEST(Grid, ItsGroundFollowsChangesAndMoves) {
  Grid first = drawn({"...", "###", "..."});
  const Ground ground = first.ground();
  Grid grid = std::move(first);
  void* scratch = ground.make_scratch(ground.user);
  const auto connected = [&] { return ground.reachable(ground.user, scratch, {0.5F, 0, 0.5F}, {0.5F, 0, 2.5F}); };
  EXPECT_FALSE(connected());
  const std::uint64_t revision = grid.revision();
  grid.set({2, 1}, Terrain::wall());
  EXPECT_EQ(grid.revision(), revision);
  grid.set({2, 1}, Terrain::floor());
  EXPECT_GT(grid.revision(), revision);
  EXPECT_TRUE(connected());
  grid.set({2, 1}, Terrain::water());
  EXPECT_FALSE(connected());
  grid = drawn({"."});
  ground.free_scratch(scratch);
}

TEST(Grid, AScratchServesAnotherGrid) {
  Grid::Scratch scratch = *drawn({".#."}).make_scratch();
  const Grid grid = drawn({".#..", "...."});
  EXPECT_FLOAT_EQ(grid.path_length(scratch, grid.center({0, 0}), grid.center({2, 0})), 4);
}

TEST(Grid, RefusesBadInput) {
  const auto refusal = [](const GridOptions& options) {
    const auto grid = Grid::create(options);
    return grid ? Code::Ok : grid.error().code();
  };
  EXPECT_EQ(refusal({.width = 0, .height = 3}), Code::WrongType);
  EXPECT_EQ(refusal({.width = 1 << 30, .height = 1 << 30}), Code::TooLarge);
  EXPECT_EQ(refusal({.width = 4097, .height = 4096}), Code::TooLarge);
  EXPECT_EQ(refusal({.width = 1, .height = 1, .cell_size = 0}), Code::WrongType);
  EXPECT_EQ(refusal({.width = 1, .height = 1, .cell_size = kNoNumber}), Code::WrongType);
  EXPECT_EQ(refusal({.width = 2, .height = 1, .cell_size = kHuge}), Code::TooLarge);
  EXPECT_EQ(refusal({.width = 1, .height = 1, .origin = {0, kInfinite, 0}}), Code::WrongType);
  EXPECT_EQ(refusal({.width = 1, .height = 1, .origin = {0, 0, 1e7F}}), Code::TooLarge);

  Grid grid = drawn({".."});
  EXPECT_EQ(grid.set({2, 0}, {}), Code::NotFound);
  for (const float cost : {0.5F, 2e6F, kNoNumber}) EXPECT_EQ(grid.set({0, 0}, Terrain::floor(cost)), Code::WrongType);
  Grid::Scratch scratch = *grid.make_scratch();
  for (const float bad : {kNoNumber, kInfinite, -kHuge}) {
    EXPECT_FALSE(grid.walkable({bad, 0, 0}));
    EXPECT_EQ(grid.path_length(scratch, {bad, 0, 0}, {}), -1);
    EXPECT_EQ(grid.clear_line({}, {bad, 0, 0}), std::isfinite(bad));
    EXPECT_EQ(grid.walkable(grid.nearest_walkable({bad, 0, 0})), std::isfinite(bad));
  }
}

TEST(Grid, TakesAllItsMemoryAtTheStartFromTheHost) {
  for (std::size_t failing = 1;; ++failing) {
    test_support::CountingAllocator memory = {.failing_call = failing};
    bool succeeded = false;
    if (auto grid = Grid::create({.width = 30, .height = 30, .allocator = memory.allocator()})) {
      if (auto scratch = grid->make_scratch()) {
        const std::size_t calls = memory.calls;
        for (int row = 0; row < 29; ++row) grid->set({15, row}, Terrain::wall());
        EXPECT_GT(grid->path_length(*scratch, {1, 0, 1}, {29, 0, 1}), 60);
        EXPECT_EQ(memory.calls, calls);
        succeeded = true;
      }
    }
    EXPECT_EQ(memory.bytes, 0U);
    ASSERT_EQ(succeeded, memory.calls < failing);
    if (succeeded) break;
  }
}

TEST(Grid, GivesTheSameOnAnotherThreadInAnotherFloatMode) {
  const Grid grid = drawn({".3..#...", ".#2.#.#.", ".#..*.#."}, {.cell_size = 0.7F});
  Dice dice(7);
  std::vector<Vec3> places(200);
  for (Vec3& place : places) place = random_place(dice, grid, 1) * 0.7F;
  const auto answers = [&] {
    Grid::Scratch scratch = *grid.make_scratch();
    std::vector<Vec3> all;
    for (std::size_t i = 1; i < places.size(); ++i) {
      all.push_back(grid.nearest_walkable(places[i]));
      all.push_back({grid.path_length(scratch, places[i - 1], places[i]),
                     grid.clear_line(places[i - 1], places[i]) ? 1.0F : 0.0F, 0});
    }
    return all;
  };
  std::vector<Vec3> odd;
  std::thread other([&] {
    const test_support::OddFloatMode mode({.rounding = FE_UPWARD, .flushes = true, .traps = true});
    odd = answers();
  });
  const std::vector<Vec3> usual = answers();
  other.join();
  EXPECT_EQ(odd, usual);
}

}  // namespace
}  // namespace dandori::space_testing
