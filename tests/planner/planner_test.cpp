// The Planner's promises that the random domains are too small or too tame to show.
#include <gtest/gtest.h>

#include <algorithm>
#include <map>
#include <set>

#include "search/search.hpp"
#include "support/counting_allocator.hpp"
#include "support/loaded.hpp"

namespace dandori {
namespace {

using test_support::CountingAllocator;
using test_support::Loaded;
using test_support::must;

class Planning : public ::testing::Test {
 protected:
  Status find(const Loaded& loaded, Query query = {}, std::string_view task = "main") {
    query.task = loaded.task(task);
    return planner_.find(loaded.state, query, plan_);
  }

  Planner planner_{{.memory = 64 << 20}};
  Plan plan_;
};

Loaded workload(const std::string& name, const Allocator& allocator = {}) {
  return Loaded(
      test_support::library_of({must(compile({{DANDORI_SOURCE_DIR "/benchmarks/workloads/" + name}}))}, allocator));
}

TEST(WarmSearch, AllocatesNothing) {
  for (const auto& [file, task] :
       {std::pair{"squad.htn", "root"}, {"rotation-4.htn", "main"}, {"stages.htn", "main"}}) {
    CountingAllocator counter;
    const Loaded loaded = workload(file, counter.allocator());
    Planner planner({.allocator = counter.allocator()});
    Plan plan;
    const Task root = loaded.task(task);
    const auto search_every_way = [&] {
      EXPECT_EQ(planner.find(loaded.state, {.task = root}, plan), Status::Optimal);
      EXPECT_EQ(planner.find(loaded.state, {.task = root, .details = true}, plan), Status::Optimal);
      planner.start(loaded.state, {root});
      while (!planner.advance(50)) {
      }
      EXPECT_EQ(planner.take(plan), Status::Optimal);
    };
    search_every_way();
    const std::size_t warm = counter.calls;
    EXPECT_GT(warm, 0);
    search_every_way();
    EXPECT_EQ(counter.calls, warm) << file;
  }
}

TEST(WarmSearch, NorDoesWritingToATableThatASearchHolds) {
  CountingAllocator counter;
  Loaded loaded(test_support::library_of({test_support::module_of(R"(
    type Actor capacity 5000
    object hero: Actor
    shared var health(Actor): int
    primitive main { cost health(hero) })")},
                                         counter.allocator()));
  Planner planner({.allocator = counter.allocator()});
  Plan plan;
  const Value hero[] = {loaded.object("hero")};
  const Var<Value> health = loaded.var("health");
  const Task main = loaded.task("main");
  std::size_t warm = 0;
  for (int frame = 1; frame <= 10; ++frame) {
    if (frame == 5) warm = counter.calls;
    planner.start(loaded.state, {main});
    must(loaded.world.set(health, hero, frame));
    planner.advance(100);
    ASSERT_EQ(planner.take(plan), Status::Optimal);
    EXPECT_EQ(plan.score().cost, (frame - 1) * 1000);
  }
  EXPECT_EQ(counter.calls, warm);
}

TEST_F(Planning, AWarmPlannerGivesWhatAColdOneDoes) {
  Loaded squad = workload("squad.htn");
  std::uint32_t bits = 1;
  for (int query = 0; query < 200; ++query) {
    bits = bits * 1664525 + 1013904223;
    for (int i = 0; i < 16; ++i)
      must(squad.state.set(must(squad.domain.var<bool>("b" + std::to_string(i))), (bits >> (8 + i) & 1) != 0));
    must(squad.state.set(must(squad.domain.var<int>("ammo")), static_cast<int>(bits >> 24) % 3));
    Planner cold({.memory = 1 << 16});
    Plan expected;
    ASSERT_EQ(cold.find(squad.state, {squad.task("root")}, expected), find(squad, {}, "root"));
    ASSERT_EQ(squad.steps_of(plan_), squad.steps_of(expected));
    ASSERT_EQ(planner_.progress().work, cold.progress().work);
  }
}

TEST_F(Planning, TheHostIsAskedOnceForTheSameArguments) {
  // The long way round makes the search start over, and bring in its other engines.
  Library library = test_support::library_of({test_support::module_of(R"(
    type Spot
    object a, b, c: Spot
    var at: Spot
    var laps: int
    extern def open(s: Spot): bool = true
    primitive go(s: Spot) { pre open(s)  effect { at = s  laps = (laps + 1) % 900 } }
    primitive rest { pre open(none) and open(c) and at == c and laps == 850 }
    compound wander { method on { pick s: Spot  do go(s), wander }  method stop {} }
    compound main { do wander, rest })")});
  std::vector<Value> asked;
  const auto answer = [](void* user, std::uint64_t, std::span<const Value> arguments) {
    static_cast<std::vector<Value>*>(user)->push_back(arguments[0]);
    return Value(true);
  };
  must(library.bind("open", {answer, &asked}));
  Loaded loaded(std::move(library));
  for (const bool details : {true, false, false}) {
    asked.clear();
    ASSERT_EQ(find(loaded, {.details = details}), Status::Optimal);
    EXPECT_GT(planner_.progress().work, 2000);
    EXPECT_EQ(asked.size(), 3);
    EXPECT_EQ(std::ranges::count(asked, loaded.object("c")), 1);
  }
}

TEST_F(Planning, ARememberedDefFollowsThePlanAndTheState) {
  Loaded loaded(R"(
    enum Slot { Left, Right }
    var held: Slot
    var load(Slot): int
    def heavy(s: Slot): bool = load(s) > 1
    primitive fill { pre not heavy(held)  cost 1  effect { load(held) += 1 } }
    primitive swap { pre heavy(held)  effect { held = Right } }
    compound main { method more { do fill, main }  method other { pre held == Left  do swap, main }  method done { pre heavy(Right) } })");
  ASSERT_EQ(find(loaded), Status::Optimal);
  EXPECT_EQ(loaded.steps_of(plan_), "fill fill swap fill fill");
  loaded.set("load", {must(loaded.library.member("Slot", "Left"))}, 2);
  ASSERT_EQ(find(loaded), Status::Optimal);
  EXPECT_EQ(loaded.steps_of(plan_), "swap fill fill");
}

// There are more of them than there are bits for facts.
TEST_F(Planning, ConditionsThatAreTestedAheadFollowThePlanAndTheState) {
  std::string methods;
  for (int i = 1; i <= 40; ++i) {
    const std::string number = std::to_string(i);
    methods += "method m" + number + " { pre open and price(ware) == " + number + "  do pay(" + number + ") }\n";
  }
  Loaded loaded(R"(
    type Ware capacity 500
    object salt, silk: Ware
    var ware: Ware = salt
    var price(Ware): int = 3
    def open: bool = price(silk) > 0
    def shut: bool = not open
    primitive pay(amount: int) { effect { price(salt) += 1 } }
    primitive turn { effect { ware = silk } }
    compound buy { method leave { pre not open  do turn } method stay { pre shut  do turn } )" +
                methods + R"( }
    compound main { do buy, buy, turn, buy }
    prefer any: sometime(did(pay)))");
  const auto steps = [&] { return find(loaded) == Status::Optimal ? loaded.steps_of(plan_) : "none"; };
  EXPECT_EQ(steps(), "pay(3) pay(4) turn pay(3)");
  loaded.set("price", {loaded.object("salt")}, 39);
  EXPECT_EQ(steps(), "pay(39) pay(40) turn pay(3)");
  loaded.set("price", {loaded.object("silk")}, 0);
  EXPECT_EQ(steps(), "turn turn turn turn");
}

TEST_F(Planning, AConditionThatIsTestedAheadSparesTheHostNoQuestion) {
  Library library = test_support::library_of({test_support::module_of(R"(
    enum Hand { Left, Right }
    var hand: Hand
    var armed(Hand): bool
    extern def clear: bool
    primitive rest {}
    compound main { method fight { pre clear and armed(hand) }  method idle { do rest } }
    prefer any: sometime(did(rest)))")});
  int asked = 0;
  const auto clear = [](void* user, std::uint64_t, std::span<const Value>) {
    return Value(++*static_cast<int*>(user) != 0);
  };
  must(library.bind("clear", {clear, &asked}));
  ASSERT_EQ(find(Loaded(std::move(library))), Status::Optimal);
  EXPECT_EQ(asked, 1);
}

// Each clause could take `n * m` or `load(hand)` from an earlier one, which is right for only some.
TEST_F(Planning, AStepReusesOnlyWhatItHasWorkedOutAndNotOverwritten) {
  const auto result = [&](const std::string& clauses) {
    const Loaded loaded(R"(
      enum Hand { Left, Right }
      var hand: Hand
      var load(Hand): int = 5
      var n: int = 2
      var m: int = 3
      var out: int
      var fuse: timer = 4
      primitive step { )" +
                        clauses + R"( }
      primitive show(value: int) {}
      compound after { do show(out) }
      compound main { do step, after })");
    return find(loaded) == Status::Optimal ? plan_.steps()[1].arguments[0].as_int() : -1;
  };
  EXPECT_EQ(result("pre n * m > 0  cost n * m  effect { out = n * m + n / m + m * m }"), 15);
  EXPECT_EQ(result("pre n * m > 0  effect { n = 4  out = n * m }"), 12);
  EXPECT_EQ(result("pre n * m > 0  effect { n = m  out = n * m }"), 9);
  EXPECT_EQ(result("pre n > 0 or n * m > 0  effect { out = n * m }"), 6);
  EXPECT_EQ(result("effect { if n == 0 { out = n * m }  out = n * m }"), 6);
  EXPECT_EQ(result("pre n * m > 0  effect { for h: Hand { out = n * m  n += 1 } }"), 9);
  EXPECT_EQ(result("pre load(hand) > 0  effect { load(hand) = 7  out = load(hand) }"), 7);
  EXPECT_EQ(result("pre fuse * 2 > 0  duration 1  effect { out = floor(fuse * 2) }"), 6);
  std::string sum = "0";
  for (int i = 2; i <= 20; ++i) sum += " + n * " + std::to_string(i);
  EXPECT_EQ(result("pre " + sum + " > 0  effect { out = " + sum + " }"), 418);
}

TEST_F(Planning, AMethodHandsItsOnlyStepItsArgumentsInAnyOrder) {
  const Loaded loaded(R"(
    primitive show(a: int, b: int) { cost 1 }
    compound swap(a: int, b: int) { do show(b, a) }
    compound shift(a: int, b: int) { do show(b, 9) }
    compound watched(a: int, b: int) { do show(b, 9) }
    compound main { do swap(1, 2), shift(3, 4), watched(5, 6) }
    require seen: sometime(starts(watched(5, 6))))");
  ASSERT_EQ(find(loaded), Status::Optimal);
  EXPECT_EQ(loaded.steps_of(plan_), "show(2,1) show(4,9) show(6,9)");
}

TEST_F(Planning, ASearchWritesToManyCellsOfLargeTablesAndTheNextSeesNone) {
  Loaded loaded(R"(
    type Plot capacity 30
    object a, b, c, d, e, f: Plot
    var crop(Plot, Plot): int = 1
    shared var toll(Plot, Plot): int = 1
    primitive sow { effect { for x: Plot { for y: Plot { crop(x, y) += 1  toll(y, x) += crop(x, y) + crop(y, none) } } } }
    primitive reap { cost sum(x: Plot, sum(y: Plot, crop(x, y) * 10 + toll(x, y))) }
    compound main { do sow, reap })");
  for (int round = 0; round < 2; ++round) {
    ASSERT_EQ(find(loaded), Status::Optimal);
    EXPECT_EQ(plan_.score().cost, 36 * 24 * 1000);
  }
}

// `strong` takes 10 off, so `other` is only searched if it might take off more.
TEST_F(Planning, AMethodThatCannotMoveAGaugeFarEnoughIsLeftOut) {
  const auto search = [&](const std::string& effect, const std::string& amount = "health(target)") {
    const Loaded loaded(R"(
      type Foe
      object orc, rat: Foe
      var target: Foe = orc
      var health(Foe): int = 50
      var rage: int = 6
      primitive strong { expect { health(orc) -= 10 } }
      primitive other { expect { )" +
                        effect + R"( } }
      compound main { method first { do strong }  method second { do other, other } }
      prefer hurt: minimize()" +
                        amount + ")");
    EXPECT_EQ(find(loaded), Status::Optimal);
    return loaded.steps_of(plan_);
  };
  EXPECT_EQ(search("health(orc) = health(orc) - 5"), "strong");
  const std::uint64_t searched = planner_.progress().work;
  EXPECT_EQ(search("health(orc) -= 5"), "strong");
  EXPECT_LT(planner_.progress().work, searched);
  for (const char* effect :
       {"health(orc) -= 6", "health(orc) += -6", "health(orc) -= 3  health(orc) -= 3", "health(orc) = 1",
        "health(orc) -= rage", "for f: Foe { health(orc) -= 3 }", "health(orc) += -2147483647 - 1",
        "if rage == 0 { health(orc) -= 1 } else { health(orc) -= 6 }"}) {
    EXPECT_EQ(search(effect), "other other") << effect;
  }
  EXPECT_EQ(search("rage -= 3", "health(target) * rage"), "other other");
}

TEST_F(Planning, AMethodThatMayWinByTheLeastMarginIsSearched) {
  const auto search = [&](const std::string& rest) {
    const Loaded loaded(R"(
      var health: int = 50
      primitive hit { effect { health -= 1 } }
      primitive wait {}
      compound attack { method once { do hit }  method twice { do hit, hit } }
      compound stall { method first { do wait }  method second { do wait, wait } })" +
                        rest);
    EXPECT_EQ(find(loaded), Status::Optimal);
    return loaded.steps_of(plan_);
  };
  EXPECT_EQ(search("compound main { do attack }  prefer p: minimize(health)"), "hit hit");
  EXPECT_EQ(search("compound main { do stall }  prefer p: sometime(did(stall.second))"), "wait wait");
  EXPECT_EQ(search("compound main { do stall }  prefer p: sometime(starts(stall.second))"), "wait wait");
  EXPECT_EQ(
      search("compound main { do attack, wait }  prefer p weight 9: sometime(did(wait))  prefer q: minimize(health)"),
      "hit hit wait");
}

TEST_F(Planning, ConditionsThatDifferOnlyInTheirComparisonAreTestedApart) {
  const Loaded loaded(R"(
    enum Hand { Left, Right }
    var hand: Hand
    var load(Hand): int = 1
    primitive show(n: int) {}
    compound main {
      method a { pre load(hand) < 1  do show(1) }
      method b { pre 2 < load(hand)  do show(2) }
      method c { pre load(hand) <= 1 and load(hand) < 2  do show(3) }
    }
    prefer any: sometime(did(show)))");
  ASSERT_EQ(find(loaded), Status::Optimal);
  EXPECT_EQ(loaded.steps_of(plan_), "show(3)");
}

// Left recursion leaves it to the TabledSearch, which loads its states instead of stepping to them.
TEST_F(Planning, AConditionThatIsFalseAtFirstCanComeTrueInALeftRecursion) {
  const Loaded loaded(R"(
    enum Hand { Left, Right }
    var hand: Hand
    var load(Hand): int
    primitive fill { pre load(hand) < 3  cost 1  effect { load(hand) += 1 } }
    primitive leave {}
    compound add { method real { do fill }  method idle { pre load(hand) == 9 } }
    compound gather { method more { do gather, add }  method done {} }
    compound finish { method full { pre load(hand) == 2  do leave }  method never { pre load(hand) == 9 } }
    compound main { do gather, finish }
    prefer any: sometime(did(leave)))");
  detail::search_of(planner_)->tuning() = {.tabled_after = 1, .depth_first_turn = 1, .tabled_turn = 1 << 20};
  ASSERT_EQ(find(loaded), Status::Optimal);
  EXPECT_EQ(loaded.steps_of(plan_), "fill fill leave");
}

TEST_F(Planning, AGaugeIsNoneIfThePlanCanChangeItsCell) {
  Loaded loaded(R"(
    type Foe
    object orc, rat: Foe
    var target: Foe = orc
    var health(Foe): int = 50
    primitive strike { expect { health(target) -= 10 } }
    primitive turn { effect { target = rat } }
    compound main { method first { do strike }  method second { do turn, turn } }
    prefer hurt: minimize(health(target)))");
  loaded.set("health", {loaded.object("rat")}, 1);
  ASSERT_EQ(find(loaded), Status::Optimal);
  EXPECT_EQ(loaded.steps_of(plan_), "turn turn");
}

TEST_F(Planning, FallbacksAreTriedLastOnlyWhereThatChangesNoResult) {
  const auto with = [](const std::string& fight) {
    return Loaded(R"(
      var ready: bool = true
      extern def able: bool = true
      primitive rest {}
      primitive hit { pre ready }
      compound limp { method only { fallback  do hit } }
      compound far { do limp }
      compound any { method a { cost 1  do hit }  method b { cost 1 }  method c { cost 1 }  method d { cost 1 } }
      compound main { method idle { fallback  do rest }  method fight { )" +
                  fight + " } }");
  };
  Loaded plain = with("cost 1  do hit");
  ASSERT_EQ(find(plain), Status::Optimal);
  EXPECT_EQ(plain.steps_of(plan_), "hit");
  const std::uint64_t reordered = planner_.progress().work;
  ASSERT_EQ(find(plain, {.first = true}), Status::Feasible);
  EXPECT_EQ(plain.steps_of(plan_), "rest");
  plain.set("ready", {}, false);
  ASSERT_EQ(find(plain), Status::Optimal);
  EXPECT_EQ(plain.steps_of(plan_), "rest");

  ASSERT_EQ(find(with("pre able  cost 1  do hit")), Status::Optimal);
  EXPECT_GT(planner_.progress().work, reordered);
  const Loaded tie = with("do far");
  ASSERT_EQ(find(tie), Status::Optimal);
  EXPECT_EQ(tie.steps_of(plan_), "rest");
  const Loaded large = with("do any, any, any, any, any");
  ASSERT_EQ(find(large, {.work_limit = 8}), Status::Feasible);
  EXPECT_EQ(large.steps_of(plan_), "rest");
}

TEST_F(Planning, AMethodThatCannotWinIsStillSearchedIfThatAsksTheHost) {
  for (const char* asker : {"primitive look { pre clear }", "primitive look {}  prefer wary: before(look, clear)"}) {
    Library library = test_support::library_of({test_support::module_of(std::string(asker) + R"(
      var done: bool
      extern def clear: bool
      primitive work { cost 1  effect { done = true } }
      compound main { method good { do work }  method idle { do look, look } }
      prefer finished: at_end(done))")});
    int asked = 0;
    const auto clear = [](void* user, std::uint64_t, std::span<const Value>) {
      return Value(++*static_cast<int*>(user) != 0);
    };
    must(library.bind("clear", {clear, &asked}));
    ASSERT_EQ(find(Loaded(std::move(library))), Status::Optimal);
    EXPECT_EQ(asked, 1) << asker;
  }
}

// The least score has to cross the ring against the order in which linking goes round it.
TEST_F(Planning, TheOnlyWayOutOfALongRecursionIsFound) {
  std::string source = "primitive pay { cost 1 }\ncompound t0 { method on { do t1 }  method out { do pay } }\n";
  for (int i = 1; i < 40; ++i) {
    source += "compound t" + std::to_string(i) + " { method on { cost 1  do t" + std::to_string(std::min(i + 1, 39)) +
              " }  method back { cost 1  do t" + std::to_string(i - 1) + " } }\n";
  }
  ASSERT_EQ(find(Loaded(source + "compound main { method dear { cost 50 }  method far { do t39 } }")), Status::Optimal);
  EXPECT_EQ(plan_.score().cost, 40'000);
}

TEST_F(Planning, TheFirstPlanIsTheSameWhereverATurnEnds) {
  const Loaded loaded(R"(
    primitive quick {}
    primitive slow {}
    compound wait(n: int) { method more { pre n > 0  do wait(n - 1) }  method over { pre n == 0 } }
    compound main { method late { fallback  do wait(300), slow }  method soon { do quick } })");
  for (std::int64_t turn = 1; turn <= 20; ++turn) {
    detail::search_of(planner_)->tuning() = {.tabled_after = 1, .depth_first_turn = 1, .tabled_turn = turn};
    ASSERT_EQ(find(loaded, {.first = true}), Status::Feasible);
    EXPECT_EQ(loaded.steps_of(plan_), "slow") << turn;
  }
}

TEST_F(Planning, AnEndlessFreeBranchHidesNoPlan) {
  const Loaded loaded(R"(
    var n: int
    primitive tick { effect { n += 1 } }
    primitive pay { cost 1 }
    compound main { method on { do tick, main }  method never { pre n < 0 }  method out { do pay } })");
  EXPECT_EQ(find(loaded, {.work_limit = 100'000}), Status::Feasible);
  EXPECT_EQ(plan_.score().cost, 1000);
}

TEST_F(Planning, LeftRecursionKeepsDepthFirstOrderAmongTooManyPlansToList) {
  // Depth-first search would meet its first plan only after some 2^59 that end in the wrong place.
  const Loaded loaded(R"(
    var x: int
    primitive left {}
    primitive right { effect { x += 1 } }
    compound path(n: int) {
      method start { pre n == 0 }
      method l { pre n > 0  do path(n - 1), left }
      method r { pre n > 0  do path(n - 1), right }
    }
    compound main { do path(60) }
    require far: at_end(x == 59))");
  ASSERT_EQ(find(loaded), Status::Optimal);
  std::string expected;
  for (int i = 0; i < 59; ++i) expected += "right ";
  EXPECT_EQ(loaded.steps_of(plan_), expected + "left");
}

TEST_F(Planning, EndlessLeftRecursionWithoutAPlanIsProvenSo) {
  const Loaded loaded(R"(
    var x: int
    primitive bump { effect { x = (x + 2) % 10 } }
    compound main { method more { do main, bump }  method none_yet {} }
    require odd: at_end(x == 3))");
  EXPECT_EQ(find(loaded), Status::NoPlan);
  EXPECT_EQ(find(loaded, {.first = true}), Status::NoPlan);
}

TEST_F(Planning, RunningOutOfMemoryKeepsTheBestPlanSoFar) {
  const Loaded loaded = workload("rotation-7.htn");
  std::set<Status> seen;
  for (std::size_t memory = 0; memory < 40'000; memory += 1777) {
    Planner small({.memory = memory});
    const Status status = small.find(loaded.state, {.task = loaded.task("main"), .work_limit = 3000}, plan_);
    seen.insert(status);
    EXPECT_EQ(plan_.steps().size(), has_plan(status) ? 7 : 0);
    EXPECT_TRUE(has_plan(status) || small.progress().out_of_room);
  }
  EXPECT_EQ(seen, (std::set{Status::Feasible, Status::Limit}));
}

TEST_F(Planning, NoStackFollowsTheDepthOfAPlan) {
  const Loaded loaded = workload("countdown.htn");
  const Value depth[] = {60'000};
  ASSERT_EQ(find(loaded, {.arguments = depth, .details = true}, "nest"), Status::Optimal);
  EXPECT_EQ(plan_.steps().size(), 120'000);
  EXPECT_EQ(std::ranges::max(plan_.tree(), {}, &PlanNode::depth).depth, 60'000);
}

TEST_F(Planning, ShuffleDependsOnlyOnTheSeed) {
  const Loaded loaded(R"(
    primitive a {}  primitive b {}  primitive c {}  primitive dear { cost 1 }
    compound main { shuffle  method a { do a }  method b { do b }  method dear { do dear }  method c { do c } })");
  std::map<std::string, int> counts;
  for (std::uint64_t seed = 0; seed < 300; ++seed) {
    find(loaded, {.seed = seed});
    const std::string first = loaded.steps_of(plan_);
    find(loaded, {.details = true, .seed = seed});
    EXPECT_EQ(loaded.steps_of(plan_), first);
    ++counts[first];
  }
  EXPECT_EQ(counts.size(), 3);
  for (const char* name : {"a", "b", "c"}) EXPECT_NEAR(counts[name], 100, 30);
}

TEST_F(Planning, ArithmeticSaturatesInTheSearchAsInTheReplay) {
  Loaded loaded(R"(
    var n: int = 2147483640
    var low: int = -2147483640
    var x: float = 3e38
    var zero: float
    primitive push { effect { n += 100  low -= 100  x = x * x  zero = -1.0 * zero / zero } }
    primitive show(a: int, b: int, c: float, d: float) { pre d == 0 and not (c < 3.4e38) }
    compound after { do show(n + 1, low - 1, x + x, zero * -1.0) }
    compound main { do push, after })");
  ASSERT_EQ(find(loaded, {.details = true}), Status::Optimal);
  const std::vector<Value> expected = {2147483647, -2147483647 - 1, std::numeric_limits<float>::max(), 0.0F};
  EXPECT_TRUE(std::ranges::equal(plan_.steps()[1].arguments, expected));
  EXPECT_EQ(plan_.warnings().size(), 7);
}

TEST_F(Planning, TheSearchSubtractsTheLeastIntAndSaturatesDownward) {
  Loaded loaded(R"(
    var n: int = -1
    var x: float = 3e38
    var y: float = -2
    primitive show(a: int, b: float, c: float, d: float, e: float) {}
    compound main { do show(n - (-2147483647 - 1), x * y, x / (y / 8), min(x, y), max(y, x)) })");
  ASSERT_EQ(find(loaded), Status::Optimal);
  constexpr float kLowest = std::numeric_limits<float>::lowest();
  const std::vector<Value> expected = {2147483647, kLowest, kLowest, -2.0F, 3e38F};
  EXPECT_TRUE(std::ranges::equal(plan_.steps()[0].arguments, expected));
}

TEST_F(Planning, AQueryThatDoesNotFitIsRefused) {
  Loaded loaded("type A  type B  object b: B  primitive main(a: A) {}");
  for (const std::vector<Value>& arguments : {std::vector<Value>(), {1}, {loaded.object("b")}, {Value(), Value()}}) {
    EXPECT_EQ(find(loaded, {.arguments = arguments}), Status::BadQuery);
  }
  EXPECT_EQ(planner_.find(loaded.state, {Task{99}}, plan_), Status::BadQuery);
  const Value nobody[] = {Value()};
  EXPECT_EQ(find(loaded, {.arguments = nobody}), Status::Optimal);
  EXPECT_EQ(planner_.take(plan_), Status::BadQuery);
  EXPECT_TRUE(plan_.steps().empty());
}

}  // namespace
}  // namespace dandori
