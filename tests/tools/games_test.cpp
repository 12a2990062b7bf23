// Searches that a game's budget cannot finish.
#include "support/games.hpp"

#include <gtest/gtest.h>

#include "support/counting_allocator.hpp"

namespace dandori::test_support {
namespace {

std::vector<const TaskInfo*> tasks_of(const Plan& plan) {
  std::vector<const TaskInfo*> tasks;
  for (const Step& step : plan.steps()) tasks.push_back(step.task);
  return tasks;
}

class Games : public ::testing::TestWithParam<const char*> {};

TEST_P(Games, ComeAtLeastHalfWayToTheBestPlanWithATrueBound) {
  const GameDomain game(GetParam());
  Query query = game.query(200'000);
  query.details = true;  // so that the score is a replay's
  Planner planner;
  Plan plan;
  const Status status = planner.find(game.state(), query, plan);
  EXPECT_GE(game.way(status, plan.score()), 50);
  EXPECT_EQ(planner.progress().best, plan.score());
  EXPECT_GE(plan.score(), game.optimum());
  EXPECT_LE(planner.lower_bound(), game.optimum());
  EXPECT_FALSE(planner.progress().out_of_room);
}

TEST(AllGames, ComeNineTenthsOfTheWayOnAverage) {
  std::int64_t sum = 0;
  for (const char* name : kGames) {
    const GameDomain game(name);
    Planner planner;
    Plan plan;
    const Status status = planner.find(game.state(), game.query(200'000), plan);
    sum += game.way(status, plan.score());
  }
  EXPECT_GE(sum, 90 * std::ssize(kGames));
}

// In so little memory, the heuristics lose theirs or run out of it.
TEST_P(Games, GiveTheSameInSlicesAndAllocateNothingOnceWarm) {
  const GameDomain game(GetParam());
  for (const std::size_t memory : {150'000, 600'000}) {
    CountingAllocator counter;
    Planner planner({memory, counter.allocator()});
    Plan plan;
    const Status whole = planner.find(game.state(), game.query(60'000), plan);
    const auto expected = std::tuple(tasks_of(plan), plan.score(), planner.progress().work, planner.lower_bound());
    const std::size_t calls = counter.calls;

    planner.start(game.state(), game.query(60'000));
    for (std::uint64_t slice = 1; !planner.advance(slice); slice = slice % 97 + 1) {
    }
    EXPECT_EQ(planner.take(plan), whole);
    EXPECT_EQ(std::tuple(tasks_of(plan), plan.score(), planner.progress().work, planner.lower_bound()), expected);
    EXPECT_EQ(counter.calls, calls);
  }
}

INSTANTIATE_TEST_SUITE_P(All, Games, ::testing::ValuesIn(kGames), [](const auto& each) {
  const std::string name = each.param;
  return name.substr(0, name.find('-'));
});

}  // namespace
}  // namespace dandori::test_support
