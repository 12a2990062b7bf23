// The ground for Detour, on meshes that Recast bakes.
#include "dandori/detour.hpp"

#include <DetourNavMeshQuery.h>

#include "space/baked_mesh.hpp"
#include "space/places.hpp"
#include "support/counting_allocator.hpp"

namespace dandori::space_testing {
namespace {

constexpr unsigned char kMud = 2;

// A yard of 20 by 20, with a wall at x = 10 from z = 0 to 15. An island lies beyond z = 24. East of the yard, a ramp
// leads up to a roof at height 4, which reaches back over the yard's corner. A lane to the west has mud from side to
// side.
const dtNavMesh* yard_mesh() {
  static const auto mesh = bake_mesh({{{0, 0, 0}, {20, 0, 20}},
                                      {{9, 1.5F, 0}, {11, 1.5F, 15}, 0},
                                      {{0, 0, 24}, {6, 0, 30}},
                                      {{20, 0, 16}, {30, 4, 20}},
                                      {{30, 4, 0}, {34, 4, 20}},
                                      {{14, 4, 0}, {30, 4, 6}},
                                      {{-4, 0, 0}, {0, 0, 4}},
                                      {{-8, 0, 0}, {-4, 0, 4}, kMud},
                                      {{-12, 0, 0}, {-8, 0, 4}}});
  return mesh.get();
}

DetourOptions in_yard_by_default(DetourOptions options) {
  if (options.mesh == nullptr) options.mesh = yard_mesh();
  return options;
}

struct MeshWalker {
  explicit MeshWalker(const DetourOptions& options = {})
      : ground(*DetourGround::create(in_yard_by_default(options))), scratch(*ground.make_scratch()) {}

  bool walkable(Vec3 place) { return ground.walkable(scratch, place); }
  Vec3 nearest(Vec3 place) { return ground.nearest_walkable(scratch, place); }
  std::vector<Vec3> corners(Vec3 from, Vec3 to) {
    std::vector<Vec3> all(ground.path(scratch, from, to, {}));
    EXPECT_EQ(ground.path(scratch, from, to, all), all.size());
    return all;
  }
  // It also checks that the three calls agree.
  float path_length(Vec3 from, Vec3 to) {
    const float found = ground.path_length(scratch, from, to);
    EXPECT_EQ(ground.reachable(scratch, from, to), found >= 0);
    EXPECT_EQ(!corners(from, to).empty(), found >= 0);
    return found;
  }

  DetourGround ground;
  DetourGround::Scratch scratch;
};

TEST(Detour, GoesStraightInTheOpenAndRoundAWall) {
  MeshWalker walker;
  EXPECT_NEAR(walker.path_length({2, 0, 2}, {5, 0, 6}), 5, 1e-3);
  EXPECT_EQ(walker.path_length({2, 0, 2}, {2, 0, 2}), 0);
  EXPECT_NEAR(walker.path_length({7, 0, 2}, {13, 0, 2}), 30, 1);
  const std::vector<Vec3> corners = walker.corners({7, 0, 2}, {13, 0, 2});
  ASSERT_GE(corners.size(), 3U);
  EXPECT_TRUE(is_close(corners.front(), {8.6F, 0, 15.4F}, 0.6F));
  EXPECT_TRUE(is_close(corners.back(), {13, 0, 2}, 0.3F));
}

TEST(Detour, APartialPathIsNoPath) {
  MeshWalker walker;
  EXPECT_TRUE(walker.walkable({3, 0, 27}));
  EXPECT_EQ(walker.path_length({3, 0, 17}, {3, 0, 27}), -1);
  EXPECT_EQ(walker.ground.searches_cut_short(), 0U);
}

TEST(Detour, APlaceOffTheMeshIsNotOnIt) {
  MeshWalker walker;
  for (const Vec3 place : {Vec3{10, 0, 5}, Vec3{3, 0, 22}, Vec3{3, 2, 3}, Vec3{500, 0, 500}, Vec3{kHuge, 0, 3},
                           Vec3{3, -kHuge, 3}, Vec3{3, 0, kNoNumber}}) {
    EXPECT_FALSE(walker.walkable(place));
    EXPECT_EQ(walker.path_length({3, 0, 3}, place), -1);
    EXPECT_EQ(walker.path_length(place, {3, 0, 3}), -1);
  }
  EXPECT_TRUE(is_close(walker.nearest({9.5F, 0, 5}), {8.6F, 0, 5}, 0.4F));
  EXPECT_TRUE(is_close(walker.nearest({3, 0, 50}), {3, 0, 29.6F}, 0.4F));
  EXPECT_EQ(walker.nearest({3, 0.5F, 3}), (Vec3{3, 0.5F, 3}));
  EXPECT_EQ(walker.nearest({500, 0, 500}), (Vec3{500, 0, 500}));
}

TEST(Detour, ReachesABodyThatLeansOnAWall) {
  MeshWalker walker;
  EXPECT_FALSE(walker.walkable({8.9F, 0, 5}));
  EXPECT_NEAR(walker.path_length({2, 0, 5}, {8.9F, 0, 5}), 6.9F, 0.05F);
  EXPECT_EQ(MeshWalker({.snap_distance = 0}).path_length({2, 0, 5}, {8.9F, 0, 5}), -1);
}

TEST(Detour, TellsTwoStoreysApart) {
  MeshWalker walker;
  EXPECT_TRUE(walker.walkable({17, 0, 3}));
  EXPECT_TRUE(walker.walkable({17, 4, 3}));
  EXPECT_FALSE(walker.walkable({17, 2, 3}));
  EXPECT_TRUE(is_close(walker.nearest({17, 2.8F, 3}), {17, 4, 3}, 0.3F));
  EXPECT_GT(walker.path_length({17, 0, 3}, {17, 4, 3}), 45);
  EXPECT_GT(walker.path_length({13, 0, 3}, {17, 4, 3}), 45);
  EXPECT_TRUE(is_close(walker.corners({17, 0, 3}, {17, 4, 3}).back(), {17, 4, 3}, 0.3F));
}

TEST(Detour, KeepsItsPromisesForRandomPlaces) {
  MeshWalker walker;
  Dice dice(1);
  int paths = 0;
  for (int round = 0; round < 1000; ++round) {
    const auto draw = [&] {
      return walker.nearest({dice.between(-14, 36), dice.between(-1, 5), dice.between(-2, 32)});
    };
    const Vec3 from = draw();
    const Vec3 to = draw();
    ASSERT_TRUE(walker.walkable(from)) << testing::PrintToString(from);
    const float found = walker.path_length(from, to);
    ASSERT_EQ(found >= 0, (from.z > 22) == (to.z > 22)) << round;
    if (found < 0) continue;
    ASSERT_GE(found, distance({from.x, 0, from.z}, {to.x, 0, to.z}));
    for (const Vec3 corner : walker.corners(from, to)) ASSERT_TRUE(walker.walkable(corner)) << round;
    ++paths;
  }
  EXPECT_GT(paths, 500);
}

TEST(Detour, FollowsTheHostsFilter) {
  dtQueryFilter filter;
  MeshWalker walker({.filter = &filter});
  EXPECT_NEAR(walker.path_length({-2, 0, 2}, {-10, 0, 2}), 8, 0.01F);
  filter.setAreaCost(kMud, 3);
  EXPECT_NEAR(walker.path_length({-2, 0, 2}, {-10, 0, 2}), 16, 0.9F);
  EXPECT_NEAR(walker.path_length({-5, 0, 2}, {-7, 0, 2}), 6, 0.01F);
  filter.setExcludeFlags(1 << kMud);
  EXPECT_FALSE(walker.walkable({-6, 0, 2}));
  EXPECT_EQ(walker.path_length({-2, 0, 2}, {-10, 0, 2}), -1);
}

TEST(Detour, TurnsTheAxesIfZIsUp) {
  MeshWalker walker({.up = Up::Z});
  EXPECT_TRUE(walker.walkable({17, -3, 4}));
  EXPECT_FALSE(walker.walkable({17, 3, 4}));
  EXPECT_TRUE(is_close(walker.corners({7, -2, 0}, {13, -2, 0}).front(), {8.6F, -15.4F, 0}, 0.6F));
}

TEST(Detour, CountsSearchesThatRunOutOfNodes) {
  std::vector<Slab> slabs = {{{0, 0, 0}, {80, 0, 8}}};
  for (int i = 1; i < 20; ++i) {
    const auto x = static_cast<float>(4 * i);
    const float z = i % 2 == 0 ? 0 : 2;
    slabs.push_back({{x, 1.5F, z}, {x + 1, 1.5F, z + 6}, 0});
  }
  const auto winding = bake_mesh(slabs);
  ASSERT_NE(winding, nullptr);
  MeshWalker cramped({.mesh = winding.get(), .nodes = 16});
  EXPECT_GT(cramped.path_length({2, 0, 4}, {6.5F, 0, 4}), 4.5F);
  EXPECT_EQ(cramped.ground.searches_cut_short(), 0U);
  EXPECT_EQ(cramped.path_length({2, 0, 4}, {78.5F, 0, 4}), -1);
  EXPECT_GT(cramped.ground.searches_cut_short(), 0U);

  // With a scratch from another mesh, which has enough.
  MeshWalker other;
  EXPECT_GT(cramped.ground.path_length(other.scratch, {2, 0, 4}, {78.5F, 0, 4}), 120);
}

TEST(Detour, LeavesSightToTheHost) {
  EXPECT_EQ(MeshWalker().ground.ground().clear_line, nullptr);
  float range = 15;
  const MeshWalker walker(
      {.clear_line = [](void* user, Vec3 from, Vec3 to) { return distance(from, to) < *static_cast<float*>(user); },
       .user = &range});
  const Ground ground = walker.ground.ground();
  void* scratch = ground.make_scratch(ground.user);
  EXPECT_TRUE(ground.clear_line(ground.user, scratch, {3, 0, 17}, {3, 0, 27}));
  EXPECT_FALSE(ground.reachable(ground.user, scratch, {3, 0, 17}, {3, 0, 27}));
  EXPECT_FALSE(ground.clear_line(ground.user, scratch, {3, 0, 1}, {3, 0, 19}));
  EXPECT_NEAR(ground.path_length(ground.user, scratch, {3, 0, 1}, {3, 0, 19}), 18, 1e-3);
  EXPECT_TRUE(ground.walkable(ground.user, scratch, ground.nearest_walkable(ground.user, scratch, {10, 0, 5})));
  ground.free_scratch(scratch);
}

TEST(Detour, RefusesBadOptions) {
  const auto refusal = [](const DetourOptions& options) {
    const auto ground = DetourGround::create(options);
    return std::string(ground ? "" : ground.error().message());
  };
  const dtNavMesh empty;
  EXPECT_EQ(refusal({}), "a DetourGround needs a mesh that has been initialised");
  EXPECT_EQ(refusal({.mesh = &empty}), refusal({}));
  EXPECT_EQ(refusal({.mesh = yard_mesh(), .nodes = 70'000}), "'nodes' has to be from 16 to 65535, not 70000");
  EXPECT_EQ(refusal({.mesh = yard_mesh(), .snap_distance = -1}), "'snap_distance' has to be finite, and 0 or more");
  EXPECT_EQ(refusal({.mesh = yard_mesh(), .search_radius = 1e9F}), "'search_radius' reaches over more than 256 tiles");
}

TEST(Detour, SurvivesALackOfMemory) {
  for (std::size_t failing = 1;; ++failing) {
    test_support::CountingAllocator memory = {.failing_call = failing};
    bool succeeded = false;
    if (const auto ground = DetourGround::create({.mesh = yard_mesh(), .allocator = memory.allocator()}))
      succeeded = static_cast<bool>(ground->make_scratch());
    EXPECT_EQ(memory.bytes, 0U);
    ASSERT_EQ(succeeded, memory.calls < failing);
    if (succeeded) break;
  }
}

}  // namespace
}  // namespace dandori::space_testing
