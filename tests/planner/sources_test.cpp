// Lists and ranges in a search, and shuffled picks: the sizes and the types that the random domains do not have.
#include <gtest/gtest.h>

#include <map>

#include "search/search.hpp"
#include "support/loaded.hpp"

namespace dandori {
namespace {

using namespace test_support;

class Sources : public ::testing::Test {
 protected:
  // The details have the plain evaluator check the plan.
  std::string best_of(const Loaded& loaded, std::uint64_t seed = 0) {
    EXPECT_EQ(planner_.find(loaded.state, {.task = loaded.task("main"), .details = true, .seed = seed}, plan_),
              Status::Optimal);
    return loaded.steps_of(plan_);
  }
  std::string best_of(const std::string& source) { return best_of(Loaded("primitive say(n: int) {}\n" + source)); }

  Planner planner_;
  Plan plan_;
};

TEST_F(Sources, ARangeMayTouchTheEndsOfTheInts) {
  const std::string ends = "var top: int = 2147483647\nvar bottom: int = -2147483647\n";
  EXPECT_EQ(best_of(ends +
                    "compound main { do say(count(i in top - 2..top, true)), say(count(i in top..bottom - 1, true)) }"),
            "say(3) say(0)");
  EXPECT_EQ(best_of(ends + "compound main { pick i in top - 2..top  order by top - i  do say(i) }"), "say(2147483647)");
  EXPECT_EQ(best_of(ends + "compound main { pick i in bottom - 1..top  do say(i) }"), "say(-2147483648)");
}

TEST_F(Sources, OnlyARangeWhoseEndsChangeIsCutShort) {
  EXPECT_EQ(
      best_of("var n: int = 5000\ncompound main { do say(count(i in 1..n, true)), say(count(i in 1..5000, true)) }"),
      "say(4096) say(5000)");
  EXPECT_EQ(best_of("var n: int = 5000\ncompound main { pick i in 1..n  cost n - i  do say(i) }"), "say(4096)");
  EXPECT_EQ(best_of("compound main { pick i in 1..5000  cost 5000 - i  do say(i) }"), "say(5000)");
}

TEST_F(Sources, APickWorksItsRangeOutOnce) {
  best_of("var n: int = 1000\ncompound main { pick i in 1..count(j in 1..n, true)  cost n - i  do say(i) }");
  EXPECT_LT(planner_.progress().work, 500'000U);
}

TEST_F(Sources, APickMayBeOfAnyType) {
  EXPECT_EQ(best_of(Loaded(R"(
    primitive cast(spell: string, power: float) { cost abs(power - 2) + (if spell == "ice" then 0 else 1) }
    compound main { pick spell in ["fire", "ice"]  pick power in [0.5, 2, 3.5]  do cast(spell, power) })")),
            "cast(ice,2.000000)");
}

TEST_F(Sources, AForStatementKeepsItsEndsAndItsItem) {
  EXPECT_EQ(best_of(R"(
    var n: int = 3
    var total: int
    var bag: list<int> = [4, 5]
    primitive grow { effect { for i in 1..n { n += 1 }  for x in bag { bag[0] = 0  total += x } } }
    compound report { do say(n), say(total) }
    compound main { do grow, report })"),
            "grow say(6) say(9)");
}

TEST_F(Sources, NoneIsNeverTheBest) {
  EXPECT_EQ(best_of(Loaded(R"(
    type Foe
    object orc: Foe
    var foe: Foe
    primitive hit(f: Foe) {}
    compound main { do hit(best(f in [orc, foe], true, if f == orc then 1 else 2)) })")),
            "hit(orc)");
}

TEST_F(Sources, NothingIsReusedFromALetBefore) {
  EXPECT_EQ(best_of(R"(
    var n: int = 1
    var total: int
    var bag: list<int> = [1, 2, 3]
    primitive mix { effect { if n > 0 { let a = n  total += a * 2 }  let b = n  n = 9  total += b * 12  remove(bag, 2)  remove(bag, 1) } }
    compound report { do say(total), for x in bag { say(x) } }
    compound main { do mix, report })"),
            "mix say(14) say(3)");
}

TEST_F(Sources, APlansWarningsTellAListFromATable) {
  best_of(R"(
    type Foe
    var foe: Foe
    var hp(Foe): int
    var bag: list<int> capacity 1 = [4]
    const primes: list<int> = [2, 3]
    primitive slip { effect { bag[1] = 0  hp(foe) = bag[-1]  bag[0] = primes[bag[0]]  push(bag, bag[2] + hp(foe)) } }
    compound main { do slip })");
  std::vector<std::string_view> messages;
  for (const Warning& warning : plan_.warnings()) messages.push_back(warning.message);
  const std::string_view read = "a read outside a list gave the default value";
  EXPECT_EQ(messages, (std::vector<std::string_view>{
                          "a write outside a list did nothing", "a write at none did nothing", read, read,
                          "a read at none gave the declared value", "a push to a full list did nothing"}));
}

TEST_F(Sources, ALoopInDoLeavesAQueryToTheFirstPlanSearch) {
  const Loaded loaded(R"(
    type Foe capacity 4
    object orc, rat: Foe
    primitive hit(f: Foe) {}
    compound main { do for f: Foe { if f != orc { hit(f) } } })");
  EXPECT_NE(detail::Access::data(loaded.domain)->task(loaded.task("main"))->script, nullptr);
  EXPECT_EQ(best_of(loaded), "hit(rat)");
  EXPECT_EQ(plan_.tree().size(), 2U);
}

TEST_F(Sources, NoWarningNamesAHelper) {
  const Loaded loaded("const tired: bool = false\nprimitive rest { cost 1 }\ncompound main { do if tired { rest } }");
  EXPECT_TRUE(loaded.domain.warnings().empty());
}

TEST_F(Sources, ShuffledPicksComeFirstEquallyOften) {
  const Loaded loaded(R"(
    primitive say(a: int, b: int) {}
    compound main { shuffle  method m { pick a in 1..3  pick b in 1..4  pre b != 2  order by b / 4  do say(a, b) } })");
  std::map<std::string, int> counts;
  for (std::uint64_t seed = 0; seed < 3000; ++seed) ++counts[best_of(loaded, seed)];
  ASSERT_EQ(counts.size(), 6U);
  for (const auto& [steps, count] : counts) {
    EXPECT_TRUE(steps.ends_with("1)") || steps.ends_with("3)")) << steps;
    EXPECT_NEAR(count, 500, 80) << steps;
  }
}

// Too many to keep at once, so they are gone through in batches.
TEST_F(Sources, ShuffledPicksHaveTheSameOrderInAnyMemory) {
  const Loaded loaded(R"(
    primitive say(n: int) { pre n % 1500 == 0 }
    compound main { shuffle  method m { pick n in 1..6000  do say(n) } })");
  for (std::uint64_t seed = 0; seed < 8; ++seed) {
    const std::string steps = best_of(loaded, seed);
    Planner small({.memory = 64 << 10});
    EXPECT_EQ(small.find(loaded.state, {.task = loaded.task("main"), .seed = seed}, plan_), Status::Optimal);
    EXPECT_EQ(loaded.steps_of(plan_), steps);
  }
}

}  // namespace
}  // namespace dandori
