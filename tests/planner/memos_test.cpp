// Many visits to one state in different phases, which the small random domains seldom have.
#include <gtest/gtest.h>

#include "search/search.hpp"
#include "support/loaded.hpp"
#include "support/random_rotation.hpp"

namespace dandori {
namespace {

using namespace test_support;

TEST(Memos, ChangeTheWorkAndNotThePlan) {
  Planner planner;
  Plan plan;
  std::uint64_t work_without = 0;
  std::uint64_t work_with = 0;
  for (std::uint32_t seed = 1; seed <= 25; ++seed) {
    const Loaded loaded(random_rotation(seed, 6));
    const auto solve = [&](const detail::Tuning& tuning) {
      detail::search_of(planner)->tuning() = tuning;
      EXPECT_EQ(planner.find(loaded.state, {loaded.task("main")}, plan), Status::Optimal);
      return std::pair(loaded.steps_of(plan), plan.score().penalty);
    };
    const auto expected = solve({.memo_after = UINT32_MAX});
    work_without += planner.progress().work;
    EXPECT_EQ(solve({.memo_after = 0, .relatives = 2}), expected) << seed;
    EXPECT_EQ(solve({}), expected) << seed;
    work_with += planner.progress().work;
  }
  EXPECT_LT(work_with, work_without / 2);
}

// The second visit to `last` has spent far more penalty than the plan in hand, which is a level behind it.
TEST(Memos, CompareARelativeWhosePenaltyIsNearTheLargest) {
  const Loaded loaded(R"(
    primitive early {}
    primitive rash {}
    primitive late {}
    compound open { method a { do early }  method b { do rash } }
    compound last { method a { pre false }  method b { fallback  do late }  method c { pre false  do early } }
    compound main { method idle { fallback }  method busy { do open, last } }
    prefer first weight 5e15: before(rash, false)
    prefer second weight 5e15: before(late, false)
    prefer third: sometime(did(early)))");
  Planner planner;
  Plan plan;
  detail::search_of(planner)->tuning().memo_after = 0;
  ASSERT_EQ(planner.find(loaded.state, {loaded.task("main")}, plan), Status::Optimal);
  EXPECT_EQ(plan.score(), (Score{1, 1000, 0}));
}

}  // namespace
}  // namespace dandori
