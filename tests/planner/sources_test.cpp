// Lists and ranges in a search, and shuffled picks: the sizes and the types that the random domains do not have.
#include <gtest/gtest.h>

#include <map>
#include <set>

#include "search/plan_data.hpp"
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
}

TEST_F(Sources, APickSeesAllOfItsRange) {
  EXPECT_EQ(best_of("var n: int = 5000\ncompound main { pick i in 1..n  cost n - i  do say(i) }"), "say(5000)");
  EXPECT_EQ(best_of("var n: int = 5000\ncompound main { pick i in 1..n  order by -i  do say(i) }"), "say(5000)");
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
    primitive say(n: int) { let m = n  pre m % 1500 == 0 }
    compound main { shuffle  method m { pick n in 1..6000  order by n * 0  do say(n) } })");
  for (std::uint64_t seed = 0; seed < 8; ++seed) {
    const std::string steps = best_of(loaded, seed);
    Planner small({.memory = 64 << 10});
    EXPECT_EQ(small.find(loaded.state, {.task = loaded.task("main"), .seed = seed}, plan_), Status::Optimal);
    EXPECT_EQ(loaded.steps_of(plan_), steps);
  }
}

std::string numbered(std::string_view stem, int count) {
  std::string names;
  for (int i = 0; i < count; ++i) names.append(i == 0 ? "" : ", ").append(stem).append(std::to_string(i));
  return names;
}

TEST_F(Sources, ShuffledPicksAreDrawnOnlyAsTheyAreNeeded) {
  const Loaded loaded("type T\nobject " + numbered("o", 150) + R"(: T
    var top: int = 2000000000
    primitive use_all(x: T, y: T, z: T, n: int) {}
    compound main { shuffle  method m { pick x: T, y: T, z: T  pick n in -top..top  do use_all(x, y, z, n) } })");
  best_of(loaded);
  EXPECT_LT(planner_.progress().work, 20U);
}

// `open` is what `road` is, but no index can serve it. The lines from o0 have few true cells, and those from o1 many.
TEST_F(Sources, ShuffledPicksHaveTheSameOrderThroughAnIndex) {
  for (const int count : {12, 1000}) {
    const auto load = [&](const std::string& condition) {
      Loaded loaded("type T\nobject " + numbered("o", count) + R"(: T
        var road(T, T): bool
        var at: T
        def open(x: T, y: T): bool = (if road(x, y) then 1 else 0) == 1
        primitive walk(x: T, y: T) { pre )" +
                    condition + R"( and y != at  effect { at = y } }
        compound hop(x: T) { shuffle  method m { pick y: T  do walk(x, y) } }
        compound main { do hop(o0), hop(o0), hop(o1), hop(o1) })");
      const auto object = [&](int number) { return loaded.object("o" + std::to_string(number)); };
      for (const int to : {2, 7, 11}) loaded.set("road", {object(0), object(to)}, true);
      for (int to = 0; to < count; to += 2) loaded.set("road", {object(1), object(to)}, true);
      return loaded;
    };
    const Loaded indexed = load("road(x, y)");
    const Loaded plain = load("open(x, y)");
    std::set<std::string> plans;
    for (std::uint64_t seed = 0; seed < 30; ++seed) {
      const std::string steps = best_of(plain, seed);
      EXPECT_EQ(best_of(indexed, seed), steps);
      EXPECT_LT(planner_.progress().work, 150U);
      plans.insert(steps);
    }
    EXPECT_GT(plans.size(), 20U);
  }
}

TEST_F(Sources, ShuffledPicksVaryWithTheArgumentsButNotWithIds) {
  const std::string source = R"(
    type Spot
    object a, b, c, d, e: Spot
    primitive look(s: Spot) {}
    compound glance(round: int, from: Spot, word: string) { shuffle  method m { pick s: Spot  do look(s) } }
    compound main { do for i in 1..3 { glance(i, a, "x") }, for s in [b, c, d] { glance(0, s, "y") } })";
  const Loaded loaded(source);
  const Loaded renumbered("type Early\nobject p, q: Early\nvar text: string = \"z\"\n" + source);
  std::set<std::string> plans;
  for (std::uint64_t seed = 0; seed < 200; ++seed) {
    const std::string steps = best_of(loaded, seed);
    EXPECT_EQ(best_of(renumbered, seed), steps);
    plans.insert(steps);
  }
  EXPECT_GT(plans.size(), 190U);  // of 5^6
}

TEST_F(Sources, ALoopInDoPassesOverNone) {
  const Loaded loaded(R"(
    type Foe
    object orc, rat: Foe
    var foe: Foe
    var foes: list<Foe> = [none, rat]
    primitive hit(f: Foe) {}
    compound main { do for f in [foe, orc] { hit(f) }, for f in foes { hit(f) }, for f in [orc, none] { hit(f) } }
    compound fixed { do for f in [orc, rat] { hit(f) } })");
  EXPECT_EQ(best_of(loaded), "hit(orc) hit(rat) hit(orc)");
  const detail::Program& program = detail::Access::data(loaded.domain)->program;
  EXPECT_EQ(program.tasks[*program.task_ids.find("fixed/for2")].alternatives.count, 1U);
}

// A save may bring any arguments for the rest of a loop.
TEST_F(Sources, ALoopOverALargeEnumHasRoundsOnlyForItsMembers) {
  const Loaded loaded("enum E { " + numbered("M", 70) +
                      " }\nprimitive see(e: E) {}\ncompound main { do for e: E { see(e) } }");
  const detail::StateData& state = *detail::Access::data(loaded.state);
  const auto rest_from = [&](int counter, detail::Word left) {
    const detail::Word arguments[] = {static_cast<detail::Word>(counter), left};
    const detail::PendingTask agenda[] = {{false, *state.domain->program.task_ids.find("main/for2"), arguments}};
    detail::Search& search = *detail::search_of(planner_);
    search.wants_details = false;
    search.start(state.view(), {.agenda = agenda}, false);
    search.advance(detail::kNoWorkLimit);
    EXPECT_EQ(planner_.take(plan_), Status::Optimal);
    return loaded.steps_of(plan_);
  };
  EXPECT_EQ(rest_from(0, 2), "see(M0) see(M1)");
  EXPECT_EQ(rest_from(68, 9), "see(M68) see(M69)");
  EXPECT_EQ(rest_from(-1, 9), "");
}

TEST_F(Sources, LoopsOverOneListShareTheirTerms) {
  const Loaded loaded(R"(
    var bag: list<int> capacity 5 = [4, 5, 6]
    primitive say(n: int) {}
    compound other { do for x in bag { say(-x) } }
    compound main { let k = 10  do for x in bag { say(x) }, other, for x in bag { say(x + k) } })");
  EXPECT_EQ(best_of(loaded), "say(4) say(5) say(6) say(-4) say(-5) say(-6) say(14) say(15) say(16)");
  std::set<const detail::Term*> indices;
  for (const detail::Alternative& method : detail::Access::data(loaded.domain)->program.alternatives) {
    for (const detail::Subtask& subtask : method.subtasks) {
      for (const detail::Term& argument : subtask.arguments) {
        if (argument.form == detail::Form::Variable) indices.insert(argument.operands.data());
      }
    }
  }
  EXPECT_EQ(indices.size(), 5U);
}

}  // namespace
}  // namespace dandori
