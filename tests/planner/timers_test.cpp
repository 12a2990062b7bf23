// Timers in a plan, against counting in whole numbers.
#include <gtest/gtest.h>

#include <vector>

#include "program/arithmetic.hpp"
#include "support/loaded.hpp"

namespace dandori::detail {
namespace {

// Runs a timer down by the steps in turn. All times are in 1/`rate` seconds.
void expect_exact(std::int64_t rate, std::int64_t left, const std::vector<std::int64_t>& steps) {
  const auto seconds = [&](std::int64_t beats) {
    return static_cast<float>(static_cast<double>(beats) / static_cast<double>(rate));
  };
  Word timer = float_word(seconds(left));
  for (std::size_t step = 0; left > 0; ++step) {
    timer = run_down(timer, seconds(steps[step % steps.size()]));
    left = std::max<std::int64_t>(left - steps[step % steps.size()], 0);
    ASSERT_EQ(as_float(timer), seconds(left)) << "rate " << rate << ", step " << step;
  }
}

TEST(Timers, EqualStepsAreExact) {
  for (const std::int64_t rate : {3, 5, 7, 10, 20, 24, 30, 60, 64, 90, 100, 120, 144, 240, 1000}) {
    for (const std::int64_t seconds : {1, 7, 3600}) expect_exact(rate, seconds * rate, {1});
  }
  expect_exact(1000, 8'000'000, {16});
  expect_exact(10'000, 1'670'000, {167});
  expect_exact(10, 6'048'000, {1});  // a week
  expect_exact(60, 5'184'000, {1});  // a day
}

TEST(Timers, MixedStepsAreExact) {
  expect_exact(6000, 6'000'000, {600, 300, 96, 2000, 100, 25, 1});
  expect_exact(3000, 7'200'000, {300, 150, 48, 1000, 50});
  expect_exact(60, 5'184'000, {6, 3, 20, 1, 15});
  expect_exact(1000, 3'600'000, {100, 250, 16, 1});
  expect_exact(100, 3'240'000, {10, 25, 1, 5});
}

std::int64_t steps_to_end(float seconds, float step, std::int64_t most) {
  std::int64_t count = 0;
  for (Word timer = float_word(seconds); timer != 0 && count < most; ++count) timer = run_down(timer, step);
  return count;
}

TEST(Timers, ComputedTimesLeaveNoCrumb) {
  for (const float step : {0.1F * 3, 1.1F * 3, 0.7F / 1.3F, 0.1234567F}) {
    for (const int count : {2, 3, 10, 50}) EXPECT_EQ(steps_to_end(step * static_cast<float>(count), step, 99), count);
  }
}

TEST(Timers, NeverEndEarly) {
  EXPECT_EQ(steps_to_end(1.001F, 0.2F, 99), 6);
  EXPECT_EQ(steps_to_end(1000.001F, 1000, 99), 2);
  EXPECT_EQ(steps_to_end(0.00002F, 0.00001F, 99), 2);
  // A float of this size moves by 0.0078 at least.
  EXPECT_EQ(as_float(run_down(float_word(100'000), 0.005F)), 100'000);
  EXPECT_GE(steps_to_end(20'000, 0.01234F, 9'000'000), 1'620'746);
}

TEST(Timers, TheSearchAndTheReplayAgree) {
  for (const std::string cost : {"", "cost 1"}) {
    test_support::Loaded loaded("primitive big { cooldown 1  duration 0.2 }  primitive jab { duration 0.2 " + cost +
                                R"( }
      primitive look { pre big.cooldown == 0.4 }
      compound soon { do big, jab, jab, jab, big }
      compound main { do big, jab, jab, look, jab, jab, big })");
    Planner planner;
    Plan plan;
    EXPECT_EQ(planner.find(loaded.state, {loaded.task("soon")}, plan), Status::NoPlan);
    EXPECT_EQ(planner.find(loaded.state, {loaded.task("main")}, plan), Status::Optimal);
    EXPECT_EQ(loaded.steps_of(plan), "big jab jab look jab jab big");
  }
}

}  // namespace
}  // namespace dandori::detail
