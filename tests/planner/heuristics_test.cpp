// What a search gives when it is cut short.
#include <gtest/gtest.h>

#include "search/search.hpp"
#include "support/loaded.hpp"

namespace dandori {
namespace {

using namespace test_support;

// "object c0, c1, c2: Cell"
std::string objects(const std::string& prefix, int count, const std::string& type) {
  std::string text = "type " + type + "\nobject " + prefix + "0";
  for (int i = 1; i < count; ++i) text += ", " + prefix + std::to_string(i);
  return text + ": " + type + "\n";
}

class CutShort : public ::testing::Test {
 protected:
  Status find(const Loaded& loaded, std::uint64_t work) {
    return planner_.find(loaded.state, {.task = loaded.task("main"), .details = true, .work_limit = work}, plan_);
  }

  Planner planner_;
  Plan plan_;
};

// Depth-first search would first try all else that the last of the 30 choices could be.
TEST_F(CutShort, AnEarlyChoiceWhoseWorthShowsOnlyAtTheEndIsPutRight) {
  const Loaded loaded(objects("c", 30, "Chore") + R"(
    var key: bool
    var done(Chore): bool
    var noise: int
    primitive take_key { cost 1  effect { key = true } }
    primitive work(c: Chore) { pre not done(c)  cost 1  effect { done(c) = true  noise = noise * 3 % 1009 + 1 } }
    primitive open { pre key and noise >= 0 }
    primitive smash { cost 100 }
    compound prepare { method hurry {}  method careful { do take_key } }
    compound chores { method more { pick c: Chore  do work(c), chores }  method stop { pre forall(c: Chore, done(c)) } }
    compound enter { method quietly { do open }  method loudly { do smash } }
    compound main { do prepare, chores, enter })");
  EXPECT_EQ(find(loaded, 100'000), Status::Feasible);
  EXPECT_EQ(plan_.score().cost, 31'000);
}

// As written, each `go` would pass through nearly every place.
TEST_F(CutShort, RoutesWithinAPlanAreShort) {
  Loaded loaded(objects("p", 40, "Place") + R"(
    var at: Place = p0
    var road(Place, Place): bool
    var seen(Place): bool
    primitive walk(to: Place) { cost 1  effect { at = to  seen(to) = not seen(to) } }
    compound go(goal: Place) {
      method there { pre at == goal }
      method on { pick next: Place  pre at != goal and road(at, next)  do walk(next), go(goal) }
    }
    compound main { do go(p39), go(p20), go(p38), go(p19) }
    require unread: at_end(seen(p0) or not seen(p0) or forall(p: Place, seen(p))))");
  for (int from = 0; from < 40; ++from) {
    for (const int step : {1, 19, 21, 39})
      loaded.set("road",
                 {loaded.object("p" + std::to_string(from)), loaded.object("p" + std::to_string((from + step) % 40))},
                 true);
  }
  EXPECT_TRUE(has_plan(find(loaded, 40'000)));
  EXPECT_EQ(plan_.score().cost, 5'000);
}

TEST_F(CutShort, ItWorksTowardsEachPartOfARequire) {
  const Loaded loaded(objects("l", 20, "Lamp") + R"(
    var lit(Lamp): bool
    var oil: int
    primitive flip(l: Lamp) { cost 1  effect { lit(l) = not lit(l) } }
    primitive fill { cost 1  effect { oil += 1 } }
    compound main { method stop {}  method one { pick l: Lamp  do flip(l), main }  method more { do fill, main } }
    def ready: bool = forall(l: Lamp, lit(l)) and not oil < 5
    require night: at_end(ready))");
  EXPECT_EQ(find(loaded, 100'000), Status::Feasible);
  EXPECT_EQ(plan_.score().cost, 25'000);
}

TEST_F(CutShort, TheLowerBoundCountsWhatTheStepsCannotClose) {
  std::string turns = "turn";
  for (int i = 1; i < 30; ++i) turns += ", turn";
  const Loaded loaded(R"(
    var damage: int
    var mix: int
    primitive jab { cost 1  effect { damage += 1  mix = (mix * 7 + 1) % 100003 } }
    primitive smash { pre mix % 3 != 1  cost 2  effect { damage += 5  mix = (mix * 11 + 2) % 100003 } }
    compound turn { method a { do jab }  method b { do smash } }
    prefer hurt: maximize(damage, 200)
    compound main { do )" +
                      turns + " }");
  EXPECT_EQ(find(loaded, 20'000), Status::Feasible);
  EXPECT_EQ(planner_.lower_bound(), (Score{0, 50'000, 30'000}));
  EXPECT_LT(plan_.score().penalty, 110'000);
}

// The heuristics work out for themselves which preferences a step concerns.
TEST_F(CutShort, APreferenceOverAWholeRowOfATableSeesEachOfItsCells) {
  const Loaded loaded(objects("g", 8, "Guard") + objects("p", 12, "Post") + R"(
    var at(Guard, Post): bool
    var mix: int = 1
    primitive send(g: Guard, p: Post) { pre not at(g, p)  cost mix % 10  effect { at(g, p) = true  mix = (mix * 75 + count(q: Post, at(g, q)) + 74) % 65537 } }
    compound order { pick g: Guard, p: Post  do send(g, p) }
    compound six { do order, order, order, order, order, order }
    compound main { do six, six }
    prefer single(g: Guard) weight 3: always(count(p: Post, at(g, p)) < 2))");
  EXPECT_EQ(find(loaded, 100'000), Status::Feasible);
  EXPECT_TRUE(detail::search_of(planner_)->incumbent().is_heuristic);
  EXPECT_EQ(planner_.progress().best, plan_.score());
  EXPECT_EQ(plan_.score().penalty, 3'000);
}

// The heuristics reach the best score long before the TabledSearch does.
TEST_F(CutShort, APlanOfTheHeuristicsSettlesNoTie) {
  const Loaded loaded(R"(
    var x: int
    var n: int
    primitive a { pre n < 10  effect { x = x * 2  n += 1 } }
    primitive b { pre n < 10  effect { x = x * 2 + 1  n += 1 } }
    compound step { method a { do a }  method b { do b } }
    compound loop { method stop {}  method more { do loop, step } }
    primitive end { pre n == 10 }
    compound main { do loop, end }
    prefer big: maximize(x, 896))");
  detail::search_of(planner_)->tuning() = {.tie_chase = 100, .heuristics_after = 0, .proof_horizon = 0};
  EXPECT_EQ(find(loaded, UINT64_MAX), Status::Optimal);
  EXPECT_EQ(loaded.steps_of(plan_), "b b b a a a a a a a end");
}

TEST_F(CutShort, TheHostIsAskedOfAGoalOnlyWhereAPlanEnds) {
  Library library = library_of({module_of(objects("c", 8, "Choice") + R"(
    var x: int = 1
    var size(Choice): int
    extern def approves(n: int): bool
    primitive start { effect { for c: Choice { x = (x * 75 + 74) % 65537  size(c) = x % 1000 } } }
    primitive take(c: Choice) { cost 1 + x % 97 / 90  effect { x = (x * 31 + size(c)) % 1000003 } }
    primitive rest { effect { x = 0 } }
    compound step { pick c: Choice  do take(c) }
    compound main { do start, step, step, step, step, step, step, step, step, step, step, rest }
    prefer seen: at_end(approves(x)))")});
  int questions = 0;
  const auto count = [](void* user, std::uint64_t, std::span<const Value>) {
    return Value(++*static_cast<int*>(user) > 0);
  };
  must(library.bind("approves", {count, &questions}));
  EXPECT_TRUE(has_plan(find(Loaded(std::move(library)), 100'000)));
  EXPECT_EQ(questions, 1);
}

// Few of the pairs will do, so a slice often ends in the middle of looking for one.
TEST_F(CutShort, SlicesChangeNothingAmongManyPicks) {
  const Loaded loaded(objects("c", 41, "Choice") + R"(
    var x: int = 1
    var size(Choice): int
    primitive start { effect { for c: Choice { x = (x * 75 + 74) % 65537  size(c) = x % 1000 } } }
    primitive take(a: Choice, b: Choice) { cost size(a) + x % 97  effect { x = (x * 31 + size(b)) % 1009 } }
    compound step {
      method pair { pick a: Choice, b: Choice  pre (size(a) * 7 + size(b) + x) % 601 == 0  do take(a, b) }
      method skip { cost 2000 }
    }
    compound seven { do step, step, step, step, step, step, step }
    compound main { do start, seven, seven })");
  ASSERT_EQ(find(loaded, 200'000), Status::Feasible);
  const std::string whole = loaded.steps_of(plan_);
  planner_.start(loaded.state, {.task = loaded.task("main"), .work_limit = 200'000});
  while (!planner_.advance(100)) {
  }
  EXPECT_EQ(planner_.take(plan_), Status::Feasible);
  EXPECT_EQ(loaded.steps_of(plan_), whole);
}

class OrderBy : public CutShort {
 protected:
  // Many pairs tie, and only those whose second cell is `wanted` have a plan.
  static Loaded pairs(int count, const std::string& wanted) {
    Loaded loaded(objects("c", count, "Cell") + R"(
      var height(Cell): int
      var at: Cell
      primitive jump(a: Cell, b: Cell) { effect { at = b } }
      primitive land(a: Cell) { pre at != none and )" +
                  wanted + R"( }
      compound main {
        pick a: Cell, b: Cell
        let drop = height(a) - height(b)
        order by drop
        do jump(a, b), land(a)
      })");
    for (int i = 0; i < count; ++i) loaded.set("height", {loaded.object("c" + std::to_string(i))}, i * 7 % 50);
    return loaded;
  }
};

TEST_F(OrderBy, ManyPicksFitInAGamesMemory) {
  const Loaded loaded = pairs(400, "true");
  EXPECT_EQ(find(loaded, 200'000), Status::Optimal);
  EXPECT_EQ(loaded.steps_of(plan_), "jump(c0,c7) land(c0)");
}

TEST_F(OrderBy, LaterBatchesKeepTheOrder) {
  for (int drop = -49; drop <= 49; drop += 7) {
    const Loaded loaded = pairs(60, "height(a) - height(at) >= " + std::to_string(drop) + " and a != c0");
    ASSERT_EQ(find(loaded, UINT64_MAX), Status::Optimal);
    const std::string expected = loaded.steps_of(plan_);
    Planner small({.memory = 30'000});
    ASSERT_EQ(small.find(loaded.state, {loaded.task("main")}, plan_), Status::Optimal);
    EXPECT_EQ(loaded.steps_of(plan_), expected);
    if (drop == 49) {
      EXPECT_GT(small.progress().work, 2 * planner_.progress().work);
    }
  }
}

}  // namespace
}  // namespace dandori
