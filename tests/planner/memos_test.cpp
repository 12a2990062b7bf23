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

}  // namespace
}  // namespace dandori
