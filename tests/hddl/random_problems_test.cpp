// The reader and the search against a naive search. DANDORI_RANDOM_PROBLEMS=100000 runs it for longer.
#include <gtest/gtest.h>

#include <cstdlib>

#include "hddl/problems.hpp"
#include "hddl/random_problem.hpp"
#include "search/search.hpp"

namespace dandori::testing_hddl {
namespace {

// Small problems end within the first turn of the first strategy, unless the turns are short.
const detail::Tuning kProblemTunings[] = {
    {},
    {.first_plan_work = 1,
     .memo_after = 0,
     .tabled_after = 1,
     .depth_first_turn = 1,
     .tabled_turn = 64,
     .portfolio_turn = 1},
    {.first_plan_work = 1, .memo_after = 0, .portfolio_turn = 7},
};

std::optional<std::size_t> least_length(const RandomProblem& problem,
                                        const std::vector<std::pair<Facts, int>>& endings) {
  std::optional<std::size_t> least;
  for (const auto& [facts, length] : endings) {
    if (meets_goal(problem, facts)) least = std::min<std::size_t>(least.value_or(length), length);
  }
  return least;
}

void check_search(const RandomProblem& problem, const LoadedProblem& loaded, std::optional<std::size_t> least,
                  bool first, Planner& planner) {
  Plan plan;
  const Status status = planner.find(loaded.state, loaded.query(first), plan);
  if (!least) {
    ASSERT_EQ(status, Status::NoPlan);
    return;
  }
  ASSERT_TRUE(first ? has_plan(status) : status == Status::Optimal);
  ASSERT_TRUE(is_solution(problem, plan, loaded.library)) << loaded.steps_of(plan);
  ASSERT_EQ(plan.score().cost, 1000 * static_cast<std::int64_t>(plan.steps().size()));
  ASSERT_TRUE(status != Status::Optimal || plan.steps().size() == least) << loaded.steps_of(plan);

  const std::uint64_t work = planner.progress().work;
  Plan sliced;
  planner.start(loaded.state, loaded.query(first));
  while (!planner.advance(3)) {
  }
  ASSERT_EQ(planner.progress().work, work);
  ASSERT_EQ(planner.take(sliced), status);
  ASSERT_EQ(loaded.steps_of(sliced), loaded.steps_of(plan));
}

TEST(RandomProblems, GetThePlansThatANaiveSearchFinds) {
  const char* setting = std::getenv("DANDORI_RANDOM_PROBLEMS");
  const auto count = static_cast<std::uint32_t>(setting == nullptr ? 600 : std::strtoul(setting, nullptr, 10));
  Planner planner({.memory = std::size_t{64} << 20});
  std::uint32_t without_plan = 0;
  std::uint32_t with_several_steps = 0;
  for (std::uint32_t seed = 0; seed < count && !HasFailure(); ++seed) {
    const RandomProblem problem(seed);
    const auto endings = endings_of(problem);
    if (!endings) continue;
    SCOPED_TRACE("seed " + std::to_string(seed) + "\n" + problem.domain_text() + problem.problem_text());
    const std::optional<std::size_t> least = least_length(problem, *endings);
    without_plan += least ? 0 : 1;
    with_several_steps += least > 1 ? 1 : 0;
    const LoadedProblem loaded(problem.domain_text(), problem.problem_text());
    for (const detail::Tuning& tuning : kProblemTunings) {
      detail::search_of(planner)->tuning() = tuning;
      for (const bool first : {true, false}) check_search(problem, loaded, least, first, planner);
    }
  }
  RecordProperty("without_plan", static_cast<int>(without_plan));
  RecordProperty("with_several_steps", static_cast<int>(with_several_steps));
  EXPECT_GT(without_plan, count / 10);
  EXPECT_GT(with_several_steps, count / 10);
}

}  // namespace
}  // namespace dandori::testing_hddl
