// The edges of the search's rules that the random domains reach only once in thousands.
#include <gtest/gtest.h>

#include "search/search.hpp"
#include "support/loaded.hpp"

namespace dandori {
namespace {

using namespace test_support;

class Bounds : public ::testing::Test {
 protected:
  // It remembers from the first choice on.
  std::string best_of(const std::string& source) {
    const Loaded loaded("primitive wait {}  primitive left {}  primitive right {}\n" + source);
    detail::search_of(planner_)->tuning().memo_after = 0;
    EXPECT_EQ(planner_.find(loaded.state, {loaded.task("main")}, plan_), Status::Optimal);
    return loaded.steps_of(plan_);
  }

  Planner planner_;
  Plan plan_;
};

TEST_F(Bounds, EachInstanceOfANumericGoalHasItsOwnCell) {
  EXPECT_EQ(best_of(R"(
    type Foe
    object orc, rat: Foe
    var health(Foe): int
    primitive feed { effect { health(rat) = 9 } }
    primitive hit { effect { health(rat) -= 1 } }
    compound attack { method once { do hit }  method twice { do hit, hit } }
    compound main { do feed, attack }
    prefer hurt(f: Foe): minimize(health(f)))"),
            "feed hit hit");
}

// Each time, the visit with more is met first, and more seems better by the precondition.
TEST_F(Bounds, MoreIsNotBetterIfItRaisesACostOrAnotherVariable) {
  const std::string common = R"(
    var load: int
    var noise: int
    primitive pack(n: int) { effect { load = n } }
    compound start { method heavy { do pack(5) }  method light { do pack(1) } }
    compound go { method a { do walk }  method b { do walk, wait } }
    compound main { do start, go }
  )";
  EXPECT_EQ(best_of(common + "primitive walk { pre load >= 1  cost load }"), "pack(1) walk");
  EXPECT_EQ(
      best_of(common + "primitive walk { pre load >= 1  effect { noise += load } }  prefer quiet: minimize(noise)"),
      "pack(1) walk");
  EXPECT_EQ(
      best_of(common + "primitive walk { pre load >= 1  effect { load = 9 - load } }  prefer full: maximize(load, 9)"),
      "pack(1) walk");
}

// The first visit to `go` fails, and the second differs only in what nothing but the `while` reads.
TEST_F(Bounds, TheMemoKnowsWhatAWatchReads) {
  EXPECT_EQ(best_of(R"(
    var lit: bool = true
    primitive douse { effect { lit = false } }
    compound start { method dark { do douse }  method light { do wait } }
    compound go { method a { do left }  method b { do right } }
    compound main { while lit  do start, go }
    prefer lazy: never(did(right)))"),
            "wait left");
}

TEST_F(Bounds, TheMemoTellsTwoWatchesOfOneMethodApart) {
  EXPECT_EQ(best_of(R"(
    var noise: int
    primitive shout { effect { noise = 2 } }
    compound go { method a { do shout, left }  method b { cost 1  do right } }
    compound main { pick most in 1..2  while noise <= most  do go })"),
            "shout left");
}

TEST_F(Bounds, MoreIsNotBetterAtTheEndOfARange) {
  EXPECT_EQ(best_of(R"(
    var load: int
    primitive pack(n: int) { effect { load = n } }
    primitive walk { pre load >= 1 and forall(i in 1..load, i < 3) }
    compound start { method heavy { do pack(5) }  method light { do pack(1) } }
    compound go { method a { do walk }  method b { cost 1  do walk, wait } }
    compound main { do start, go })"),
            "pack(1) walk");
}

TEST_F(Bounds, ALoopOverARangeMayMoveAGoalAnyDistance) {
  EXPECT_EQ(best_of(R"(
    var health: int = 9
    primitive hit { effect { health -= 3 } }
    primitive flurry { effect { for i in 1..5 { health -= 1 } } }
    compound main { method one { do hit, wait }  method many { do flurry, wait } }
    prefer hurt: minimize(health))"),
            "flurry wait");
}

TEST_F(Bounds, AForLoopMayWriteEveryCell) {
  EXPECT_EQ(best_of(R"(
    type Foe
    object orc, rat, elf: Foe
    var health(Foe): int = 5
    primitive hit(f: Foe) { effect { health(f) = 0 } }
    primitive blast { effect { for f: Foe { health(f) = 0 } } }
    compound attack { method one { do hit(orc) }  method all { do blast } }
    prefer hurt(f: Foe): minimize(health(f))
    compound main { do attack })"),
            "blast");
}

TEST_F(Bounds, AnInstanceThatAStepDoesNotNameStillSeesWhatItWrites) {
  EXPECT_EQ(best_of(R"(
    type Foe
    object orc, rat: Foe
    var scared: bool
    primitive roar(f: Foe) { cost 1  effect { scared = true } }
    compound main { method once { do roar(orc) }  method twice { do roar(orc), roar(rat) } }
    prefer driven_off(f: Foe): sometime(did(roar(f)) or scared))"),
            "roar(orc)");
}

TEST_F(Bounds, AFloatIsNoNumericGoal) {
  EXPECT_EQ(best_of(R"(
    var heat: float = 1
    primitive cool { effect { heat -= 0.5 } }
    compound main { method a { do wait }  method b { do cool, wait } }
    prefer cold: minimize(heat))"),
            "cool wait");
}

TEST_F(Bounds, TheGapBetweenTwoVariablesIsNoNumericGoal) {
  EXPECT_EQ(best_of(R"(
    var top: int = 9
    var height: int
    primitive climb { effect { height += 5 } }
    compound main { method a { do wait }  method b { do climb, wait } }
    prefer high: maximize(height, top))"),
            "climb wait");
}

TEST_F(Bounds, AFallbackKeepsItsPlaceAmongThoseThatItTiesWith) {
  EXPECT_EQ(best_of(R"(
    var able: bool
    compound main { method a { fallback  do left }  method b { fallback  do right }  method c { pre able } })"),
            "left");
  EXPECT_EQ(best_of(R"(
    compound dive(n: int) { method deeper { pre n > 0  do dive(n - 1) }  method out { fallback  do right } }
    compound main { method a { fallback  do left }  method b { do dive(1) } })"),
            "left");
}

TEST_F(Bounds, TheOnlyMethodThatAppliesKeepsItsLets) {
  EXPECT_EQ(best_of(R"(
    var n: int = 1
    primitive show(k: int) { cost 1 }
    compound main {
      method a { let k = n + 1  pre k == 2  do show(k) }
      method b { let k = n + 5  pre k == 0  do show(k) }
    })"),
            "show(2)");
}

TEST_F(Bounds, ACallersStepsCanAchieveLandmarks) {
  EXPECT_EQ(best_of(R"(
    compound turn { method a { do left }  method b { do right } }
    compound opening { do turn }
    compound main { do opening, wait }
    prefer rested weight 5: sometime(did(wait))
    prefer turned weight 2: sometime(did(right)))"),
            "right wait");
}

TEST_F(Bounds, ALandmarkCanBeAchievedInAnyOfItsWays) {
  for (const char* other_way : {"lit", "did(light)"}) {
    EXPECT_EQ(best_of(R"(
      var lit: bool
      primitive light { effect { lit = true } }
      compound main { method a { do wait }  method b { do light } }
      prefer seen: sometime(did(left) or )" +
                      std::string(other_way) + ")"),
              "light");
  }
}

TEST_F(Bounds, LandmarksThatSaturateAreNoRequire) {
  EXPECT_EQ(best_of(R"(
    compound main { method a { do left }  method b { do right }  method c { do wait } }
    prefer first weight 5e15: sometime(did(left))
    prefer second weight 5e15: sometime(did(right))
    prefer third weight 5e15: sometime(did(wait)))"),
            "left");
}

TEST_F(Bounds, ABeforeWithParametersIsNoFirstStepPenalty) {
  EXPECT_EQ(best_of(R"(
    type Foe
    object orc, rat: Foe
    compound main { method a { cost 1  do left }  method b { do right } }
    prefer wary(f: Foe) when f == rat: before(right, f == rat))"),
            "right");
}

// After `left`, `twice` can only tie with `plain`.
TEST_F(Bounds, AMethodThatWasHopelessIsSearchedOnACheaperVisit) {
  EXPECT_EQ(best_of(R"(
    var health: int = 5
    primitive hit { effect { health -= 1 } }
    compound open { method a { do left }  method b { do right } }
    compound attack { method once { do hit }  method twice { do hit, hit } }
    compound main { method plain { do hit }  method fancy { do open, attack } }
    prefer hurt: minimize(health)
    prefer tidy: never(did(left)))"),
            "right hit hit");
}

TEST_F(Bounds, TheBoundOfACycleIsNotTheScoreOfItsBestPlan) {
  EXPECT_EQ(best_of(R"(
    var price: int = 2
    compound open { method a { cost 1  do left }  method b { do right } }
    compound wander { method again { do wander }  method stop { cost price  do wait } }
    compound main { do open, wander })"),
            "right wait");
  EXPECT_EQ(plan_.score().cost, 2000);
}

TEST_F(Bounds, ARelativeThatStillOwesARequireShowsNothing) {
  EXPECT_EQ(best_of(R"(
    var able: bool
    primitive unlock {}
    compound open { method a { do wait }  method b { do unlock } }
    compound last { method a { do left }  method b { do right }  method c { pre able  do unlock } }
    compound main { method plain { do unlock }  method fancy { do open, last } }
    require opened: sometime(did(unlock) or able)
    prefer turned: sometime(did(right)))"),
            "unlock right");
}

// Otherwise a slice would take as long as a preference has instances.
TEST_F(Bounds, GoingThroughManyInstancesCountsAsWork) {
  constexpr std::uint64_t kInstances = 4096;
  constexpr std::uint64_t kPlans = 8;
  const auto work_for = [&](const std::string& method) {
    std::string methods;
    for (std::uint64_t i = 0; i < kPlans; ++i) methods += "method m" + std::to_string(i) + " { " + method + " }\n";
    best_of(R"(
      enum Digit { D0, D1, D2, D3, D4, D5, D6, D7 }
      var done: bool
      var able: bool
      primitive step { effect { done = able } }
      compound main { )" +
            methods + "}  prefer p(a: Digit, b: Digit, c: Digit, d: Digit): at_end(done)");
    return planner_.progress().work - kInstances;
  };
  EXPECT_GE(work_for("do step"), kPlans * kInstances / 32);
  EXPECT_GE(work_for("do wait, wait"), kPlans * kInstances / 32);
}

}  // namespace
}  // namespace dandori
