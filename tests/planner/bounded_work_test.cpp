// Work keeps step with time, and a limit ends a search wherever it is.
#include <gtest/gtest.h>

#include "search/search.hpp"
#include "support/loaded.hpp"

namespace dandori {
namespace {

using detail::Watchdog;
using test_support::Loaded;

std::string things(int count) {
  std::string text = "type T\nobject o0";
  for (int i = 1; i < count; ++i) text += ", o" + std::to_string(i);
  return text + ": T\nvar v(T): int\nvar n: int\n";
}

// It is false, which takes 64 million rounds to find out.
std::string with_enormous(const std::string& rest) {
  return things(400) + "def enormous: bool = exists(a: T, exists(b: T, exists(c: T, v(a) + v(b) + n < v(c))))\n" + rest;
}

struct Ending {
  Status status;
  std::uint64_t work;
  std::string steps;

  bool operator==(const Ending&) const = default;
};

Ending search_in_slices(const Loaded& loaded, std::uint64_t limit, std::uint64_t slice) {
  Planner planner;
  planner.start(loaded.state, {.task = loaded.task("main"), .work_limit = limit});
  while (!planner.advance(slice)) {
  }
  Plan plan;
  const Status status = planner.take(plan);
  return {status, planner.progress().work, loaded.steps_of(plan)};
}

TEST(BoundedWork, ALimitEndsAnEnormousExpressionAndProvesNothing) {
  const std::pair<const char*, const char*> cases[] = {
      {"primitive main { pre enormous }", ""},
      {"primitive main { cost if enormous then 1 else 2 }", ""},
      {"primitive main { effect { for a: T { for b: T { for c: T { if v(a) < v(c) { n += v(b) } } } } } }", ""},
      {"primitive main {}\nprefer q: never(enormous)", ""},
      {"primitive main {}\nprefer q when enormous: at_end(n > 0)", ""},
      {"primitive main {}\nrequire q: at_end(enormous)", ""},
      {"compound main { method m { pick t: T order by if enormous then v(t) else 0 } }", ""},
      {"query slow: int { from i in 0..1  where enormous }\nprimitive main { pre exists(i in slow, i == 0) }", ""},
      {"primitive dear { cost 2 }\nprimitive cheap { pre not enormous  cost 1 }\n"
       "compound main { method a { do dear } method b { do cheap } }",
       "dear"},
  };
  constexpr std::uint64_t kLimit = 3000;
  for (const auto& [source, steps] : cases) {
    SCOPED_TRACE(source);
    const Loaded loaded(with_enormous(source));
    const Ending whole = search_in_slices(loaded, kLimit, kLimit);
    EXPECT_EQ(whole.status, *steps == 0 ? Status::Limit : Status::Feasible);
    EXPECT_EQ(whole.steps, steps);
    EXPECT_GE(whole.work, kLimit);
    EXPECT_LE(whole.work, kLimit + Watchdog::kGrace + 64);
    EXPECT_EQ(search_in_slices(loaded, kLimit, 7), whole);
  }
}

// The limits fall into the turns of every engine.
TEST(BoundedWork, ALimitEndsEveryEngineAtTheSamePlaceWhateverTheSlices) {
  const Loaded loaded(things(40) + R"(
    primitive step(t: T) { pre count(a: T, exists(b: T, v(a) + v(b) < 0)) == 0  cost 1  effect { v(t) += 1  n += 1 } }
    compound main { method more { pick t: T  pre n < 3  do step(t), main } method done {} }
    prefer q(t: T): at_end(v(t) > 0))");
  for (std::uint64_t limit = 1000; limit < 60'000; limit += limit / 2) {
    const Ending whole = search_in_slices(loaded, limit, limit);
    EXPECT_TRUE(whole.status == Status::Limit || whole.status == Status::Feasible);
    EXPECT_LE(whole.work, limit + Watchdog::kGrace + 64);
    EXPECT_EQ(search_in_slices(loaded, limit, 333), whole) << limit;
  }
}

TEST(BoundedWork, AnInterruptEndsAnEnormousExpressionAndThePlannerGoesOn) {
  const Loaded loaded(with_enormous("primitive main { pre enormous }\nprimitive easy { cost 1 }"));
  Planner planner;
  int questions = 0;
  detail::search_of(planner)->set_interrupt({[](void* count) { return ++*static_cast<int*>(count) == 3; }, &questions});
  Plan plan;
  EXPECT_EQ(planner.find(loaded.state, {loaded.task("main")}, plan), Status::Limit);
  EXPECT_LT(planner.progress().work, 30'000U);
  EXPECT_FALSE(planner.progress().out_of_room);
  EXPECT_EQ(planner.find(loaded.state, {loaded.task("easy")}, plan), Status::Optimal);
}

TEST(BoundedWork, TheStartOfASearchCountsAndPauses) {
  const Loaded loaded(things(20) + "primitive main {}\nprefer q(a: T, b: T): never(exists(c: T, v(a) + v(b) < v(c)))");
  Planner planner;
  planner.start(loaded.state, {loaded.task("main")});
  for (bool has_ended = false; !has_ended;) {
    const std::uint64_t before = planner.progress().work;
    has_ended = planner.advance(100);
    EXPECT_LE(planner.progress().work - before, 200U);
  }
  EXPECT_GE(planner.progress().work, 20U * 20 * 20);
  Plan plan;
  EXPECT_EQ(planner.take(plan), Status::Optimal);
}

TEST(BoundedWork, ASearchThatPutsOffHoldingItsSnapshotHoldsItAtItsFirstPause) {
  Loaded loaded(things(1000) +
                "primitive use(t: T) { cost 1 }\ncompound main { pick t: T  pre v(t) + n == 7  do use(t) }");
  loaded.set("v", {loaded.object("o900")}, 7);
  const detail::StateData& state = *detail::Access::data(loaded.state);
  const detail::PendingTask root = {false, state.domain->task(loaded.task("main"))->index};
  Planner planner;
  detail::search_of(planner)->start(state.view(), {.agenda = {&root, 1}, .is_advanced_at_once = true}, true);
  ASSERT_FALSE(planner.advance(10));
  loaded.set("v", {loaded.object("o900")}, 0);
  loaded.set("n", {}, 7);
  ASSERT_TRUE(planner.advance(100'000));
  Plan plan;
  EXPECT_EQ(planner.take(plan), Status::Optimal);
  EXPECT_EQ(loaded.steps_of(plan), "use(o900)");
}

TEST(BoundedWork, LongCodeWithoutALoopCounts) {
  std::string source = "var n: int\ndef d0(x: int): int = x * x + n\n";
  for (int i = 1; i <= 10; ++i) {
    const std::string below = "d" + std::to_string(i - 1);
    source += "def d" + std::to_string(i) + "(x: int): int = " + below + "(x + 1) - " + below + "(x + 2)\n";
  }
  const Loaded loaded(source + "primitive main { cost abs(d10(n)) }");
  const Ending ending = search_in_slices(loaded, 1'000'000, 1000);
  EXPECT_EQ(ending.status, Status::Optimal);
  EXPECT_GE(ending.work, 5U * 1024 / 64 - 1);
}

TEST(BoundedWork, TimersOfATableCountLittleUnlessTheyRun) {
  const auto work_with = [](const std::string& effect) {
    const Loaded loaded(things(1000) + "var t(T): timer\nprimitive wind { effect { " + effect + R"( } }
      primitive rest { duration 1 }
      primitive go { pre t(o0) == 0 and t(o500) == 0 and t(o999) == 0 }
      compound main { method early { do wind, rest, go } method late { do wind, rest, rest, go } })");
    const Ending ending = search_in_slices(loaded, 1'000'000, 1000);
    EXPECT_EQ(ending.steps, "wind rest rest go");
    return ending.work;
  };
  EXPECT_LT(work_with("t(o500) = 2"), 40U);
  EXPECT_LT(work_with("t(o999) = 2"), 40U);
  EXPECT_GT(work_with("for a: T { t(a) = 2 }"), 2200U);
}

TEST(BoundedWork, APlanWhoseReplayIsTooLongKeepsItsStepsAndItsTree) {
  const Loaded loaded(with_enormous(R"(
    primitive step { cost 1 }
    compound inner { do step }
    compound main { do inner, step }
    prefer q: at_end(enormous))"));
  Planner planner;
  detail::search_of(planner)->tuning().least_replay_work = 1000;
  Plan plan;
  EXPECT_EQ(planner.find(loaded.state, {.task = loaded.task("main"), .first = true, .details = true, .work_limit = 100},
                         plan),
            Status::Feasible);
  EXPECT_FALSE(plan.is_whole());
  EXPECT_EQ(loaded.steps_of(plan), "step step");
  EXPECT_EQ(plan.score(), (Score{0, 0, 2000}));
  EXPECT_TRUE(plan.preferences().empty());
  std::vector<std::uint32_t> depths;
  for (const PlanNode& node : plan.tree()) depths.push_back(node.depth);
  EXPECT_EQ(depths, (std::vector<std::uint32_t>{0, 1, 2, 1}));
}

}  // namespace
}  // namespace dandori
