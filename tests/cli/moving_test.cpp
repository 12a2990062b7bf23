// Scenarios with a map, in which bodies move and turn.
#include <gtest/gtest.h>

#include "cli/scenarios.hpp"

namespace dandori::cli::testing {
namespace {

constexpr std::string_view kWalkers = R"(
type Actor placed capacity 200
type Door placed
type Thing
object ann, bo: Actor
object gate: Door
object cup: Thing
var self: Actor
var foe: Actor
var goal_place: vec3
extern action Go(p: vec3)
extern action Chase(a: Actor)
extern action Look(a: Actor)
agent Idle {}
agent Walker { goal go { score 1  cooldown 100  run Go(goal_place) } }
agent Chaser { goal go { score 1  cooldown 100  run Chase(foe) } }
agent Looker { goal go { score 1  cooldown 100  run Look(foe) } }
agent Strafer { goal go { score 1  cooldown 100  run parallel { Go(goal_place)  Look(foe) } } }
)";

constexpr std::string_view kCorridor = R"(
map: |
  .......
  ######.
  .......
agents: {ann: Walker}
state: {position: {ann: [0.5, 0, 0.5], bo: [0.5, 0, 2.5]}, goal_place: [4.5, 0, 0.5]}
actions: {Go: {moves_to: p, speed: 5}}
)";

class Moving : public Scenarios {
 protected:
  Moving() { write("d.htn", kWalkers); }

  static Outcome play_for(int ticks, std::string_view scenario, std::string_view more = {}) {
    return play(fmt::format("{}\n{}", scenario, more), fmt::format("--ticks {} --json --changes", ticks));
  }
  // Most tests leave the bodies that they do not need at the origin, which gets warnings.
  static std::string events(Outcome outcome, std::string_view kind, std::initializer_list<std::string_view> keys) {
    if (outcome.exit == 0) outcome.err.clear();
    return Scenarios::events(outcome, kind, keys);
  }
  static std::string ends(const Outcome& outcome) { return events(outcome, "action_end", {"agent", "result"}); }
  // At the end.
  static std::string body(const Outcome& outcome, std::string_view name, std::string_view key) {
    std::istringstream lines(outcome.out);
    for (std::string line; std::getline(lines, line);) {
      const data::Node event = parse(line);
      if (event.find("event")->text() == "body" && event.find("name")->text() == name)
        return canonical(*event.find(key));
    }
    return outcome.err;
  }
  static Outcome test(std::string_view keys) {
    write("a.test.yaml", fmt::format("files: [d.htn]\ntests:\n- {{name: a, {}}}", keys));
    return run("test a.test.yaml");
  }
  static ::testing::AssertionResult passes(std::string_view scenario, std::string_view keys) {
    write("s.yaml", scenario);
    const Outcome outcome = test(fmt::format("scenario: s.yaml, {}", keys));
    return outcome.exit == 0 ? ::testing::AssertionSuccess()
                             : ::testing::AssertionFailure() << outcome.out << outcome.err;
  }
};

TEST_F(Moving, AWalkTakesItsLengthOverItsSpeed) {
  const Outcome halfway = play_for(4, kCorridor);
  EXPECT_EQ(body(halfway, "ann", "position"), "[2.5,0,0.5]");
  EXPECT_EQ(body(halfway, "ann", "velocity"), "[5,0,0]");
  const Outcome outcome = play_for(9, kCorridor);
  EXPECT_EQ(ends(outcome), "8 ann success; ");
  EXPECT_EQ(body(outcome, "ann", "velocity"), "[0,0,0]");
  EXPECT_EQ(events(outcome, "set", {"name", "args", "from", "to"}), "8 position [ann] [0.5,0,0.5] [4.5,0,0.5]; ");
  EXPECT_EQ(body(play_for(8, kCorridor), "ann", "velocity"), "[0,0,0]");
}

TEST_F(Moving, ItGoesRoundWallsAndFacesWhereItGoes) {
  EXPECT_TRUE(passes(kCorridor, R"x(ticks: 40, state: {goal_place: [0.5, 0, 2.5]}, expect: {
    always: walkable(position(ann)), events: {action_end: Go, result: success, tick: [24, 29]},
    at_end: ["position(ann) == vec3(0.5, 0, 2.5)", "facing(ann).x < -0.99"]})x"));
}

TEST_F(Moving, AnAbortStopsIt) {
  const Outcome outcome = play_for(5, kCorridor, "events: [{tick: 2, stop: ann}]");
  EXPECT_EQ(ends(outcome), "2 ann aborted; ");
  EXPECT_EQ(body(outcome, "ann", "position"), "[1.5,0,0.5]");
  EXPECT_EQ(body(outcome, "ann", "velocity"), "[0,0,0]");
}

TEST_F(Moving, ItFailsWhenADoorClosesOnItsWay) {
  const Outcome outcome = play_for(9, kCorridor, "events: [{tick: 2, terrain: {wall: [3, 0, 0]}}]");
  EXPECT_EQ(ends(outcome), "2 ann failure; ");
  EXPECT_EQ(events(outcome, "note", {"message"}),
            "2 the cell at vec3(3.5, 0, 0.5) is now a wall; "
            "2 there is no path from vec3(1.5, 0, 0.5) to vec3(4.5, 0, 0.5); ");
}

TEST_F(Moving, ItTakesADoorThatOpens) {
  const auto walk = [](std::string_view terrain) {
    return ends(play_for(40, kCorridor,
                         fmt::format("events: [{{tick: 0, set: {{goal_place: [0.5, 0, 2.5], position: {{gate: [1.5, 0, "
                                     "1.5]}}}}}}, {{tick: 2, do: {{terrain: {}}}}}]",
                                     terrain)));
  };
  for (const char* terrain : {"{open: gate}", "{bush: [[4, 0, 1], [1, 0, 1]]}", "{open: 'position(gate)'}"}) {
    const int tick = std::atoi(walk(terrain).c_str());
    EXPECT_TRUE(tick >= 7 && tick <= 10) << terrain << walk(terrain);
  }
  EXPECT_GT(std::atoi(walk("{water: gate}").c_str()), 20);
}

TEST_F(Moving, ItFollowsABodyOrAPlaceThatMoves) {
  for (const std::string_view target : {"a", "position(a)"}) {
    const Outcome outcome = play_for(40, fmt::format(R"(
agents: {{ann: Chaser, bo: Walker}}
state: {{position: {{bo: [4, 0, 0]}}, foe: bo, goal_place: [100, 0, 0]}}
actions: {{Go: {{moves_to: p, speed: 2.5}}, Chase: {{moves_to: {}, speed: 5, within: 1.1}}}})",
                                                     target));
    EXPECT_EQ(ends(outcome), "12 ann success; ");
  }
}

TEST_F(Moving, ItCatchesUpWithOneWhoKeepsWalking) {
  EXPECT_EQ(ends(play_for(40, R"(
agents: {ann: Chaser, bo: Walker}
state: {position: {bo: [4, 0, 0]}, foe: bo, goal_place: [100, 0, 0]}
actions: {Go: {moves_to: p, speed: 2.5}, Chase: {moves_to: a, speed: 5}})")),
            "15 ann success; ");
}

TEST_F(Moving, ItFailsForThePlaceOfNobody) {
  for (const std::string_view keys : {"moves_to: foe, speed: 1", "moves_to: position(foe), speed: 1", "faces: foe"}) {
    EXPECT_EQ(ends(play_for(2, fmt::format("agents: {{ann: Walker}}\nactions: {{Go: {{{}}}}}", keys))),
              "0 ann failure; ");
  }
}

TEST_F(Moving, WithinIsEnoughForWhatStandsInAWall) {
  EXPECT_TRUE(passes(
      kCorridor,
      R"x(ticks: 20, state: {goal_place: [3.5, 0, 1.4]}, expect: {events: {action_end: Go, result: failure, tick: 0}})x"));
  write("t.yaml", "actions: {Go: {moves_to: p, speed: 5, within: 1}}\nstate: {goal_place: [3.5, 0, 1.4]}");
  EXPECT_EQ(ends(play(kCorridor, "--scenario t.yaml --ticks 20 --json")), "5 ann success; ");
}

TEST_F(Moving, APlaceThatGoesByItselfOrByChanceIsWorkedOutOnce) {
  const auto walk = [](std::string_view place) {
    return play_for(60, fmt::format("agents: {{ann: Walker}}\nactions: {{Go: {{moves_to: '{}', speed: 5}}}}", place));
  };
  const Outcome back = walk("position(self) - facing(self) * 2");
  EXPECT_EQ(ends(back), "4 ann success; ");
  EXPECT_EQ(body(back, "ann", "position"), "[-2,0,0]");
  EXPECT_TRUE(contains(ends(walk("vec3(random(5.0, 9.0), 0, random(-9.0, 9.0))")), "success"));
}

TEST_F(Moving, TheOrderOfAgentsGivesNoAdvantage) {
  for (const std::string_view agents :
       {"ann: {agent: Chaser, state: {foe: bo}}, bo: {agent: Chaser, state: {foe: ann}}",
        "bo: {agent: Chaser, state: {foe: ann}}, ann: {agent: Chaser, state: {foe: bo}}"}) {
    const Outcome outcome = play_for(20, fmt::format("agents: {{{}}}", agents), R"(
state: {position: {ann: [-3, 0, 0], bo: [3, 0, 0]}}
actions: {Chase: {moves_to: a, speed: 5, within: 2}})");
    EXPECT_EQ(body(outcome, "ann", "position") + body(outcome, "bo", "position"), "[-1,0,0][1,0,0]");
  }
}

TEST_F(Moving, ItTurnsAtOnceOrAtARate) {
  const auto turn = [](std::string_view keys, std::string_view up, std::string_view place, int ticks) {
    return play_for(ticks, fmt::format("up: {}\nagents: {{ann: Looker}}\nstate: {{foe: bo, position: {{bo: {}}}}}\n"
                                       "actions: {{Look: {{faces: a{}}}}}",
                                       up, place, keys));
  };
  EXPECT_EQ(ends(turn("", "y", "[0, 0, 3]", 3)), "1 ann success; ");
  EXPECT_EQ(body(turn("", "y", "[0, 0, 3]", 3), "ann", "facing"), "[0,0,1]");
  EXPECT_EQ(ends(turn("", "y", "[3, 0, 0]", 3)), "0 ann success; ");
  for (const auto& [up, place, halfway] :
       {std::tuple("y", "[-3, 0, 0.1]", "[0,0,1]"), std::tuple("y", "[-3, 0, -0.1]", "[0,0,-1]"),
        std::tuple("z", "[-3, 0.1, 0]", "[0,1,0]")}) {
    EXPECT_EQ(body(turn(", turn_rate: 900", up, place, 1), "ann", "facing"), halfway);
    EXPECT_EQ(ends(turn(", turn_rate: 300", up, place, 9)), "6 ann success; ");
  }
}

TEST_F(Moving, FacesOverridesTheWayThatItGoes) {
  const Outcome outcome = play_for(4, R"(
agents: {ann: Strafer}
state: {foe: bo, position: {bo: [2, 0, 7]}, goal_place: [9, 0, 0]}
actions: {Go: {moves_to: p, speed: 5}, Look: {faces: a, result: running}})");
  EXPECT_EQ(body(outcome, "ann", "position") + body(outcome, "ann", "facing"), "[2,0,0][0,0,1]");
}

TEST_F(Moving, AVelocitySlidesAlongWalls) {
  write("t.yaml", "actions: {Go: {velocity: [10, 0, 10], seconds: 0.2}}");
  const Outcome outcome = play(kCorridor, "--scenario t.yaml --ticks 5 --json");
  EXPECT_EQ(ends(outcome), "2 ann success; ");

  write("t.yaml", "actions: {Go: {velocity: [10000, 0, -10000]}}");
  EXPECT_EQ(
      test("scenario: [s.yaml, t.yaml], ticks: 3, expect: {always: [walkable(position(ann)), position(ann).x > 6, "
           "position(ann).z < 1], never: {action_end: Go}}")
          .exit,
      0);
}

TEST_F(Moving, AFlockComesToFlyOneWay) {
  EXPECT_TRUE(passes(R"(
agents: {ann: Idle}
state: {position: {ann: [999, 0, 0], bo: [999, 0, 0]}}
actions: {Go: {flocks: {radius: 20, cohesion: 0.2}, speed: 3}}
events:
  - tick: 0
    do:
      - times: 12
        spawn: {Actor: bird}
        at: vec3(random(0.0, 9.0), 0, random(0.0, 9.0))
        join: {bird: Walker}
        do: velocity(bird) = rotate(vec3(3, 0, 0), random(-60.0, 60.0))
)",
                     R"x(ticks: 80, seeds: [1, 3], expect: {at_end: [position(bird_1).x > 12,
    "forall(a in near(Actor, position(bird_1), 50), angle(velocity(a), velocity(bird_1)) < 25)"]})x"));
}

TEST_F(Moving, ARepeatingEventMovesBodiesUnseen) {
  const Outcome outcome = play_for(5,
                                   "agents: {ann: Looker}\nevents: [{tick: 0, every: 1, do: position(bo).x += 1}, "
                                   "{tick: 2, set: {position: {ann: [1, 2, 3]}}}]");
  EXPECT_EQ(events(outcome, "set", {"args", "to"}), "2 [ann] [1,2,3]; ");
  EXPECT_EQ(body(outcome, "bo", "position"), "[5,0,0]");
}

TEST_F(Moving, TheTimelineEndsWithTheBodies) {
  const Outcome outcome = play(kCorridor, "--ticks 4");
  EXPECT_TRUE(contains(outcome.out, "start  Go(vec3(4.5, 0, 0.5))"));
  EXPECT_TRUE(contains(outcome.out, "ann   at vec3(2.5, 0, 0.5), facing vec3(1, 0, 0), moving by vec3(5, 0, 0)\n"));
  EXPECT_FALSE(contains(outcome.out, "rays"));
  EXPECT_FALSE(contains(play("agents: {ann: Walker}", "--ticks 4").out, "At the end"));
}

TEST_F(Moving, BodiesThatStartInAWallOrOffTheMapGetAWarning) {
  const Outcome outcome = play(R"(map: |
  #.~
  .Ad
marks: {A: ann, d: gate}
state:
  position: {gate: [0.5, 0, 0.5]}
events:
  - {tick: 1, spawn: {Actor: [cy]}, at: [9, 0, 0]}
  - {tick: 1, spawn: {Actor: [di]}, set: {position: {di: [1.5, 0, 0.5]}}})",
                               "--ticks 2 --json");
  EXPECT_EQ(outcome.exit, 0);
  EXPECT_EQ(body(outcome, "ann", "position"), "[1.5,0,1.5]");
  EXPECT_TRUE(contains(outcome.err, "s.yaml:1:6: warning: 'bo' starts at vec3(0, 0, 0), which is in a wall; give it"));
  EXPECT_TRUE(contains(outcome.err, "s.yaml:8:41: warning: 'cy' starts at vec3(9, 0, 0), which is off the map"));
  for (const std::string_view name : {"'ann'", "'gate'", "'di'"}) EXPECT_FALSE(contains(outcome.err, name));
  EXPECT_TRUE(contains(play("map: '.~'\nstate: {position: {bo: [1, 0, 0]}}", "").err,
                       "s.yaml:2:24: warning: 'bo' starts at vec3(1, 0, 0), which is in water"));
}

TEST_F(Moving, ItComesWithinReachOfAPlaceThatNoPathLeadsTo) {
  const auto walk = [](std::string_view rows, float within) {
    return play_for(20, fmt::format(R"(map: {}
marks: {{A: ann, B: bo, D: gate}}
agents: {{ann: Chaser}}
state: {{foe: bo}}
actions: {{Chase: {{moves_to: a, speed: 5, within: {}}}}})",
                                    rows, within));
  };
  EXPECT_EQ(ends(walk("['A..~~~BD']", 5)), "2 ann success; ");
  EXPECT_EQ(ends(walk("['A..~~~BD']", 3.6F)), "5 ann success; ");
  EXPECT_EQ(ends(walk("['A..~~~BD']", 3.4F)), "0 ann failure; ");
  EXPECT_EQ(body(walk("['A#.#D', '...#B']", 2), "ann", "position"), "[2.5,0,1.5]");
}

TEST_F(Moving, AHugeVelocityKeepsToItsSpeedAndToTheMap) {
  const auto position_after = [](std::string_view rule) {
    return body(play_for(1, "map: A..#BD\nmarks: {A: ann, B: bo, D: gate}\nagents: {ann: Walker}",
                         fmt::format("actions: {{Go: {}}}", rule)),
                "ann", "position");
  };
  EXPECT_EQ(position_after("{velocity: [1e30, 0, 0], speed: 5}"), "[1,0,0.5]");
  EXPECT_TRUE(position_after("{velocity: [1e28, 0, 0]}").starts_with("[2."));
}

TEST_F(Moving, AWalkThatHasArrivedSucceedsThoughItsGoalThenScoresNothing) {
  write("d.htn", R"(type Actor placed
object ann: Actor
var self: Actor = ann
var trips: int
extern action Go(p: vec3)
goal travel { score if position(self).x < 2 then 1 else 0  run Go(vec3(2, 0, 0)) })");
  const Outcome outcome = play_for(9, "actions: {Go: {moves_to: p, speed: 5, on_success: trips += 1}}");
  EXPECT_EQ(ends(outcome), "4 agent success; ");
  EXPECT_EQ(events(outcome, "set", {"name"}), "4 position; 4 trips; ");
  const Outcome gone = play_for(9, "actions: {Go: {moves_to: p, speed: 5, on_success: {remove: self}}}");
  EXPECT_EQ(ends(gone), "4 agent success; ");
  EXPECT_EQ(events(gone, "note", {"message"}), "4 agent is removed; ");
}

TEST_F(Moving, OnlyLeavesOutTheSpawningOfOtherAgents) {
  const Outcome outcome =
      play("events: [{tick: 0, spawn: {Actor: rock}, do: {times: 2, spawn: {Actor: folk}, join: {folk: Idle}}}]",
           "--ticks 1 --json --changes --only folk_2");
  EXPECT_EQ(events(outcome, "note", {"message"}), "0 rock is spawned; 0 folk_2 is spawned; 0 joins; ");
}

TEST_F(Moving, MistakesHaveTheirPlaces) {
  const std::pair<std::string_view, std::string_view> mistakes[] = {
      {"actions: {Go: {moves_to: p}}", "needs the key 'speed'"},
      {"actions: {Go: {moves_to: 3, speed: 1}}", "vec3"},
      {"actions: {Go: {moves_to: cup, speed: 1}}", "the type 'Thing' is not `placed`"},
      {"actions: {Go: {moves_to: [1, 2], speed: 1}}", "a vector has 3 numbers"},
      {"actions: {Go: {moves_to: p, speed: -1}}", "cannot be negative"},
      {"actions: {Go: {within: 1}}", "'within' goes with 'moves_to'"},
      {"actions: {Go: {moves_to: p, velocity: p, speed: 1}}", "does not go with"},
      {"actions: {Go: {velocity: p, result: failure}}", "needs 'ticks' or 'seconds'"},
      {"actions: {Go: {flocks: {radius: 1, with: Thing}, speed: 1}}", "a placed type"},
      {"{agents: {cy: Walker}, actions: {Go: {faces: p}}}", "'cy' has no body to move"},
      {"events: [{tick: 999, terrain: {open: [0, 0, 0]}}]", "there is no map"},
      {"{map: '..', events: [{tick: 999, terrain: {open: [5, 0, 0]}}]}", "is off the map"},
      {"events: [{tick: 999, at: [0, 0, 0]}]", "'at' goes with 'spawn'"},
      {"events: [{tick: 999, spawn: {Thing: mug}, at: [0, 0, 0]}]", "`placed` type"},
      {"place_tolerance: -1", "cannot be negative"}};
  for (const auto& [scenario, message] : mistakes)
    EXPECT_TRUE(refused(play(scenario, ""), "s.yaml:1:", message)) << scenario;
  write("d.htn", "extern action Go(p: vec3)");
  EXPECT_TRUE(refused(play("actions: {Go: {faces: p}}", ""), "s.yaml:1:16", "needs a `var self` of a placed type"));
}

TEST_F(Moving, APatternMatchesAVectorWithinTheTolerance) {
  EXPECT_TRUE(passes(kCorridor, "ticks: 1, expect: {events: {action_start: 'Go([4.505, 0, 0.5])'}}"));
  EXPECT_FALSE(passes(kCorridor, "ticks: 1, expect: {events: {action_start: 'Go([4.52, 0, 0.5])'}}"));
  EXPECT_TRUE(passes(kCorridor, "ticks: 1, tolerance: 1, expect: {events: {action_start: 'Go(vec3(4, 0, 0))'}}"));
  write("s.yaml", kCorridor);
  EXPECT_TRUE(contains(test("scenario: s.yaml, ticks: 2, expect: {at_end: position(ann).x > 9}").out,
                       "position(ann) is vec3(1.5, 0, 0.5)"));
}

}  // namespace
}  // namespace dandori::cli::testing
