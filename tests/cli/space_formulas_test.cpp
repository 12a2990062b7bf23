// What a scenario's formulas know of space: vectors, the ground, queries, senses and layers.
#include <gtest/gtest.h>

#include "cli/scenarios.hpp"

namespace dandori::cli::testing {
namespace {

constexpr std::string_view kOutpost = R"(
type Actor placed capacity 400
object ann, bo, cy: Actor
var self: Actor
var x: int = 7
var aim: vec3 tolerance 0.5
var route: list<vec3> capacity 3
shared var home(Actor): vec3
const posts: list<vec3> = [vec3(1, 0, 1), vec3(2, 0, 2)]
event Noise(p: vec3)
extern def spot(p: vec3, n: int): vec3 = vec3(9, 9, 9)
extern def gap(a: Actor): float = 0
extern query covers(p: vec3): vec3
extern action Use(p: vec3, a: Actor)
extern action Say(p: vec3)
on Noise(p) { aim = p }
query nearest(p: vec3 = position(self)): Actor { from a in near(Actor, p, 50)  score ramp(distance(position(a), p), 50, 0) }
query other: Actor { from a: Actor  where a != self  score ramp(distance(position(a), position(self)), 50, 0) }
agent Idle {}
agent Scout {
  const way: list<vec3> = [vec3(3, 0, 3), vec3(4, 0, 5)]
  var reach: float = 2
  def ahead(by: float): vec3 = position(self) + facing(self) * by
  query steps(to: vec3 = ahead(reach), n: float = 1): vec3 { from p in line(position(self), to, n)  score p.x / 10  take 2 }
}
agent User { goal use_it { score 1  cooldown 100  run Use(vec3(1, 2, 3), bo) } }
agent Asker { goal ask { score 1  cooldown 100  run Say(spot(vec3(1, 0, 0), 2)) } }
agent Hider { goal hide { score 1  cooldown 100  run find(p in covers(position(self))) { Say(p) } } }
agent Pacer { goal wait_for { score if gap(bo) > 100 then 1 else 0  run Say(aim) } }
agent Peeker { goal peek { score 1  cooldown 100  run check(clear_line(position(ann), position(bo))) } }
)";

constexpr std::string_view kWatch = R"(
type Actor placed
object guard, thief: Actor
var self: Actor
var age: int
extern action Shout
sense feel(a: Actor) { cone 360 range 1 }
agent Idle {}
agent Guard {
  sense sight(a: Actor) { cone 90 range 10 rate 1 }
  goal shout on sight.Noticed(a) { score 1  run Shout }
}
)";

constexpr std::string_view kTown = R"(
type Actor placed capacity 400
object ogre: Actor
layer Density {}
layer Danger { stamp a: Actor when a == ogre radius 4 }
layer Rumour(Actor) {}
goal idle { score 1  run wait(9) }
primitive go(p: vec3) { pre walkable(p)  cost Density(p) }
compound leave { pick p in line(vec3(0.5, 0, 0.5), vec3(3.5, 0, 0.5), 1)  do go(p) }
)";

class SpaceFormulas : public Scenarios {
 protected:
  SpaceFormulas() { write("d.htn", kOutpost); }

  static Outcome test(std::string_view keys) {
    write("a.test.yaml", fmt::format("files: [d.htn]\ntests:\n- {{name: a, {}}}", keys));
    return run("test a.test.yaml");
  }
  static ::testing::AssertionResult holds(std::string_view scenario, std::string_view formula, int ticks = 1) {
    write("s.yaml", scenario);
    const Outcome outcome = test(fmt::format("scenario: s.yaml, ticks: {}, expect: {{at_end: '{}'}}", ticks, formula));
    if (outcome.exit == 0) return ::testing::AssertionSuccess();
    return ::testing::AssertionFailure() << outcome.out << outcome.err;
  }
  static std::string changes(std::string_view scenario) {
    return events(play(scenario, "--ticks 1 --json --changes"), "set", {"name", "args", "to"});
  }
};

constexpr std::string_view kThree = R"(
map: |
  .......
  .A.#.B.
  .C.....
marks: {A: ann, B: bo, C: cy}
agents: {ann: Scout, bo: Idle}
)";

TEST_F(SpaceFormulas, AVectorIsWrittenWhole) {
  const auto written = [](std::string_view statements) {
    return changes(fmt::format("events: [{{tick: 0, do: [{}]}}]", statements));
  };
  EXPECT_EQ(written("'aim = vec3(0.4, 0.4, 0.4)'"), "0 aim [] [0.4,0.4,0.4]; ");
  EXPECT_EQ(written("'aim = vec3(0.2, 0.2, 0.2)'"), "");
  EXPECT_EQ(written("aim.y = 2, x = 1, 'aim += vec3(1, 1, 1)'"), "0 aim [] [0,2,0]; 0 x [] 1; 0 aim [] [1,3,1]; ");
  EXPECT_EQ(written("aim.x = 2, home(bo) = aim * aim.x"), "0 aim [] [2,0,0]; 0 home [bo] [4,0,0]; ");
  EXPECT_EQ(written("'for p in posts { push(route, p) }', 'remove(route, posts[0])'"),
            "0 route [] [[1,0,1]]; 0 route [] [[1,0,1],[2,0,2]]; 0 route [] [[2,0,2]]; ");
}

TEST_F(SpaceFormulas, ParametersAfterAVectorKeepTheirMeaning) {
  EXPECT_EQ(changes("agents: {ann: User, bo: Idle}\nactions: {Use: {on_success: [a.aim = p * a.x, a.aim.z = p.x]}}"),
            "0 bo.aim [] [7,14,21]; 0 bo.aim [] [7,14,1]; ");
}

TEST_F(SpaceFormulas, TheyAskTheGroundAndTheNeighbours) {
  for (const std::string_view formula :
       {"not clear_line(position(ann), position(bo)) and clear_line(position(ann), position(cy))",
        "not walkable(vec3(3.5, 0, 1.5)) and nearest_walkable(vec3(3.9, 0, 1.5)) == vec3(4.5, 0, 1.5)",
        "reachable(position(ann), position(bo)) and path_length(position(ann), position(bo)) > 4",
        "count(a in near(Actor, position(ann), 2), true) == 2",
        "count(p in grid(position(bo), 1, 1), walkable(p)) == 5",
        "sum(a in near(Actor, position(ann), 9), count(b in near(Actor, position(a), 1), b.x == 7)) == 3",
        "rotate(facing(ann), 90) == vec3(0, 0, -1)"}) {
    EXPECT_TRUE(holds(kThree, formula));
  }
}

TEST_F(SpaceFormulas, TheyAskAnyAgentsQueriesDefsAndConsts) {
  for (const std::string_view formula :
       {"nearest(vec3(6, 0, 1)) == bo", "ann.other == cy and bo.other == ann", "bo.nearest == bo",
        "ann.ahead(2) == vec3(3.5, 0, 1.5)", "ann.way[1] == vec3(4, 0, 5) and size(ann.way) == 2",
        "sum(p in ann.steps, p.x) == 6", "sum(p in ann.steps(n = 2), p.x) == 5",
        "sum(p in ann.steps(vec3(5.5, 0, 1.5)), p.x) == 10", "exists(a: Actor, a == bo and a.other == ann)"}) {
    EXPECT_TRUE(holds(kThree, formula));
  }
  EXPECT_TRUE(refused(play(fmt::format("{}until: other == bo", kThree), ""), "s.yaml:8:8", "say whose"));
  EXPECT_TRUE(refused(play(fmt::format("{}until: nearest == bo", kThree), ""), "s.yaml:8:8", "say whose"));
  EXPECT_TRUE(refused(play(fmt::format("{}until: 'exists(p in bo.steps, true)'", kThree), ""),
                      "s.yaml:8:", "'bo' has no 'steps'"));
}

TEST_F(SpaceFormulas, AnEventWithARangeReachesThoseWhoAreNear) {
  const auto hearers = [](std::string_view more) {
    return events(play(fmt::format("agents: {{ann: User, bo: Idle, cy: Idle}}\n"
                                   "state: {{position: {{ann: [0, 0, 0], bo: [2, 0, 0], cy: [5, 0, 0]}}}}\n{}",
                                   more),
                       "--ticks 2 --json"),
                  "received", {"agent", "args"});
  };
  EXPECT_EQ(hearers("events: [{tick: 1, send: 'Noise(position(cy)), from = position(cy), within = 3'}]"),
            "1 bo [[5,0,0]]; 1 cy [[5,0,0]]; ");
  EXPECT_EQ(hearers("actions: {Use: {on_success: 'send(Noise(p), from = position(self), within = 3)'}}"),
            "1 bo [[1,2,3]]; ");
}

TEST_F(SpaceFormulas, TheyAnswerWithVectorsAndLists) {
  const auto said = [](std::string_view agent, std::string_view answers) {
    return events(
        play(fmt::format("agents: {{ann: {}}}\nactions: {{Say: {{result: failure}}}}\nanswers: {{{}}}", agent, answers),
             "--ticks 1 --json"),
        "action_start", {"args"});
  };
  EXPECT_EQ(said("Asker", ""), "0 [[9,9,9]]; ");
  EXPECT_EQ(said("Asker", "spot: [1, 2, 3]"), "0 [[1,2,3]]; ");
  EXPECT_EQ(said("Asker", "spot: p * n"), "0 [[2,0,0]]; ");
  EXPECT_EQ(said("Hider", ""), "");
  EXPECT_EQ(said("Hider", "covers: [[1, 0, 0], 'p + vec3(0, 0, 4)']"), "0 [[1,0,0]]; 0 [[0,0,4]]; ");
  EXPECT_EQ(said("Hider", "covers: posts"), "0 [[1,0,1]]; 0 [[2,0,2]]; ");
  EXPECT_EQ(said("Hider", "covers: 'line(p, vec3(1, 0, 0), 1)'"), "0 [[0,0,0]]; 0 [[1,0,0]]; ");
  EXPECT_TRUE(holds("answers: {covers: posts, spot: p * n}", "sum(p in covers(aim), spot(p, 3).z) == 9"));
  EXPECT_TRUE(refused(play("answers: {covers: 'near(Actor, p, 1)'}", ""), "s.yaml:1:", "items of the type `vec3`"));
}

TEST_F(SpaceFormulas, AnAnswerThatFollowsABodyDoesNotFloodTheTimeline) {
  const Outcome outcome = play(R"(
agents: {ann: Pacer}
answers: {gap: length(position(a))}
state: {position: {ann: [0, 0, 0], cy: [0, 0, 0]}}
events: [{tick: 0, every: 1, do: position(bo).x += 10}])",
                               "--ticks 11 --json --changes");
  EXPECT_EQ(events(outcome, "note", {"message"}), "");
  EXPECT_EQ(events(outcome, "action_start", {"name"}), "10 Say; ");
}

TEST_F(SpaceFormulas, TheSummaryCountsTheAgentsRays) {
  EXPECT_TRUE(contains(play("map: '..'\nagents: {ann: Peeker}\nuntil: not reachable(aim, aim)", "--ticks 3").out,
                       "The agents asked the ground for 1 ray and 0 paths.\n"));
}

TEST_F(SpaceFormulas, TheyReadAnAgentsSenses) {
  write("d.htn", kWatch);
  constexpr std::string_view kScene = "agents: {guard: Guard, thief: Idle}\nstate: {position: {thief: [5, 0, 0]}}\n";
  for (const std::string_view formula :
       {"guard.sight.now(thief) and not guard.feel.now(thief)", "abs(guard.sight.awareness(thief) - 0.5) < 0.15",
        "guard.sight.last_position(thief).x == 5 and guard.sight.age(thief) < 0.2",
        "count(a in guard.sight, a == thief) == 1", "exists(a: Actor, a == guard and a.sight.now(thief))"}) {
    EXPECT_TRUE(holds(kScene, formula, 6));
  }
  EXPECT_TRUE(holds("agents: {guard: Guard}\nstate: {position: {thief: [5, 0, 0]}}", "sight.age(thief) < 0.2", 3));
  EXPECT_TRUE(contains(holds(kScene, "guard.feel.now(thief)").message(), "guard.feel.now(thief) is false"));
  EXPECT_TRUE(refused(play(fmt::format("{}until: feel.now(thief)", kScene), ""), "s.yaml:3:8", "say whose"));
  EXPECT_TRUE(refused(play(fmt::format("{}until: thief.sight.now(guard)", kScene), ""), "s.yaml:3:8",
                      "'thief' has no 'sight'"));
  EXPECT_TRUE(contains(play(kScene, "--ticks 15").out, "event  sight.Noticed(thief)"));
  EXPECT_EQ(test("scenario: s.yaml, ticks: 15, expect: {events: {received: sight.Noticed(thief)}, "
                 "never: {received: sight.Lost}}")
                .exit,
            0);
}

constexpr std::string_view kSquare = R"(
map: |
  ...#.
  ...#.
layers:
  Density: |
    319#.
    ...#1
  Rumour: {ogre: 2}
state: {position: {ogre: [0.5, 0, 0.5]}}
)";

TEST_F(SpaceFormulas, TheyReadAndWriteLayers) {
  write("d.htn", kTown);
  EXPECT_TRUE(holds(kSquare, "Density(vec3(2, 0, 0)) == 9 and Rumour(ogre) == 2 and Danger(vec3(4, 0, 0)) == 0"));
  EXPECT_EQ(changes(fmt::format("{}events: [{{tick: 0, do: [Density(position(ogre)) -= Danger(position(ogre)), "
                                "Rumour(ogre) += 1, Rumour(ogre) = 1]}}]",
                                kSquare)),
            "0 Density [[0.5,0,0.5]] 2; 0 Rumour [ogre] 3; 0 Rumour [ogre] 1; ");
}

TEST_F(SpaceFormulas, ObjectsAreSpawnedToADensity) {
  write("d.htn", kTown);
  const std::string scenario =
      fmt::format("{}events: [{{tick: 0, do: {{times: 280, spawn: {{Actor: folk}}, at: Density}}}}]", kSquare);
  const auto at = [](std::string_view place) {
    return fmt::format("count(a in near(Actor, vec3({}), 0.6), a != ogre)", place);
  };
  EXPECT_TRUE(
      holds(scenario, fmt::format("abs({} - 180) < 30 and abs({} - 20) < 15", at("2.5, 0, 0.5"), at("4.5, 0, 1.5"))));
  EXPECT_TRUE(holds(scenario, "forall(a: Actor, Density(position(a)) > 0)"));
}

TEST_F(SpaceFormulas, APlanTestTakesAMapAndLayers) {
  write("d.htn", kTown);
  const Outcome outcome =
      test("task: leave, map: '...#', layers: {Density: '3190'}, expect: {plan: [go(vec3(1.5, 0, 0.5))], cost: 1}");
  EXPECT_EQ(outcome.exit, 0) << outcome.out << outcome.err;
}

TEST_F(SpaceFormulas, MistakesWithLayersHaveTheirPlaces) {
  write("d.htn", kTown);
  EXPECT_TRUE(refused(play("dt: 0.1", ""), "d.htn:4:", "the scenario needs the key 'map'"));
  const std::pair<std::string_view, std::string_view> mistakes[] = {
      {"layers: {Densty: '11'}", "did you mean 'Density'"},
      {"layers: {Density: '111'}", "this row has 3 cells, but the map's have 2"},
      {"layers: {Density: '11 11'}", "this picture has 2 rows, but the map has 1"},
      {"layers: {Density: '1x'}", "only digits"},
      {"events: [{tick: 0, spawn: {Actor: folk}, at: Density}]", "is nowhere above 0"}};
  for (const auto& [more, message] : mistakes)
    EXPECT_TRUE(refused(play(fmt::format("map: '..'\n{}", more), ""), "s.yaml:2:", message)) << more;
}

}  // namespace
}  // namespace dandori::cli::testing
