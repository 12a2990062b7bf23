// Vectors and maps in state files, sheets, loadouts and flags.
#include "cli/harness.hpp"

namespace dandori::cli::testing {
namespace {

constexpr std::string_view kVectorDomain = R"(
type Actor placed
type Crate
object me, foe: Actor
object box: Crate
var aim: vec3 tolerance 0.5
var gap: float tolerance 0.5
var route: list<vec3> capacity 2
var map: int
var up: int
primitive show(v: vec3) {}
primitive say(text: string, more: string) {}
primitive tell(n: float) {}
primitive judge(walks: bool, sees: bool) {}
compound aimed { do show(aim), tell(gap) }
compound body(a: Actor) { do show(position(a)), show(facing(a)), show(velocity(a)) }
compound stops { do for p in route { show(p) } }
compound named { do tell(map), tell(up) }
compound way { do tell(path_length(position(me), position(foe))) }
compound look(p: vec3) { do judge(walkable(p), clear_line(position(me), p)) }
skill Post(at: vec3, others: list<vec3>) { compound stand { do show(at), show(others[0]) } }
)";

class VectorFiles : public InScratchFolder {
 protected:
  VectorFiles() { write("d.htn", kVectorDomain); }

  // The arguments of the plan's steps, or else the error.
  static std::string planned(const std::string& arguments, std::string_view domain = "d.htn") {
    const Outcome outcome = run(fmt::format("plan {} --json {}", domain, arguments));
    if (outcome.exit != 0) return outcome.err;
    const data::Node result = outcome.json();
    std::string text;
    for (const data::Node& step : result.find("steps")->items("")) text += canonical(*step.find("args"));
    return text;
  }
  static std::string with_state(std::string_view yaml, const std::string& task) {
    write("s.yaml", yaml);
    return planned(fmt::format("--task '{}' --state s.yaml", task));
  }
  static ::testing::AssertionResult refuses(std::string_view yaml, std::string_view place, std::string_view part) {
    write("s.yaml", yaml);
    return refused(run("check d.htn --state s.yaml"), fmt::format("s.yaml:{}", place), part);
  }
};

TEST_F(VectorFiles, EverySpellingGivesTheSameVector) {
  for (const std::string vector : {"[1, 0.5, -2]", "vec3(1, 0.5, -2)", "(1,0.5,-2)", "[ +1.0 , 5e-1 , -2 ]"}) {
    EXPECT_EQ(planned(fmt::format("--task 'show({})'", vector)), "[[1,0.5,-2]]");
    EXPECT_EQ(planned(fmt::format("--task aimed --set 'aim={}'", vector)), "[[1,0.5,-2]][0]");
    EXPECT_EQ(planned(fmt::format("--task stops --set 'route=[{0}, {0}]'", vector)), "[[1,0.5,-2]][[1,0.5,-2]]");
    EXPECT_EQ(with_state(fmt::format("state:\n  aim: {}", vector), "aimed"), "[[1,0.5,-2]][0]");
    EXPECT_EQ(with_state(fmt::format("state:\n  route: [{}]", vector), "stops"), "[[1,0.5,-2]]");
  }
  write("s.json", R"({"state": {"velocity": {"foe": [1, 2, 3]}}})");
  EXPECT_EQ(planned("--task body(foe) --state s.json --set position(foe)=4,5,6"), "[[4,5,6]][[1,0,0]][[1,2,3]]");
  EXPECT_TRUE(contains(run("plan d.htn --task 'show([1, 0.1, 2])'").out, "1. show(vec3(1, 0.1, 2))\n"));
  EXPECT_TRUE(contains(run("plan d.htn --task 'say([a, b)'").out, R"(say("[a", "b"))"));
}

TEST_F(VectorFiles, StartingValuesAreExact) {
  EXPECT_EQ(with_state("state: {aim: [0.1, 0, 0], gap: -0.25}", "aimed"), "[[0.1,0,0]][-0.25]");
  EXPECT_EQ(planned("--task aimed --state s.yaml --set gap=0 --set aim=[0,0,0]"), "[[0,0,0]][0]");
}

TEST_F(VectorFiles, MistakesInVectorsHaveTheirPlace) {
  EXPECT_TRUE(refuses("state: {aim: [1, 2]}", "1:14", "3 numbers, [x, y, z], but this has 2"));
  EXPECT_TRUE(refuses("state: {aim: [1, 2, 3, 4]}", "1:14", "but this has 4"));
  EXPECT_TRUE(refuses("state: {aim: [1, .inf, 3]}", "1:18", "expected a number"));
  EXPECT_TRUE(refuses("state: {aim: [1, nan, 3]}", "1:18", "expected a number"));
  EXPECT_TRUE(refuses("state: {aim: '[1, 1e39, 3]'}", "1:19", "range of a float"));
  EXPECT_TRUE(refuses("state: {aim: 1}", "1:14", "expected a vector"));
  EXPECT_TRUE(refuses("state: {aim: {x: 1}}", "1:14", "expected a vector"));
  EXPECT_TRUE(refuses("state: {aim: vec3(1, 2, 3)}", "1:14", "put it in quotes"));
  EXPECT_TRUE(refuses("state: {aim.y: 1}", "1:9", "a vector is set as a whole"));
  EXPECT_TRUE(refuses("state: {position: {box: [0, 0, 0]}}", "1:20", "'box' is not of a placed type"));
  EXPECT_TRUE(refused(run("plan d.htn --task 'show([1, , 2])'"), "--task:1:", "expected a number"));
}

TEST_F(VectorFiles, SheetsTakeThemInOneCell) {
  write("a.csv", "Actor,position,facing\nscout,\"[1.5, 0, 2]\",\"0, 0, 1\"\n");
  EXPECT_EQ(planned("--task body(scout) --state a.csv"), "[[1.5,0,2]][[0,0,1]][[0,0,0]]");
  write("b.csv", "Actor;position;facing\nscout;\"1,5; 0; 2\";[0, 0, 1]\n");
  EXPECT_EQ(planned("--task body(scout) --state b.csv"), "[[1.5,0,2]][[0,0,1]][[0,0,0]]");
  write("c.csv", "Actor,position\nscout,[1, 0, 2]\n");
  EXPECT_TRUE(refused(run("check d.htn --state c.csv"), "c.csv:2:7", "needs quotes"));
}

TEST_F(VectorFiles, BakedOnesAreThoseOfTheFiles) {
  write("s.yaml", "objects: {Actor: [owl]}\nstate: {aim: [0.1, 2, 3], route: [[4, 5, 6]], facing: {owl: [0, 1, 0]}}");
  write("sentry.yaml", "skills: [{skill: Post, with: {at: [1, 2, 3], others: [[7, 8, 9]]}}]");
  EXPECT_EQ(planned("--task Post.stand --loadout sentry.yaml"), "[[1,2,3]][[7,8,9]]");
  ASSERT_EQ(run("compile d.htn -o d.htnb --state s.yaml --loadout sentry.yaml").err, "");
  EXPECT_EQ(planned("--task aimed", "d.htnb"), "[[0.1,2,3]][0]");
  EXPECT_EQ(planned("--task stops", "d.htnb"), "[[4,5,6]]");
  EXPECT_EQ(planned("--task body(owl)", "d.htnb"), "[[0,0,0]][[0,1,0]][[0,0,0]]");
  EXPECT_TRUE(contains(run("inspect d.htnb").out, "at = vec3(1, 2, 3)"));
  EXPECT_TRUE(contains(run("inspect d.htn --loadout sentry.yaml").out, "at = vec3(1, 2, 3), others = [vec3(7, 8, 9)]"));

  write("m.yaml", "map: |\n  ..\n");
  EXPECT_TRUE(refused(run("compile d.htn -o d.htnb --state m.yaml"), "m.yaml:1:1", "'map' cannot be baked"));
}

TEST_F(VectorFiles, AMapIsTheGround) {
  const std::string map = "map: |\n  #~.*.\n  #M.3F\nmarks: {M: me, F: foe}\n";
  EXPECT_EQ(with_state(map, "body(foe)"), "[[4.5,0,1.5]][[1,0,0]][[0,0,0]]");
  EXPECT_EQ(with_state(map + "up: z", "body(foe)"), "[[4.5,1.5,0]][[1,0,0]][[0,0,0]]");
  EXPECT_EQ(with_state(map + "state: {position: {foe: [1, 2, 3]}}", "body(foe)"), "[[1,2,3]][[1,0,0]][[0,0,0]]");
  EXPECT_EQ(with_state(map, "look([0.5, 0, 1.5])"), "[false,false]");
  EXPECT_EQ(with_state(map, "look([1.5, 0, 0.5])"), "[false,true]");
  EXPECT_EQ(with_state(map, "look([3.5, 0, 0.5])"), "[true,false]");
  EXPECT_EQ(with_state("map: ['M3.F']\nmarks: {M: me, F: foe}", "way"), "[5]");
  EXPECT_EQ(with_state(map + "state: {map: 1, up: 2}", "named"), "[1][2]");
}

TEST_F(VectorFiles, MistakesInMapsHaveTheirPlace) {
  EXPECT_TRUE(refuses("map: |\n  ...\n  ...\n  ..\n", "4:3", "row 3 of the map has 2 cells, but the first has 3"));
  EXPECT_TRUE(refuses("map: |\n  ..\n\n  ..\n", "", "row 2 of the map has 0 cells"));
  EXPECT_TRUE(refuses("map: |\n  ...\n  .0.\n", "3:4", "cannot have '0'"));
  EXPECT_TRUE(refuses("map: |\n  ...\n  .＃.\n", "3:4", "full-width"));
  EXPECT_TRUE(refuses("map: |\n  .G.\n", "2:4", "marks: {G: guard}"));
  EXPECT_TRUE(refuses("map: |\n  .GG\nmarks: {G: me}", "2:5", "twice"));
  EXPECT_TRUE(refuses("map: |\n  ...\nmarks: {G: me}", "3:9", "the map has no 'G'"));
  EXPECT_TRUE(refuses("map: |\n  .G.\nmarks: {G: box}", "3:12", "not of a placed type"));
  EXPECT_TRUE(refuses("marks: {G: me}", "1:8", "need a 'map'"));
  EXPECT_TRUE(refuses("map:\n  ###\n  ...\n  ###\n", "3:3", "need a bar"));
  EXPECT_TRUE(refuses("map: >\n  ...\n  ...\n", "1:6", "after `map: |`"));
  for (const char* empty : {"map:", "map: |\n", "map: []", "map: ''"}) EXPECT_TRUE(refuses(empty, "1:", "empty"));
  EXPECT_TRUE(refuses("map: |\n  " + std::string(4097, '.'), "1:6", "limit of 4096 by 4096"));
  EXPECT_TRUE(refuses("up: x", "1:5", "expected y or z"));
}

TEST_F(VectorFiles, LayersAreUpToDateForAPlan) {
  write("e.htn", R"(
type Actor placed
object foe: Actor
layer Danger { stamp a: Actor radius 4 }
primitive tell(n: float) {}
compound feel { do for x in [0.5, 1.5, 3.5] { tell(Danger(vec3(x, 0, 0.5))) } }
)");
  write("s.yaml", "map: |\n  F.#.\nmarks: {F: foe}");
  EXPECT_EQ(planned("--task feel --state s.yaml", "e.htn"), "[1][0.75][0]");
  EXPECT_EQ(planned("--task feel", "e.htn"), "[0][0][0]");
  EXPECT_TRUE(contains(run("plan e.htn --task feel").err, "warning: the layer 'Danger' is 0 everywhere"));
  EXPECT_EQ(run("check e.htn").err, "");
}

TEST_F(VectorFiles, InspectShowsWhatACharacterHasOfSpace) {
  write("e.htn", R"(
type Actor placed
var self: Actor
var aim: vec3
shared var knows(Actor, Actor): bool
extern query perches(p: vec3): vec3
layer Rumour(Actor) over knows { fade 0.1 }
skill Watch {
  sense sight(a: Actor) { cone 90 range 5 }
  query spot(r: float = 2): vec3 { from p in grid(aim, r, 1) }
}
agent Guard { use Watch as eyes }
)");
  const Outcome outcome = run("inspect e.htn --agent Guard");
  for (const char* line : {"  type Actor placed  // e.htn:2\n", "  extern query perches(p: vec3): vec3  //",
                           "  layer Rumour(Actor) over knows  //", "  sense eyes.sight(a: Actor)  //",
                           "  query eyes.spot(r: float = 2): vec3  //", "  var aim: vec3\n"})
    EXPECT_TRUE(contains(outcome.out + outcome.err, line));
  EXPECT_FALSE(contains(outcome.out, "aim.y"));
  EXPECT_FALSE(contains(outcome.out, "var eyes."));
}

}  // namespace
}  // namespace dandori::cli::testing
