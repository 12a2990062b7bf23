// Scenarios whose actions play clips, or hit in the middle.
#include <gtest/gtest.h>

#include "cli/scenarios.hpp"

namespace dandori::cli::testing {
namespace {

constexpr std::string_view kDuellists = R"(
type Actor placed capacity 8
object ann, bo: Actor
var self: Actor
var foe: Actor
var chosen: Clip = Leap
shared var hits(Actor): int
shared var landed: vec3
event Hurt
enum Clip { Jab, Leap }
enum ClipKey { K1, K2, K3 }
type Rig
object ogre, elf: Rig
var rig: Rig = ogre
shared var clips(Rig, Clip): bool = true
shared var clip_length(Rig, Clip): float = 1
shared var clip_hit_time(Rig, Clip): float = 0.5
shared var clip_reach(Rig, Clip): float = 1
shared var clip_travel(Rig, Clip): float
shared var clip_min_stretch(Rig, Clip): float = 0.5
shared var clip_max_stretch(Rig, Clip): float = 3
shared var clip_key_time(Rig, Clip, ClipKey): float
shared var clip_key_place(Rig, Clip, ClipKey): vec3
extern action Strike(clip: Clip, a: Actor)
extern action Run
extern action Mark(hit_place: int)
agent Idle { goal flinch on Hurt { score 1  run wait(1) } }
agent Striker { goal strike { score 1  cooldown 100  run Strike(chosen, foe) } }
agent Runner { goal run_off { score 1  run Run } }
agent Marker { goal mark { score 1  cooldown 100  run Mark(7) } }
)";

// The leap goes 2 up and 4 ahead before its hit, which is 1 further.
constexpr std::string_view kLeap = R"(
agents: {ann: Striker}
state:
  foe: bo
  position: {ann: [0.5, 0, 0.5], bo: [0.5, 0, 6.5]}
  clip_key_time: {ogre: {Leap: {K1: 0.4, K2: 0.5}}}
  clip_key_place: {ogre: {Leap: {K1: [0, 2, 3.2], K2: [0, 0, 4]}}}
actions:
  Strike: {plays: clip, aims_at: a, on_hit: [hits(a) += 1, landed = hit_place]}
)";

constexpr std::string_view kTimedBlow = "actions: {Strike: {seconds: 1, hit_seconds: 0.45, on_hit: hits(a) += 1}}";

class Playing : public Scenarios {
 protected:
  Playing() {
    write("d.htn", kDuellists);
    write("leap.yaml", kLeap);
  }

  // These go over the leap's scenario.
  static Outcome play_over(std::string_view scenario) {
    write("s.yaml", scenario);
    Outcome outcome = run("run d.htn --scenario leap.yaml --scenario s.yaml --ticks 30 --json --changes");
    if (outcome.exit == 0) outcome.err.clear();
    return outcome;
  }
  static ::testing::AssertionResult expects(std::string_view scenario, std::string_view expectation) {
    write("s.yaml", scenario);
    write("a.test.yaml", fmt::format("files: [d.htn]\ntests:\n- {{name: a, ticks: 30, scenario: [leap.yaml, s.yaml], "
                                     "expect: {{{}}}}}",
                                     expectation));
    const Outcome outcome = run("test a.test.yaml");
    return outcome.exit == 0 ? ::testing::AssertionSuccess()
                             : ::testing::AssertionFailure() << outcome.out << outcome.err;
  }
  static std::string ends(const Outcome& outcome) { return events(outcome, "action_end", {"agent", "result"}); }
  // "5 [bo]; " for each change of `hits`.
  static std::string hits(const Outcome& outcome) {
    std::string text = outcome.err;
    std::istringstream changes(events(outcome, "set", {"name", "args"}));
    for (std::string tick, name, arguments; changes >> tick >> name >> arguments;) {
      if (name == "hits") text += fmt::format("{} {} ", tick, arguments);
    }
    return text;
  }
};

TEST_F(Playing, TheHitComesInTheMiddleAndOnce) {
  for (const std::string_view rule : {std::string_view("{}"), kTimedBlow}) {
    const Outcome outcome = play_over(rule);
    EXPECT_EQ(hits(outcome), "5 [bo]; ") << rule;
    EXPECT_EQ(ends(outcome), "10 ann success; ") << rule;
  }
}

TEST_F(Playing, AHitComesAtOnceOrAsLateAsTheEnd) {
  const auto timed = [](std::string_view keys) {
    const Outcome outcome = play_over(fmt::format("actions: {{Strike: {{{}, on_hit: hits(a) += 1}}}}", keys));
    return hits(outcome) + ends(outcome);
  };
  EXPECT_EQ(timed("hit_seconds: 0"), "0 [bo]; 0 ann success; ");
  EXPECT_EQ(timed("hit_seconds: 0.3, ticks: 3"), "3 [bo]; 3 ann success; ");
  EXPECT_EQ(timed("hit_seconds: 0.3"), "3 [bo]; 3 ann success; ");
  EXPECT_EQ(timed("hit_seconds: 0.7, seconds: 0.2"), "7 [bo]; 7 ann success; ");
  EXPECT_EQ(timed("plays: clip, seconds: 1.5"), "5 [bo]; 15 ann success; ");
  EXPECT_EQ(hits(play_over("state: {chosen: Jab, clip_length: {ogre: {Jab: 0.2}}}")), "2 [bo]; ");
}

TEST_F(Playing, AClipIsWarpedOntoItsTargetAndTheBodyStaysOnTheGround) {
  EXPECT_TRUE(expects("{}", R"x(always: position(ann).y == 0, at_end: ["distance(landed, position(bo)) < 0.001",
    "distance(position(ann), vec3(0.5, 0, 5.5)) < 0.001", "facing(ann).z > 0.999", "length(velocity(ann)) == 0"])x"));
}

TEST_F(Playing, WithZUpTheGroundIsXAndY) {
  EXPECT_TRUE(expects("{up: z, state: {position: {ann: [1, 1, 0], bo: [1, 7, 0]}}}", R"x(always: position(ann).z == 0,
    at_end: ["distance(landed, position(bo)) < 0.001", "distance(position(ann), vec3(1, 6, 0)) < 0.001"])x"));
}

TEST_F(Playing, WithNoTargetItIsTheClipAsItWasMade) {
  for (const std::string_view rule :
       {"actions: {Strike: {plays: Leap, on_hit: landed = hit_place}}",
        "actions: {Strike: {plays: Leap, aims_at: none_yet, on_hit: landed = hit_place}}"}) {
    write("d.htn", fmt::format("{}var none_yet: Actor", kDuellists));
    EXPECT_TRUE(expects(rule, R"x(at_end: "distance(landed, vec3(5.5, 0, 0.5)) < 0.001")x")) << rule;
  }
}

TEST_F(Playing, ALongLeapPlaysSlowerAndFallsShortAtItsLimit) {
  constexpr std::string_view kFar = "state: {position: {bo: [0.5, 0, 99]}}";
  EXPECT_EQ(hits(play_over(kFar)) + ends(play_over(kFar)), "10 [bo]; 15 ann success; ");
  EXPECT_TRUE(expects(kFar, R"x(at_end: "distance(landed, vec3(0.5, 0, 13.5)) < 0.001")x"));
}

TEST_F(Playing, TheHitLandsWhereARunnerIsByThen) {
  EXPECT_TRUE(expects(R"x(
agents: {bo: Runner}
actions:
  Run: {velocity: [4, 0, 0]}
  Strike: {plays: clip, aims_at: a, on_hit: [hits(a) += 1, landed = hit_place - position(a)]})x",
                      R"x(at_end: ["hits(bo) == 1", "length(landed) < 0.001"])x"));
}

TEST_F(Playing, AWallStopsTheBodyAndItsHit) {
  EXPECT_TRUE(expects(R"(map: ".\n.\n.\n#\n.\n.\n.")", R"x(always: position(ann).z < 3,
    events: {action_end: Strike, result: success, tick: 10}, at_end: ["hits(bo) == 1", "landed.z > 3 and landed.z < 4"])x"));
}

TEST_F(Playing, AnEndBeforeTheHitCancelsIt) {
  for (const std::string_view rule : {std::string_view(), kTimedBlow}) {
    for (const std::string_view how : {"stop", "remove"}) {
      const Outcome outcome = play_over(fmt::format("{}\nevents: [{{tick: 4, {}: ann}}]", rule, how));
      EXPECT_EQ(hits(outcome) + ends(outcome), "4 ann aborted; ") << rule << how;
    }
  }
  const Outcome outcome = play_over("actions: {Strike: {plays: clip, fails_if: time > 0.25, on_hit: hits(a) += 1}}");
  EXPECT_EQ(hits(outcome) + ends(outcome), "3 ann failure; ");
}

TEST_F(Playing, APauseDelaysTheHit) {
  for (const std::string_view rule : {std::string_view(), kTimedBlow}) {
    for (const int tick : {2, 5}) {
      const Outcome outcome = play_over(
          fmt::format("{}\nevents: [{{tick: {}, pause: ann}}, {{tick: {}, resume: ann}}]", rule, tick, tick + 7));
      EXPECT_EQ(hits(outcome) + ends(outcome), "12 [bo]; 17 ann success; ") << rule << tick;
    }
  }
}

TEST_F(Playing, TwoWhoRemoveEachOtherInOneTickBothHit) {
  for (const std::string_view when : {"plays: Jab", "hit_seconds: 0.5, seconds: 1"}) {
    const Outcome outcome = play_over(fmt::format(R"(
agents: {{bo: {{agent: Striker, state: {{foe: ann}}}}}}
actions: {{Strike: {{{}, on_hit: [hits(foe) += 1, {{remove: a}}]}}}})",
                                                  when));
    EXPECT_EQ(hits(outcome) + ends(outcome), "5 [bo]; 5 [ann]; 5 bo aborted; 5 ann aborted; ") << when;
  }
}

TEST_F(Playing, AHitMayRemoveItsOwnAgentOrSummon) {
  for (const std::string_view when : {"plays: clip", "hit_seconds: 0.5, seconds: 1", "hit_seconds: 0, seconds: 1"}) {
    const Outcome outcome = play_over(fmt::format(
        "actions: {{Strike: {{{}, on_hit: [{{remove: self}}, {{spawn: {{Actor: add}}, do: hits(add) += 1}}]}}}}",
        when));
    const int tick = when.find("0,") == std::string_view::npos ? 5 : 0;
    EXPECT_EQ(hits(outcome) + ends(outcome), fmt::format("{0} [add_1]; {0} ann aborted; ", tick)) << when;
  }
}

TEST_F(Playing, ATargetThatIsRemovedOnTheWayIsNone) {
  EXPECT_TRUE(
      expects(R"(events: [{tick: 0, spawn: {Actor: cy}, at: [0.5, 0, 6.5], set: {foe: cy}}, {tick: 3, remove: cy}])",
              R"x(at_end: ["hits(bo) == 0", "position(ann).z < 6"])x"));
}

TEST_F(Playing, WhatAHitSendsArrivesInItsTick) {
  EXPECT_TRUE(expects("{agents: {bo: Idle}, actions: {Strike: {plays: clip, on_hit: 'send(Hurt, to = a)'}}}",
                      "events: {goal_start: flinch, agent: bo, tick: 5}"));
}

TEST_F(Playing, AParameterHidesHitPlace) {
  EXPECT_TRUE(expects("{agents: {bo: Marker}, actions: {Mark: {plays: Jab, on_hit: hits(ann) = hit_place}}}",
                      "at_end: hits(ann) == 7"));
}

TEST_F(Playing, ItFailsForAClipThatItCannotPlay) {
  const std::pair<std::string_view, std::string_view> cases[] = {
      {"{rig: elf, clips: {elf: {Leap: false}}}", "the rig 'elf' has no clip 'Leap'"},
      {"{rig: elf, clip_travel: {elf: {Leap: 2}}}", "the clip 'Leap' of 'elf' has a clip_travel, but no path"}};
  for (const auto& [state, note] : cases) {
    const Outcome outcome = play_over(fmt::format("state: {}", state));
    EXPECT_EQ(hits(outcome) + ends(outcome), "0 ann failure; ");
    EXPECT_TRUE(contains(events(outcome, "note", {"message"}), note));
  }
}

TEST_F(Playing, MistakesHaveTheirPlaces) {
  const std::pair<std::string_view, std::string_view> mistakes[] = {
      {"plays: Lep", "Lep"},
      {"plays: a", "Clip"},
      {"plays: clip, aims_at: 3", "vec3"},
      {"aims_at: a", "'aims_at' goes with 'plays'"},
      {"plays: clip, moves_to: a, speed: 1", "to aim that, write 'aims_at'"},
      {"plays: clip, faces: a", "to aim that, write 'aims_at'"},
      {"plays: clip, velocity: [1, 0, 0]", "to aim that, write 'aims_at'"},
      {"plays: clip, turn_rate: 90", "to aim that, write 'aims_at'"},
      {"plays: clip, within: 1", "'within' goes with 'moves_to'"},
      {"plays: clip, hit_seconds: 1, on_hit: hits(a) = 1", "the clip that it plays says when it hits"},
      {"hit_seconds: 1", "'hit_seconds' goes with 'on_hit'"},
      {"hit_seconds: -1, on_hit: hits(a) = 1", "a time cannot be negative"},
      {"seconds: 1, on_hit: hits(a) = 1", "needs the key 'hit_seconds' or 'plays'"},
      {"hit_seconds: 1, on_hit: landed = hit_place", "hit_place"},
      {"plays: clip, on_success: landed = hit_place", "hit_place"}};
  for (const auto& [keys, message] : mistakes)
    EXPECT_TRUE(refused(play_over(fmt::format("actions: {{Strike: {{{}}}}}", keys)), "s.yaml:1:", message)) << keys;

  constexpr std::string_view kBodies = "type Actor placed  var self: Actor  type Rig  enum Clip { Jab }\n";
  for (const std::string_view rest : {"", "var rig: Rig", "var rig: int  shared var clip_length(Rig, Clip): float",
                                      "var rig: Rig  var clip_length(Rig, Clip): float"}) {
    write("d.htn", fmt::format("{}extern action Hit  {}", kBodies, rest));
    EXPECT_TRUE(refused(play("actions: {Hit: {plays: Jab}}", ""), "s.yaml:1:24", "needs a `var rig: Rig`")) << rest;
  }
  write("d.htn",
        fmt::format("{}extern action Hit(rig: int)  var rig: Rig  shared var clip_length(Rig, Clip): float", kBodies));
  EXPECT_TRUE(refused(play("actions: {Hit: {plays: Jab}}", ""), "s.yaml:1:24", "its parameter 'rig'"));
}

}  // namespace
}  // namespace dandori::cli::testing
