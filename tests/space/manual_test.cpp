// The code that docs/ground.md shows, and that of docs/animation.md which needs no World.
#include <array>
#include <vector>

#include "dandori/grid.hpp"
#include "dandori/steering.hpp"
#include "dandori/warp.hpp"
#include "space/places.hpp"

namespace dandori::space_testing {
namespace {

TEST(GroundManual, WalksRoundAWall) {
  Grid grid = *Grid::create({.width = 64, .height = 64, .cell_size = 0.5F});
  for (int row = 0; row < 20; ++row) grid.set({10, row}, Terrain::wall());
  grid.set({12, 21}, Terrain::floor(3));  // mud

  Vec3 position = {1, 0, 1};
  const Vec3 target = {9, 0, 1};
  const float speed = 4;
  const float seconds = 0.1F;

  // When the action starts. No corners means no path.
  Grid::Scratch scratch = *grid.make_scratch();
  std::array<Vec3, 64> room;
  const std::size_t count = grid.path(scratch, position, target, room);
  const auto corners = std::span(room).first(std::min(count, room.size()));
  std::size_t next = 0;

  int ticks = 0;
  for (bool has_arrived = false; !has_arrived; ++ticks) {
    // In each tick.
    position = move_along(position, corners, next, speed * seconds);
    has_arrived = next == corners.size();
  }
  EXPECT_EQ(position, target);
  EXPECT_NEAR(ticks * seconds * speed, grid.path_length(scratch, {1, 0, 1}, target), speed * seconds);
}

TEST(GroundManual, AFlockComesToOneHeadingAndKeepsApart) {
  Dice dice(1);
  std::vector<Body> birds(12);
  for (Body& bird : birds) bird = {.position = dice.vector(3), .velocity = dice.vector(2)};
  const float seconds = 0.05F;
  for (int tick = 0; tick < 400; ++tick) {
    const std::vector<Body> neighbors = birds;
    for (Body& bird : birds) {
      const Vec3 pull = flock(bird, neighbors, {.field_of_view = 270, .separation_radius = 2});
      bird.facing = normalize(bird.velocity + pull * seconds);
      bird.velocity = bird.facing * 5;
      bird.position += bird.velocity * seconds;
    }
  }
  // A bird that gets ahead sees nobody and may stray, so these are about the flock as a whole.
  Vec3 heading;
  int with_company = 0;
  for (const Body& bird : birds) {
    heading += bird.facing / 12;
    float nearest = kHuge;
    for (const Body& other : birds) {
      if (&other != &bird) nearest = std::min(nearest, distance(bird.position, other.position));
    }
    EXPECT_GT(nearest, 0.5F);
    with_company += nearest < 3 ? 1 : 0;
  }
  EXPECT_GT(length(heading), 0.95F);
  EXPECT_GE(with_company, 10);
}

TEST(AnimationManual, ALeapLandsOnALedge) {
  const Vec3 position;
  const Vec3 facing = {1, 0, 0};
  const Vec3 ledge = {3, 0.8F, 4};
  const float seconds = 0.02F;

  // It crouches, flies 4 ahead, and lands.
  const RootKey path[] = {{0.3F, {0, 0, 0}}, {0.6F, {0, 1.5F, 2}}, {0.9F, {0, 0, 4}}};
  const WarpWindow windows[] = {{.start = 0, .end = 0.9F, .target = {ledge, ledge - position}}};
  WarpState state = {.pose = {position, facing}};
  const bool gets_there = distance(preview_warp(path, windows[0], state.pose).end.position, ledge) < 0.01F;

  while (state.time < 1) {
    // In each frame. Then show the clip at state.time, with its root at state.pose.
    state = warp(path, windows, state, seconds);
  }
  EXPECT_TRUE(gets_there);
  EXPECT_TRUE(is_close(state.pose.position, ledge));
  EXPECT_TRUE(is_close(state.pose.facing, {0.6F, 0, 0.8F}));
}

}  // namespace
}  // namespace dandori::space_testing
