// Vectors and bodies in plans, and between the host and a State.
#include <gtest/gtest.h>

#include <limits>

#include "dandori/layers.hpp"
#include "dandori/vectors.hpp"
#include "support/loaded.hpp"

namespace dandori::test_support {
namespace {

std::string plan_of(const Loaded& loaded, std::span<const Value> arguments = {}) {
  Planner planner;
  Plan plan;
  const Status status =
      planner.find(loaded.state, {.task = loaded.task("main"), .arguments = arguments, .details = true}, plan);
  std::string text = has_plan(status) ? loaded.steps_of(plan) : std::string(describe(status));
  for (const Warning& warning : plan.warnings()) text.append("; ").append(warning.message);
  return text;
}

// The state keeps the compiler and the linker from folding it.
std::string vector_value(const std::string& expression, Up up = Up::Y) {
  Loaded loaded("var one: float = 1  primitive is(v: vec3) {}  compound main { do is(" + expression + ") }");
  must(loaded.world.set_up(up));
  return plan_of(loaded);
}

TEST(Vectors, RotateAboutTheAxisThatIsUp) {
  EXPECT_EQ(vector_value("rotate(vec3(one, 2, 0), 90)"), "is([0,2,-1])");
  EXPECT_EQ(vector_value("rotate(vec3(one, 0, 2), 90)", Up::Z), "is([0,1,2])");
  EXPECT_EQ(vector_value("rotate(vec3(one, 2, 3), 37)"), "is(" + text_of(rotate({1, 2, 3}, 37)) + ")");
}

TEST(Vectors, ZeroHasNoDirectionAndThatIsNoFault) {
  EXPECT_EQ(vector_value("normalize(vec3(one - 1, 0, 0))"), "is([0,0,0])");
  EXPECT_EQ(vector_value("vec3(angle(vec3(one - 1, 0, 0), vec3(1, 0, 0)), 0, 0)"), "is([0,0,0])");
  EXPECT_EQ(vector_value("vec3(1, 1, 1) / (one - 1)"), "is([0,0,0]); a division by zero gave 0");
}

TEST(Vectors, TheBranchThatIsNotTakenHasNoFault) {
  EXPECT_EQ(vector_value("if one > 0 then vec3(1, 2, 3) else vec3(1, 1, 1) * (1 / (one - 1))"), "is([1,2,3])");
}

TEST(Vectors, NestingCostsNoMoreThanItsLength) {
  std::string expression = "vec3(one, 0, 0)";
  for (int i = 0; i < 40; ++i) expression = "normalize(" + expression + " * 2)";
  EXPECT_EQ(vector_value(expression), "is([1,0,0])");
}

TEST(Vectors, AddUpOverASource) {
  EXPECT_EQ(vector_value("sum(i in 1..3, normalize(vec3(0, i * one, 0)) + vec3(i, 0, 1))"), "is([6,3,3])");
  EXPECT_EQ(vector_value("sum(p in line(vec3(one, 0, 0), vec3(3, 0, 0), 1), p) / 3"), "is([2,0,0])");
  EXPECT_EQ(plan_of(Loaded(R"(
    const stops: list<vec3> = [vec3(1, 2, 3), vec3(10, 20, 30)]
    primitive is(v: vec3, n: int) {}
    compound main { let all = sum(p in stops, p)  let n = 7  do is(all, n) })")),
            "is([11,22,33],7)");
}

TEST(Vectors, AreOneValueToTheHost) {
  Loaded loaded(R"(
    var aim: vec3 = vec3(1, 2, 3)
    primitive go(n: int, p: vec3, last: bool) {}
    compound main(p: vec3, n: int) { pick q in [p, aim]  pre q.x == 1  do go(n, p + q, true) })");
  const Value arguments[] = {Vec3{5, 5, 5}, 7};
  EXPECT_EQ(plan_of(loaded, arguments), "go(7,[6,7,8],true)");
  const Value too_many[] = {5.0F, 5.0F, 5.0F, 7};
  EXPECT_EQ(plan_of(loaded, too_many), "bad_query");

  const Var<Vec3> aim = must(loaded.domain.var<Vec3>("aim"));
  must(loaded.state.set(aim, {4, -0.0F, 6}));
  EXPECT_EQ(loaded.state.get(aim), (Vec3{4, 0, 6}));
  EXPECT_EQ(loaded.state.set(aim, {0, 0, std::numeric_limits<float>::infinity()}), Code::WrongType);
  EXPECT_EQ(loaded.state.set(loaded.var("aim.y"), 1.0F), Code::WrongType);
  EXPECT_EQ(loaded.state.get(aim), (Vec3{4, 0, 6}));
  must(loaded.state.reset(aim));
  EXPECT_EQ(loaded.state.get(aim), (Vec3{1, 2, 3}));
}

TEST(Vectors, AToleranceDropsSmallWritesButNotTheirSum) {
  Loaded loaded("var gap: float tolerance 0.5  shared var mark: vec3 tolerance 1");
  const Var<float> gap = must(loaded.domain.var<float>("gap"));
  for (const float value : {0.2F, -0.4F, 0.4F}) must(loaded.state.set(gap, value));
  EXPECT_EQ(loaded.state.get(gap), 0.0F);
  must(loaded.state.set(gap, 0.5F));
  EXPECT_EQ(loaded.state.get(gap), 0.5F);
  const Var<Vec3> mark = must(loaded.domain.var<Vec3>("mark"));
  must(loaded.world.set(mark, {0.6F, 0, 0.6F}));
  EXPECT_EQ(loaded.world.get(mark), Vec3());
  must(loaded.world.set(mark, {0.8F, 0, 0.8F}));
  EXPECT_EQ(loaded.world.get(mark), (Vec3{0.8F, 0, 0.8F}));
}

TEST(Vectors, ListsCompareWholeItems) {
  Loaded loaded(R"(
    const home: vec3 = vec3(1, 0, 0)
    var route: list<vec3> = [vec3(1, 0, 2), home, vec3(3, 0, 0)]
    primitive edit { effect { remove(route, home)  push(route, vec3(0, 9, 0))  route[0].y = 4 } }
    primitive go(p: vec3) { pre contains(route, p) and not contains(route, home) }
    compound main { do edit, for p in route { go(p) } })");
  EXPECT_EQ(plan_of(loaded), "edit go([1,4,2]) go([3,0,0]) go([0,9,0])");
  const Value items[] = {Vec3{1, 0, 0}};
  must(loaded.state.set_list(loaded.var("route"), items));
  EXPECT_EQ(plan_of(loaded), "edit go([0,4,0])");
}

TEST(Vectors, TablesSkillsAndTheHostGiveThem) {
  Library library = library_of({module_of(R"(
    enum Post { gate, well }
    var spot(Post): vec3 = {well: vec3(0, 0, 7), _: vec3(1, 1, 1)}
    extern def wind(at: vec3): vec3 = vec3(9, 9, 9)
    primitive go(p: vec3) {}
    compound main {}
    skill Round(home: vec3, stops: list<vec3>) {
      extend main { do go(home), for p in stops { go(p) }, go(spot(gate)), go(wind(spot(well))) }
    })")});
  int questions = 0;
  const auto wind = [](void* count, std::uint64_t, std::span<const Value> arguments) {
    ++*static_cast<int*>(count);
    return Value(arguments[0].as_vec3() * 2);
  };
  must(library.bind("wind", {wind, &questions}));
  const SkillValue stops[] = {Vec3{2, 0, 0}, Vec3{3, 0, 0}};
  const SkillArgument with[] = {{"home", Vec3{0, 1, 0}}, {"stops", {}, stops}};
  const SkillUse use = {.skill = "Round", .with = with};
  EXPECT_EQ(plan_of(Loaded(std::move(library), {.skills = {&use, 1}})),
            "go([0,1,0]) go([2,0,0]) go([3,0,0]) go([1,1,1]) go([0,0,14])");
  EXPECT_EQ(questions, 1);
}

TEST(Bodies, PlacingPassesOverWhatItCannotTake) {
  Loaded loaded("type Actor placed capacity 2  type Prop placed  type Idea  object rock: Prop  object hope: Idea");
  const Value gone = must(loaded.world.spawn("Actor"));
  must(loaded.world.place({{{gone, {1, 1, 1}, {0, 0, 1}}}}));
  must(loaded.world.remove(gone));
  const Value actor = must(loaded.world.spawn("Actor"));
  const Var<Vec3> position = must(loaded.domain.var<Vec3>("position"));
  EXPECT_EQ(loaded.world.get(position, {&actor, 1}), Vec3());
  EXPECT_EQ(loaded.world.get(must(loaded.domain.var<Vec3>("facing")), {&actor, 1}), (Vec3{1, 0, 0}));

  const Value rock = loaded.object("rock");
  EXPECT_EQ(loaded.world.place({{{gone, {2, 0, 0}}, {rock, {3, 0, 0}}}}), Code::Stale);
  EXPECT_EQ(loaded.world.place({{{loaded.object("hope"), {2, 0, 0}}}}), Code::WrongType);
  EXPECT_EQ(loaded.world.place({{{rock, {4, 0, 0}, {}, {std::numeric_limits<float>::quiet_NaN(), 0, 0}}}}),
            Code::WrongType);
  EXPECT_EQ(loaded.world.get(position, {&rock, 1}), (Vec3{3, 0, 0}));
  EXPECT_EQ(loaded.world.get(position, {&actor, 1}), Vec3());
}

TEST(Bodies, AVarKeepsItsName) {
  Loaded loaded(R"(
    type Actor placed  object me: Actor  var velocity: int = 3
    primitive is(n: int, v: vec3) {}  compound main { do is(velocity, position(me)) })");
  loaded.set("body.velocity", {loaded.object("me")}, Vec3{1, 0, 0});
  loaded.set("position", {loaded.object("me")}, Vec3{0, 2, 0});
  EXPECT_EQ(plan_of(loaded), "is(3,[0,2,0])");
}

TEST(Bodies, ASearchInSlicesSeesThemWhereTheyWere) {
  Loaded loaded(R"(
    type Actor placed  object a, b: Actor
    primitive hit(x: Actor) {}
    compound main { pick x in near(Actor, vec3(5, 0, 0), 1)  do hit(x) })");
  must(loaded.world.place({{{loaded.object("b"), {5, 0, 1}}}}));
  Planner planner;
  planner.start(loaded.state, {.task = loaded.task("main")});
  must(loaded.world.place({{{loaded.object("a"), {5, 0, 0}}, {loaded.object("b"), {}}}}));
  while (!planner.advance(1)) {
  }
  Plan plan;
  planner.take(plan);
  EXPECT_EQ(loaded.steps_of(plan), "hit(b)");
  EXPECT_EQ(plan_of(loaded), "hit(a)");
}

TEST(SpatialSources, ALoopKeepsItsItemsWhateverItsBodyWrites) {
  const Loaded loaded(R"(
    var end: vec3 = vec3(2, 0, 0)  var total: vec3
    primitive add { effect { for p in line(vec3(0, 0, 0), end, 1) { total += p  end.x += 1 } } }
    primitive is(v: vec3) {}  compound show { do is(total), is(end) }
    compound main { do add, show })");
  EXPECT_EQ(plan_of(loaded), "add is([3,0,0]) is([5,0,0])");
}

TEST(SpatialSources, TooManyPointsAreCutShortWithAWarning) {
  const Loaded loaded(R"(
    var spacing: float = 0.001  var nothing: float
    primitive is(n: int) {}
    compound main { do is(count(p in line(vec3(0, 0, 0), vec3(99, 0, 0), spacing), true)), is(count(p in grid(vec3(0, 0, 0), 5, nothing), true)) })");
  EXPECT_EQ(plan_of(loaded), "is(4096) is(0); this has too many points, so only 4096 at most counted");
  for (const std::string source : {"row", "line(vec3(0, 0, 0), vec3(99, 0, 0), spacing)"}) {
    EXPECT_EQ(plan_of(Loaded(R"(var spacing: float = 0.001  primitive is(p: vec3) {}
      query row: vec3 { from p in line(vec3(0, 0, 0), vec3(99, 0, 0), spacing) }
      compound main { pick p in )" +
                             source + " do is(p) }")),
              "is([0,0,0]); this has too many points, so only 4096 at most counted");
  }
}

TEST(TheGround, ACostWithNoPathRulesItsStepOut) {
  for (const std::string cost :
       {"cost path_length(here, p)", "let way = path_length(p, here)  cost 1 + way / 4", "cost seconds_to(p)"}) {
    Loaded loaded(R"(
      var here: vec3  def seconds_to(p: vec3): float = path_length(here, p) / 3  primitive stay {}
      compound main { method walk { do go(vec3(5, 0, 0)) }  method give_up { fallback  do stay } }
      primitive go(p: vec3) { )" +
                  cost + " }");
    EXPECT_EQ(plan_of(loaded), "go([5,0,0])");
    must(loaded.world.set_ground({.path_length = [](void*, void*, Vec3, Vec3) { return -1.0F; }}));
    EXPECT_EQ(plan_of(loaded), "stay") << cost;
  }
}

TEST(TheGround, APlannerRefusesALayerThatHasNoLayout) {
  Loaded loaded("layer Heat { fade 1 }  var here: vec3  primitive main { pre Heat(here) == 0 }");
  EXPECT_EQ(plan_of(loaded), "bad_query");
  must(set_layout(loaded.world, {.width = 2, .height = 2}, {}));
  EXPECT_EQ(plan_of(loaded), "main");
}

TEST(SpatialSources, AForInADoGoesThroughAQuery) {
  const Loaded loaded(R"(
    query far_first(n: int): vec3 { from p in line(vec3(0, 0, 0), vec3(4, 0, 0), 1)  where p.x < n  score p.x / 4  take 3 }
    primitive go(p: vec3) {}
    compound main { do for p in far_first(9) { go(p) }, for p in far_first(1) { go(p) }, for p in far_first(0) { go(p) } })");
  EXPECT_EQ(plan_of(loaded), "go([4,0,0]) go([3,0,0]) go([2,0,0]) go([0,0,0])");
}

}  // namespace
}  // namespace dandori::test_support
