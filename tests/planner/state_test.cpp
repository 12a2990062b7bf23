// Variables, tables and objects that come and go.
#include <gtest/gtest.h>

#include <algorithm>
#include <set>

#include "support/loaded.hpp"
#include "support/random_terms.hpp"

namespace dandori {
namespace {

using test_support::Loaded;
using test_support::must;

TEST(States, ABoolThatWasReadIsComparedAndNotTested) {
  Loaded loaded("var on: bool");
  const Var<bool> on = must(loaded.domain.var<bool>("on"));
  static_assert(!std::is_constructible_v<bool, decltype(loaded.state.get(on))>);
  EXPECT_TRUE(loaded.state.get(on) == false);
  EXPECT_TRUE(loaded.state.get(on) != loaded.world.get(on));
  EXPECT_FALSE(loaded.world.get(on).has_value());
}

TEST(States, ACloneAsksAsItsOriginalUnlessToldOtherwise) {
  Library library = test_support::library_of(
      {test_support::module_of("extern def who: int = 0  primitive say(n: int) {}  compound main { do say(who) }")});
  const auto answer = [](void*, std::uint64_t asker, std::span<const Value>) { return Value(static_cast<int>(asker)); };
  must(library.bind("who", {answer}));
  Loaded loaded(std::move(library));
  const State original = must(State::create(loaded.domain, loaded.world, 7));
  const auto said_by = [&](const State& state) {
    Plan plan;
    Planner().find(state, {loaded.task("main")}, plan);
    return loaded.steps_of(plan);
  };
  EXPECT_EQ(said_by(must(original.clone())), "say(7)");
  EXPECT_EQ(said_by(must(original.clone(0))), "say(0)");
}

TEST(States, RefuseValuesThatDoNotFit) {
  Loaded loaded(
      "enum A { X }  enum B { Y }  var on: bool  var n: int  var f: float  var a: A  var t(A): int  shared var s: int");
  State& state = loaded.state;
  EXPECT_EQ(loaded.domain.var<int>("on").error().code(), Code::WrongType);
  EXPECT_EQ(loaded.domain.var<int>("m").error().code(), Code::NotFound);
  EXPECT_EQ(state.set(Var<int>{loaded.var("on").id}, 3), Code::WrongType);
  EXPECT_EQ(state.set(Var<bool>{loaded.var("n").id}, true), Code::WrongType);
  EXPECT_EQ(state.set(Var<bool>{1000}, true), Code::NotFound);
  EXPECT_EQ(state.set(must(loaded.domain.var<int>("s")), 1), Code::Shared);
  EXPECT_EQ(state.set(must(loaded.domain.var<int>("t")), 1), Code::WrongType);
  EXPECT_EQ(state.set(loaded.var("f"), std::numeric_limits<float>::infinity()), Code::WrongType);
  EXPECT_EQ(state.set(loaded.var("a"), must(loaded.library.member("B", "Y"))), Code::WrongType);
  EXPECT_EQ(state.get(loaded.var("on")), Value(false));
  EXPECT_EQ(state.get(loaded.var("n")), Value(0));
}

class Capacities : public ::testing::TestWithParam<int> {};

// The capacity decides whether the tables are inline, dense or sparse.
TEST_P(Capacities, ARemovedObjectLeavesNothingForItsSuccessor) {
  Loaded loaded("type Actor capacity " + std::to_string(GetParam()) + R"(
    object hero: Actor
    var target: Actor = hero
    var fears(Actor, Actor): bool
    var friend(Actor): Actor
    shared var health(Actor): int = 100
    shared var leader: Actor
    primitive hit(a: Actor) {}
    compound main { pick a: Actor  pre fears(hero, a)  do hit(a) })");
  const Value hero = loaded.object("hero");
  const Value wolf = must(loaded.world.spawn("Actor", 1));
  const Value boar = must(loaded.world.spawn("Actor", 2));
  for (const Value beast : {wolf, boar}) loaded.set("fears", {hero, beast}, true);
  loaded.set("target", {}, wolf);
  loaded.set("leader", {}, wolf);
  loaded.set("friend", {hero}, wolf);
  loaded.set("health", {wolf}, 5);
  const State earlier = must(loaded.state.clone());

  must(loaded.world.remove(wolf));
  const Value newcomer = must(loaded.world.spawn("Actor", 3));
  EXPECT_EQ(loaded.world.remove(wolf), Code::Stale);
  EXPECT_EQ(loaded.state.set(loaded.var("target"), wolf), Code::Stale);
  for (const State* state : {&std::as_const(loaded.state), &earlier}) {
    EXPECT_EQ(state->get(loaded.var("target")), Value());
    EXPECT_EQ(state->get(loaded.var("leader")), Value());
    EXPECT_EQ(state->get(loaded.var("friend"), {&hero, 1}), Value());
    EXPECT_EQ(state->get(loaded.var("health"), {&newcomer, 1}), Value(100));
    Plan plan;
    Planner({.memory = 1 << 16}).find(*state, {loaded.task("main")}, plan);
    EXPECT_EQ(loaded.steps_of(plan), "hit(#2)");
  }
}
INSTANTIATE_TEST_SUITE_P(Tables, Capacities, ::testing::Values(2, 100, 3000));

TEST(Tables, AJoinListsTheTrueCellsInMemberOrderAfterAnyWrites) {
  Library library = test_support::library_of({test_support::module_of(R"(
    type Place
    type Inn: Place
    var road(Place, Place): bool
    var after: int
    var number(Place): int
    primitive go(p: Place) {}
    compound from(a: Place) { pick b: Place  pre road(a, b) and number(b) > after  do go(b) }
    compound to(b: Place) { pick a: Inn  pre road(a, b) and number(a) > after  do go(a) })")});
  constexpr int kPlaces = 2500;
  const auto name = [](int place) { return "p" + std::to_string(place); };
  for (int place = 1; place <= kPlaces; ++place) must(library.declare(place % 3 == 0 ? "Inn" : "Place", name(place)));
  Loaded loaded(std::move(library));
  for (int place = 1; place <= kPlaces; ++place) loaded.set("number", {loaded.object(name(place))}, place);

  const Value hub = loaded.object("p7");
  test_support::Dice dice(1);
  std::set<int> linked;
  Planner planner({.memory = 1 << 16});
  Plan plan;
  for (int round = 0; round < 300; ++round) {
    const bool adds = linked.size() < 5 || dice.chance(55);
    const int place =
        adds ? 1 + dice.below(kPlaces) : *std::next(linked.begin(), dice.below(static_cast<int>(linked.size())));
    adds ? static_cast<void>(linked.insert(place)) : static_cast<void>(linked.erase(place));
    loaded.set("road", {hub, loaded.object(name(place))}, adds);
    loaded.set("road", {loaded.object(name(place)), hub}, adds);
    const int after = dice.below(kPlaces);
    loaded.set("after", {}, after);
    for (const bool inns : {false, true}) {
      const auto next =
          std::ranges::find_if(linked, [&](int each) { return each > after && (!inns || each % 3 == 0); });
      planner.find(loaded.state, {loaded.task(inns ? "to" : "from"), {&hub, 1}}, plan);
      ASSERT_EQ(loaded.steps_of(plan), next == linked.end() ? "" : "go(" + name(*next) + ")");
      ASSERT_LT(planner.progress().work, 2 * linked.size() + 10);
    }
  }
}

}  // namespace
}  // namespace dandori
