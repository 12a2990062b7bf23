// The cells of layers, laid over a mesh that Recast bakes.
#include <DetourNavMeshQuery.h>
#include <gtest/gtest.h>

#include "dandori/detour.hpp"
#include "space/baked_mesh.hpp"
#include "space/ground_survey.hpp"
#include "space/stamper.hpp"

namespace dandori::space_testing {
namespace {

// A yard of 20 by 20, with a wall at x = 10 from z = 0 to 15, and an island beyond z = 24. A ramp leads east and up to
// a terrace at height 4, which comes back to the yard's edge as a cliff. A lane to the west has mud from side to side.
class DetourLayout : public ::testing::TestWithParam<float> {
 protected:
  static const dtNavMesh* mesh() {
    static const auto baked = bake_mesh({{{0, 0, 0}, {20, 0, 20}},
                                         {{9.9F, 1.5F, 0}, {10.1F, 1.5F, 15}, 0},
                                         {{0, 0, 24}, {6, 0, 30}},
                                         {{20, 0, 16}, {30, 4, 20}},
                                         {{30, 4, 0}, {34, 4, 20}},
                                         {{20, 4, 0}, {30, 4, 6}},
                                         {{-4, 0, 0}, {0, 0, 4}},
                                         {{-8, 0, 0}, {-4, 0, 4}, 2},
                                         {{-12, 0, 0}, {-8, 0, 4}}});
    return baked.get();
  }

  void SetUp() override {
    filter_.setAreaCost(2, 6);
    const float size = GetParam();
    const GridOptions options = {static_cast<int>(48 / size), static_cast<int>(32 / size), size, {-13, 0, -1}};
    const DetourGround ground = *DetourGround::create({.mesh = mesh(), .filter = &filter_});
    auto scratch = *ground.make_scratch();
    detail::Caught caught;
    const auto survey = detail::survey_ground(ground.ground(), options, {}, caught);
    ASSERT_TRUE(survey && grid_.reserve({}, survey->spots.size()) && stamper_.reserve({}, survey->spots.size()));
    grid_.reshape(options);
    grid_.set_barriers([&](int column, int row) { return survey->barriers[grid_.index_of(column, row)]; });
    stamper_.resize(grid_.size());
    for (std::uint32_t cell = 0; cell < grid_.size(); ++cell) {
      ASSERT_TRUE(grid_.is_wall(cell) || ground.reachable(scratch, survey->spots[cell], survey->spots[cell]));
    }
  }
  void TearDown() override {
    grid_.release({});
    stamper_.release({});
  }

  // As a stamp has it, and 100 if there is no way.
  float distance(Vec3 from, Vec3 to) {
    std::vector<float> sums(grid_.size());
    detail::WorkMeter work = {0, UINT64_MAX};
    stamper_.add(grid_, {grid_.cell_at(from), 100, 100}, sums.data(), work);
    return 100 - sums.at(grid_.cell_at(to));
  }

  dtQueryFilter filter_;
  detail::CellGrid grid_;
  detail::Stamper stamper_;
};

TEST_P(DetourLayout, CellsAreLinkedWhereOneCanStepFromOneToTheNext) {
  EXPECT_NEAR(distance({2.2F, 0, 2.2F}, {2.2F, 0, 12.2F}), 10, 0.01);
  EXPECT_NEAR(distance({8.2F, 0, 2.2F}, {12.2F, 0, 2.2F}), 29, 2.5) << "round the wall";
  EXPECT_NEAR(distance({9.85F, 0, 2.2F}, {8.2F, 0, 2.2F}), 1, 0.6) << "from against the wall";
  EXPECT_EQ(distance({2.2F, 0, 18.2F}, {2.2F, 0, 26.2F}), 100) << "to the island";
  EXPECT_NEAR(distance({-10.2F, 0, 2.2F}, {1.8F, 0, 2.2F}), 12, 0.01) << "through the mud";
  EXPECT_NEAR(distance({18.2F, 0, 18.2F}, {32.2F, 4, 18.2F}), 14, 0.01) << "up the ramp";
  EXPECT_NEAR(distance({19.2F, 0, 2.2F}, {21.2F, 4, 2.2F}), 48, 4) << "not up the cliff";
  EXPECT_EQ(grid_.cell_at({12, 0, 26}), detail::CellGrid::kNowhere);
}

INSTANTIATE_TEST_SUITE_P(CellSizes, DetourLayout, ::testing::Values(0.5F, 1.0F));

}  // namespace
}  // namespace dandori::space_testing
