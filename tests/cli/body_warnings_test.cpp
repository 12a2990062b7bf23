// What is easy to forget about space, and would otherwise go wrong in silence.
#include <gtest/gtest.h>

#include "cli/scenarios.hpp"

namespace dandori::cli::testing {
namespace {

constexpr std::string_view kWatchers = R"(
type Actor placed capacity 9
type Nest placed capacity 9
object me, foe: Actor
var self: Actor
event Noise
event Bell
extern action Shout
extern action Go(p: vec3)
layer Busy(Nest) {}
def gap(a: Actor): float = distance(position(a), position(foe))
sense sight(a: Actor) { cone 360 range 20 }
query spot: vec3 { from p in grid(position(self), 2, 1) }
primitive step { cost gap(self) }
primitive rest {}
goal idle { score 0 run wait(1) }
agent Sentry { goal halt on sight.Noticed(a) { score 1  run Shout } }
agent Roamer { goal roam { score 1  run find(p in spot) { Go(p) } } }
agent Wary { goal flinch { score 1 / (1 + gap(self))  run Shout } }
agent Listener { goal answer on Noise { score 1  run wait(1) } }
agent Monk { goal pray on Bell { score 1  run wait(1) } }
agent Crier { goal cry { score 1  cooldown 9  run send(Noise, from = position(foe), within = 9) } }
agent Ringer { goal ring { score 1  cooldown 9  run Shout  } on Bell {} }
)";

constexpr std::string_view kYard = "map: M..F\nmarks: {M: me, F: foe}\n";

class ForgottenBodies : public Scenarios {
 protected:
  ForgottenBodies() { write("d.htn", kWatchers); }

  static std::string warnings(std::string_view scenario, std::string_view ground = kYard) {
    const Outcome outcome = play(fmt::format("{}{}", ground, scenario), "--ticks 4");
    EXPECT_EQ(outcome.exit, 0) << outcome.err;
    return outcome.err;
  }
};

TEST_F(ForgottenBodies, AnAgentThatNeedsABodyAndHasNoSelfGetsAWarning) {
  const std::pair<std::string_view, std::string_view> losses[] = {
      {"Sentry", "its sense 'sight' notices nothing"},
      {"Roamer", "it takes itself to be at vec3(0, 0, 0)"},
      {"Wary", "it takes itself to be at vec3(0, 0, 0)"},
      {"Listener", "no 'Noise' that is sent with a range reaches it"}};
  for (const auto& [agent, loss] : losses) {
    EXPECT_TRUE(
        contains(warnings(fmt::format("agents: {{me: Crier, guard: {}}}", agent)),
                 fmt::format("s.yaml:3:21: warning: 'guard' has no body, since its `self` is none, so {};", loss)));
    EXPECT_EQ(warnings(fmt::format("agents: {{me: {}}}", agent)), "");
  }
  EXPECT_TRUE(contains(warnings("agents: {me: Wary}\nevents: [{tick: 1, do: {join: {add: Sentry}, times: 2}}]"),
                       "s.yaml:4:32: warning: 'add' has no body"));
  EXPECT_TRUE(contains(
      warnings(
          "agents: {me: Wary, guard: Monk}\nevents: [{tick: 1, do: 'send(Bell, from = position(me), within = 3)'}]"),
      "no 'Bell' that is sent with a range"));
  write("a.test.yaml", "files: [d.htn]\ntests: [{name: a, scenario: s.yaml, ticks: 3, expect: {always: 'true'}}]");
  EXPECT_TRUE(contains(run("test a.test.yaml").err, "'guard' has no body"));
}

TEST_F(ForgottenBodies, NoneGoesToOneThatNeedsNoBodyOrGetsOneLater) {
  EXPECT_EQ(warnings("agents: {me: Wary, director: Crier, monk: Monk}"), "");
  EXPECT_EQ(warnings("agents: {guard: Sentry}\nevents: [{tick: 2, set: {self: me}}]"), "");
  EXPECT_EQ(warnings("agents: {guard: Sentry}\nevents: [{tick: 2, spawn: {Actor: guard}, at: [1, 0, 0]}]"), "");
  EXPECT_EQ(warnings("agents: {guard: Sentry}", ""), "");
}

TEST_F(ForgottenBodies, ANameThatAFileHasTooDoesNotStandForThatFile) {
  write("foe.htn", kWatchers);
  write("d.htn", "import \"foe.htn\"  agent Seer { use Roam }  skill Roam { goal g { score gap(self)  run Shout } }");
  EXPECT_EQ(warnings("agents: {me: Seer, director: Crier}"), "");
}

TEST_F(ForgottenBodies, ABodyWithNoPositionAmongPlacedOnesGetsAWarning) {
  EXPECT_TRUE(contains(warnings("map: M..\nmarks: {M: me}", ""), "s.yaml:1:6: warning: 'foe' has no position"));
  EXPECT_TRUE(
      contains(warnings("state: {position: {me: [1, 0, 0]}}", ""), "s.yaml:1:19: warning: 'foe' has no position"));
  EXPECT_TRUE(
      contains(warnings("events: [{tick: 1, spawn: {Actor: cy}}]"), "s.yaml:3:35: warning: 'cy' has no position"));
  EXPECT_EQ(warnings("state: {position: {me: [1, 0, 0], foe: [0, 0, 0]}}", ""), "");
  EXPECT_EQ(warnings("events: [{tick: 1, spawn: {Actor: cy}, at: [0, 0, 0]}]"), "");
}

TEST_F(ForgottenBodies, PlanAndExplainWarnOfBoth) {
  write("yard.yaml", kYard);
  for (const std::string command :
       {"plan d.htn --task step", "explain d.htn --task step", "explain d.htn --query spot"}) {
    EXPECT_TRUE(contains(run(command + " --state yard.yaml").err, "has no body, since its `self` is none"));
    EXPECT_EQ(run(command + " --state yard.yaml --set self=me").err, "");
    EXPECT_EQ(run(command + " --set self=me").err, "");
    const std::string one_placed = command + " --set self=me --set 'position(me)=[1, 0, 0]'";
    EXPECT_TRUE(contains(run(one_placed).err, "'foe' has no position"));
    EXPECT_EQ(run(one_placed + " --set 'position(foe)=[0, 0, 0]'").err, "");
  }
  EXPECT_EQ(run("plan d.htn --task rest --state yard.yaml").err, "");
}

TEST_F(ForgottenBodies, AnActionsEventWithARangeReachesAllInItButTheSender) {
  const Outcome outcome =
      play(fmt::format(R"x({}agents: {{me: Ringer, rider: {{agent: Monk, state: {{self: me}}}}, foe: Monk, cy: Monk}}
actions: {{Shout: {{on_start: "send(Bell, from = position(self), within = 3)"}}}}
events: [{{tick: 0, spawn: {{Actor: cy}}, at: [3.9, 0, 0.5]}}])x",
                       kYard),
           "--ticks 3 --json");
  EXPECT_EQ(events(outcome, "received", {"agent"}), "1 rider; 1 foe; ");
}

TEST_F(ForgottenBodies, NothingIsSpawnedAtAnObjectThatHasBeenRemoved) {
  const Outcome outcome = play(fmt::format(R"({}events:
  - {{tick: 0, spawn: {{Nest: n1}}, at: [1, 0, 0]}}
  - {{tick: 0, spawn: {{Nest: n2}}, at: [2, 0, 0], do: ["Busy(n1) = 100", "Busy(n2) = 1"]}}
  - {{tick: 2, spawn: {{Actor: a}}, at: Busy, remove: n1}}
  - {{tick: 2, spawn: {{Actor: b}}, at: Busy}})",
                                           kYard),
                               "--ticks 3");
  EXPECT_TRUE(contains(outcome.out + outcome.err, "b is spawned at vec3(2, 0, 0)"));
}

TEST_F(ForgottenBodies, AScenarioThatIsGivenAsAStateFileGetsAdvice) {
  write("s.yaml", fmt::format("{}agents: {{me: Sentry}}", kYard));
  EXPECT_TRUE(
      refused(run("explain d.htn --query spot --state s.yaml"), "s.yaml:3:1", "move them to a file of their own"));
}

TEST_F(ForgottenBodies, TheIndexOfABodysTablesReadsAsEnglish) {
  EXPECT_TRUE(contains(run("inspect d.htn --agent Sentry").out, "position(any placed type): vec3"));
  EXPECT_TRUE(contains(play("state: {position: 3}", "").err,
                       "a map by object for the table 'position(any placed type): vec3'"));
}

TEST_F(ForgottenBodies, AMapThatYamlMisreadsGetsAdvice) {
  for (const std::string_view rows : {"  M...\n  ####\n  ...F", "  *...\n  ....", "  ####\n  ....\n  ####\n  ....\n"})
    EXPECT_TRUE(refused(play(fmt::format("map:\n{}\ndt: 1", rows), ""), "s.yaml:1:1", "`map: |`")) << rows;
  EXPECT_TRUE(refused(play("layers:\n  Heat:\n    19\n    ##\n    11", ""), "s.yaml:2:3", "`Heat: |`"));
  EXPECT_TRUE(refused(play("map: |\n  ....  # start\n  ....", ""), "s.yaml:2:9", "cannot have a comment"));
  EXPECT_TRUE(refused(play("map: |\n  # the yard\n  ....", ""), "s.yaml:2:3", "cannot have a comment"));
  EXPECT_TRUE(refused(play("map: |\n  # # #\n  . . .", ""), "s.yaml:2:4", "cannot have ' '"));
}

}  // namespace
}  // namespace dandori::cli::testing
