#include <gtest/gtest.h>

#include "cli/scenarios.hpp"
#include "tools/common/files.hpp"

namespace dandori::cli::testing {
namespace {

constexpr std::string_view kSentry = R"(
type Foe capacity 2
type Person
object ann, bo: Person
enum Mood { Calm, Cross }
enum Sea { Calm, Rough }
shared var health(Foe): int = 10
shared var coins: int
var alarmed: bool
var mood: Mood
var speed: float = 2
var friend: Person
extern def sees(f: Foe): bool = false
extern action Walk(metres: float)
extern action Hit(f: Foe, damage: int)
extern action Greet(p: Person)
primitive walk { action Walk(1) }
primitive stroll { cost 1  action Walk(0.5) }
compound round { method quick { do walk }  method slow { do stroll } }
agent Sentry {
  goal patrol { score 0.25  run plan(round) }
  goal fight(f: Foe) { score if sees(f) then 1 else 0  run Hit(f, 4) }
  goal greet { score if alarmed then 0.5 else 0  cooldown 100  run Greet(friend) }
}
)";

class Runs : public Scenarios {
 protected:
  Runs() { write("d.htn", kSentry); }

  static Outcome test(std::string_view tests, std::string_view flags = "") {
    write("a.test.yaml", fmt::format("files: [d.htn]\nagent: Sentry\ntests:\n{}", tests));
    return run(fmt::format("test a.test.yaml {}", flags));
  }
};

TEST_F(Runs, JsonHasOneEventALine) {
  const Outcome outcome = play("actions: {Walk: {ticks: 3}}", "--agent Sentry --ticks 4 --json");
  EXPECT_EQ(outcome.exit, 0);
  EXPECT_EQ(
      outcome.out,
      R"({"tick": 0, "event": "goal_start", "agent": "Sentry", "name": "patrol", "args": [], "score": 0.25, "forced": false}
{"tick": 0, "event": "plan", "agent": "Sentry", "name": "round", "args": [], "reason": "start", "status": "optimal", "steps": [{"task": "walk", "args": []}], "fallback": 0, "penalty": 0, "cost": 0}
{"tick": 0, "event": "action_start", "agent": "Sentry", "name": "Walk", "args": [1]}
{"tick": 3, "event": "action_end", "agent": "Sentry", "name": "Walk", "args": [1], "result": "success"}
{"tick": 3, "event": "goal_end", "agent": "Sentry", "name": "patrol", "args": [], "result": "success"}
{"tick": 3, "event": "goal_start", "agent": "Sentry", "name": "patrol", "args": [], "score": 0.25, "forced": false}
{"tick": 3, "event": "plan", "agent": "Sentry", "name": "round", "args": [], "reason": "start", "status": "optimal", "steps": [{"task": "walk", "args": []}], "fallback": 0, "penalty": 0, "cost": 0}
{"tick": 3, "event": "action_start", "agent": "Sentry", "name": "Walk", "args": [1]}
)");
}

TEST_F(Runs, TheTimelineFoldsWhatRepeatsAndGivesReasons) {
  const Outcome outcome = play(
      "actions: {Walk: {ticks: 1, result: [success, failure, running]}}\n"
      "events: [{tick: 5, set: {alarmed: true, friend: bo}}]",
      "--agent Sentry --ticks 6");
  EXPECT_EQ(outcome.out, R"(tick  time  event
   0   0.0  goal   patrol (score 0.25)
            plan   round: walk
            start  Walk(1)
   1   0.1  done   Walk(1)
            plan   round: walk
            start  Walk(1)
   2   0.2  failed Walk(1)
            replan round: stroll (a step failed)
            start  Walk(0.5)
   5   0.5  set    alarmed: false -> true
            set    friend: none -> bo
            abort  Walk(0.5)
            goal   patrol is dropped
            goal   greet (score 0.5)
            do     Greet(bo)
            goal   greet succeeded
            goal   patrol (score 0.25)
            plan   round: stroll
            start  Walk(0.5)

Ran 6 ticks (0.6 s).
)");
}

TEST_F(Runs, ActionsTakeTheirTimeAndChangeTheWorld) {
  const Outcome outcome = play(R"(
dt: 0.1
actions:
  Walk:
    seconds: metres / speed
    on_start: coins -= 1
    on_success: [coins += 10, speed = min(2 * speed, 10)]
    on_end: mood = if coins > 10 then Cross else Calm
until: mood == Cross
)",
                               "--agent Sentry --json --changes");
  EXPECT_EQ(events(outcome, "set", {"name", "to"}),
            "0 coins -1; 5 coins 9; 5 speed 4; 5 coins 8; 8 coins 18; 8 speed 8; 8 mood Cross; 8 coins 17; ");
  EXPECT_EQ(events(outcome, "action_start", {}), "0; 5; 8; ");
}

TEST_F(Runs, FormulasFollowTheLanguage) {
  const std::pair<std::string_view, std::string_view> cases[] = {
      {"1 + 2 * 3 - -4", "11"},
      {"10 - 3 - 2", "5"},
      {"-7 / 2", "-3"},
      {"1 + 7 / 0", "1"},
      {"2000000000 * 2", "2147483647"},
      {"if 7 / 2.0 == 3.5 and not 1e-1 > 1 then 1 else 2", "1"},
      {"if true or false and false then 1 else 2", "1"},
      {"if friend == none and mood != Mood.Cross then max(1, 2) else 3", "2"}};
  for (const auto& [formula, value] : cases) {
    const Outcome outcome = play(fmt::format("events: [{{tick: 0, do: 'coins = {}'}}]", formula),
                                 "--agent Sentry --ticks 1 --json --changes");
    EXPECT_EQ(events(outcome, "set", {"to"}), fmt::format("0 {}; ", value)) << formula;
  }
}

TEST_F(Runs, SpawnedObjectsAreSeenFoughtAndRemoved) {
  const std::string_view scenario = R"(
actions:
  Walk: {result: running}
  Hit: {ticks: 1, on_success: health(f) -= damage}
answers: {sees: health(f) > 0}
events:
  - {tick: 1, spawn: {Foe: [wolf]}, set: {health: {wolf: 8}}}
  - {tick: 2, every: 1, if: health(wolf) <= 0, remove: wolf}
  - {tick: 7, spawn: {Foe: boar}, answers: {sees: {boar: false}}}
  - {tick: 9, answers: {sees: {boar: true}}}
  - {tick: 10, remove: boar}
)";
  const Outcome outcome = play(scenario, "--agent Sentry --ticks 12 --json");
  EXPECT_EQ(events(outcome, "goal_end", {"args", "result"}),
            "1 [] aborted; 2 [wolf] success; 3 [wolf] success; 9 [] aborted; 10 [boar] aborted; ");
  EXPECT_EQ(events(play(scenario, "--agent Sentry --ticks 12 --json --scores"), "goal_end", {"args", "result"}),
            events(outcome, "goal_end", {"args", "result"}));
}

TEST_F(Runs, AgentsReachEachOtherAndComeAndGo) {
  const std::string_view scenario = R"(
state: {friend: ann}
agents:
  ann: {agent: Sentry, state: {friend: bo}}
actions:
  Walk: {result: running}
  Greet: {ticks: 1, on_success: p.alarmed = true}
events:
  - {tick: 1, join: {bo: {agent: Sentry, actions: {Greet: {result: running}}}}}
  - {tick: 2, agent: ann, force: greet}
  - {tick: 5, stop: ann}
  - {tick: 6, resume: ann, remove: bo}
)";
  const Outcome outcome = play(scenario, "--ticks 8 --json");
  EXPECT_EQ(events(outcome, "action_start", {"agent", "name", "args"}),
            "0 ann Walk [1]; 1 bo Walk [1]; 2 ann Greet [bo]; 3 ann Walk [1]; 3 bo Greet [ann]; 6 ann Walk [1]; ");
  EXPECT_EQ(events(play(scenario, "--ticks 8 --json --only bo --set bo.friend=bo"), "action_end", {"args", "result"}),
            "3 [1] aborted; 6 [bo] aborted; ");
}

TEST_F(Runs, TheQueryFlagsApply) {
  write("slow.yaml", "state: {alarmed: true, friend: ann}");
  const auto first_actions = [](std::string_view flags) {
    return events(play("", fmt::format("--agent Sentry --ticks 1 --json {}", flags)), "action_start", {"args"});
  };
  EXPECT_EQ(first_actions(""), "0 [1]; ");
  EXPECT_EQ(first_actions("--prefer 'easy: never(did(walk))'"), "0 [0.5]; ");
  EXPECT_EQ(first_actions("--require 'idle: never(did(round))'"), "");
  EXPECT_EQ(first_actions("--state slow.yaml --set friend=bo"), "0 [bo]; 0 [1]; ");
  EXPECT_EQ(first_actions("--work-limit 0"), "");
  const Outcome endless = play("", "--agent Sentry --ticks 1000000000 --memory-limit 1");
  EXPECT_EQ(endless.exit, 3);
  EXPECT_TRUE(contains(endless.err, "--memory-limit"));
  EXPECT_TRUE(contains(play("", "").err, "--agent chooses Sentry"));
}

TEST_F(Runs, AMistakeInAScenarioIsFoundBeforeTheFirstTick) {
  const std::string_view cases[][3] = {
      {"action: {}", "1:1", "did you mean 'actions'?"},
      {"dt: 0", "1:5", "longer than 0"},
      {"actions: {Wlak: {}}", "1:11", "did you mean 'Walk'?"},
      {"actions: {Walk: {ticks: 1.5}}", "1:25", "whole number"},
      {"actions: {Walk: {ticks: -1}}", "1:25", "negative"},
      {"actions: {Walk: {ticks: 1, seconds: 1}}", "1:37", "not both"},
      {"actions: {Walk: {result: fail}}", "1:26", "success, failure or running"},
      {"actions: {Walk: {seconds: min(1, 2)}}", "1:27", "needs quotes"},
      {"actions: {Walk: {seconds: 2 * meters}}", "1:31", "did you mean `metres`?"},
      {"actions: {Walk: {on_end: metres = 1}}", "1:26", "only a var"},
      {"actions: {Walk: {on_end: mood = Rough}}", "1:33", "Sea"},
      {"actions: {Walk: {on_end: health += 1}}", "1:26", "takes 1 argument"},
      {"until: Calm == Calm", "1:16", "more than one enum"},
      {"answers: {sees: 3}", "1:17", "bool"},
      {"agents: {a: Sentri}", "1:13", "did you mean 'Sentry'?"},
      {"agents: {a: Sentry}\nuntil: alarmed", "2:8", "say whose"},
      {"events: [{set: {}}]", "1:10", "'tick'"},
      {"events: [{tick: 900, set: {alarmd: true}}]", "1:28", "did you mean 'alarmed'?"},
      {"events: [{tick: 900, force: dance}]", "1:29", "no goal 'dance'"},
      {"events: [{tick: 900, remove: ann}]", "1:30", "declared"},
      {"events: [{tick: 900, spawn: {Foe: [a, b, c]}}]", "1:42", "capacity"},
      {"events: [{tick: 9, spawn: {Foe: a}}, {tick: 8, force: fight(a)}]", "1:61", "does not exist"}};
  for (const auto& [scenario, place, part] : cases) {
    EXPECT_TRUE(refused(play(scenario, "--agent Sentry --ticks 1"), fmt::format("s.yaml:{}: error: ", place), part))
        << scenario;
  }
  EXPECT_TRUE(refused(play("until: " + std::string(100000, '('), "--agent Sentry"), "s.yaml:1:136", "128"));
}

TEST_F(Runs, EachExpectationCanHoldAndFail) {
  const std::string_view plan =
      "task: round, prefer: 'easy weight 0.5: never(did(round))', require: 'sure: always(true)'";
  const std::string_view timed = "ticks: 3, scenario: {actions: {Walk: {ticks: 2, on_end: coins += 1}}}";
  const std::string_view cases[][4] = {
      {plan, "plan: [walk]", "plan: [walk, walk]", "the plan [walk]"},
      {plan, "includes: round", "includes: stroll", "the plan [walk]"},
      {plan, "excludes: stroll", "excludes: [stroll, walk]", "the plan [walk]"},
      {plan, "status: optimal", "status: no_plan", "the status optimal"},
      {plan, "penalty: 0.5", "penalty: 0.501", "penalty 0.5"},
      {plan, "cost: 0, fallback: 0", "fallback: 1", "fallback 0"},
      {plan, "kept: sure", "kept: easy", "the plan [walk] breaks it"},
      {plan, "broken: easy", "broken: sure", "the plan [walk] keeps it"},
      {"task: round, require: 'no: never(did(round))'", "status: no_plan", "excludes: walk", "no plan"},
      {timed, "events: [{action_end: Walk(1.0), tick: [1, 2]}]", "events: [{action_end: Walk, tick: 1}]",
       "tick 2: done Walk(1)"},
      {timed, "events: [{plan: walk}, {goal_end: _}]", "events: [{goal_end: _}, {action_end: Walk}]",
       "tick 2: goal patrol (score 0.25)"},
      {timed, "events: {plan: _, reason: start}", "events: {plan: _, reason: better}", "tick 0: plan round: walk"},
      {timed, "never: {action_end: _, result: failure}", "never: {action_start: Walk(_)}", "tick 0: start Walk(1)"},
      {timed, "at_end: coins == 1", "at_end: coins == 0", "false after 3 ticks\n              coins is 1"},
      {timed, "always: coins <= 1", "always: coins == 1", "false after tick 0"}};
  for (const auto& [setup, holds, fails, actual] : cases) {
    const Outcome outcome = test(
        fmt::format("- {{name: a, {0}, expect: {{{1}}}}}\n- {{name: b, {0}, expect: {{{2}}}}}", setup, holds, fails));
    EXPECT_EQ(outcome.exit, 1) << fails << outcome.err;
    EXPECT_TRUE(outcome.out.starts_with("FAILED b\n  a.test.yaml:5:")) << outcome.out;
    EXPECT_TRUE(contains(outcome.out, fmt::format("    actual:   {}", actual)));
    EXPECT_TRUE(contains(outcome.out, "1 passed, 1 failed"));
  }
}

TEST_F(Runs, ATestThatCouldNotFailIsRefused) {
  const std::string_view cases[][2] = {
      {"", "no tests"},
      {"- {name: a, task: round, prefer: 'p: never(did(wlk))', expect: {cost: 0}}",
       "a.test.yaml:4:48: error: unknown task"},
      {"- {name: a, task: round}", "expects nothing"},
      {"- {name: a, expect: {plan: []}}", "'task'"},
      {"- {name: a, task: round, expect: {excludes: []}}", "empty"},
      {"- {name: a, task: round, expect: {excludes: strol}}", "did you mean 'stroll'?"},
      {"- {name: a, task: round, expect: {exclude: stroll}}", "did you mean 'excludes'?"},
      {"- {name: a, ticks: 1, expect: {never: {action_start: Greet(cy)}}}", "no object 'cy'"},
      {"- {name: a, ticks: 1, expect: {never: {action_start: Hit(_)}}}", "takes 2 arguments"},
      {"- {name: a, ticks: 1, expect: {never: {goal_start: _, result: failure}}}", "have a result"},
      {"- {name: a, ticks: 1, expect: {never: {plan: [round]}}}", "no primitive task"}};
  for (const auto& [tests, part] : cases) {
    const Outcome outcome = test(tests);
    EXPECT_EQ(outcome.exit, 2) << tests;
    EXPECT_TRUE(outcome.err.starts_with("a.test.yaml:")) << outcome.err;
    EXPECT_TRUE(contains(outcome.err, part));
  }
  EXPECT_TRUE(
      refused(test("- {name: a, task: round, expect: {cost: 0}}", "--filter z"), "dandori: ", "no test has 'z'"));
}

TEST_F(Runs, TheJunitReportTellsFailuresFromErrors) {
  const std::string_view tests =
      "- {name: a<b, task: round, expect: {cost: 0}}\n"
      "- {name: b, task: rounds, expect: {cost: 0}}\n"
      "- {name: c, task: round, expect: {cost: 1}}\n";
  EXPECT_EQ(test(tests, "--junit out.xml").exit, 2);
  const std::string report = read("out.xml");
  EXPECT_TRUE(contains(report, R"(<testsuite name="a.test.yaml" tests="3" failures="1" errors="1">)"));
  EXPECT_TRUE(contains(report, R"(<testcase name="a&#60;b" classname="a")"));
  EXPECT_TRUE(contains(report, R"(<error message="there is no task 'rounds')"));
  EXPECT_TRUE(contains(report, R"(<failure message="expected cost 1">)"));
  EXPECT_EQ(test(tests, "--filter a<b").exit, 0);
  EXPECT_TRUE(refused(test(tests, "--junit a.test.yaml"), "dandori: ", "would overwrite"));
}

TEST_F(Runs, TheJunitReportHasOnlyWhatXmlAllows) {
  const std::string_view tests = R"(- {name: "山\x01\uFFFE\uFFFF\t\n]]>&\"", task: round, expect: {cost: 0}})";
  ASSERT_EQ(test(tests, "--junit out.xml").exit, 0);
  EXPECT_TRUE(contains(read("out.xml"), "<testcase name=\"山\uFFFD\uFFFD\uFFFD&#9;&#10;]]&#62;&#38;&#34;\" "));
}

TEST_F(Runs, AJunitClassNameHasNoDots) {
  std::filesystem::create_directory("v1.2");
  write("v1.2/yaml.yaml.test.yaml", "not a suite");
  EXPECT_EQ(run("test ./v1.2 --junit out.xml").exit, 2);
  EXPECT_TRUE(contains(read("out.xml"), R"( classname="v1_2/yaml_yaml" )"));
}

TEST_F(Runs, AGoalThatGivesWayForOneTickIsShownToEnd) {
  const Outcome outcome = play("agents: {s: Sentry}\nevents: [{tick: 3, set: {alarmed: true}}]\n", "--ticks 6");
  EXPECT_TRUE(contains(outcome.out.substr(outcome.out.find("greet succeeded")), "patrol (score 0.25)"));
}

TEST_F(Runs, CapturesTheLastDecisionUpToATick) {
  const std::string_view scenario =
      "agents: {a: Sentry, b: {agent: Sentry, state: {speed: 7}}}\n"
      "actions: {Walk: {ticks: 4}}\n"
      "events: [{tick: 2, set: {coins: 5}}, {tick: 6, set: {coins: 9}}]\n";
  const Outcome outcome = play(scenario, "--ticks 12 --only b --capture b.htnc --at 7");
  EXPECT_TRUE(contains(outcome.err, "of 'b' at tick 4"));
  EXPECT_EQ(outcome.out, play(scenario, "--ticks 12 --only b").out);
  const std::string state = canonical(*run("explain d.htn --capture b.htnc --json").json().find("state"));
  EXPECT_TRUE(contains(state, "{name:coins,value:5}"));
  EXPECT_TRUE(contains(state, "{name:speed,value:7}"));

  EXPECT_TRUE(refused(play(scenario, "--capture d.htn"), "dandori: ", "must end in .htnc"));
  EXPECT_TRUE(refused(play(scenario, "--at 3"), "dandori: ", "--capture"));
  const Outcome idle = play(scenario, "--ticks 0 --capture none.htnc");
  EXPECT_EQ(idle.exit, 2);
  EXPECT_TRUE(contains(idle.err, "nothing to capture"));
  EXPECT_FALSE(std::filesystem::exists("none.htnc"));
}

TEST_F(Runs, AMissNamesItsPromise) {
  write("d.htn", R"(enum 扉 { 表, 裏 }  var 開(扉): bool  primitive push { expect { 開(裏) = true } }
                    primitive enter { pre 開(裏) }  compound job { do push, enter }  goal g { score 1  run plan(job) })");
  EXPECT_TRUE(contains(play("{}", "--ticks 11").out, "(it expected 開(裏) = true in vain)"));
  EXPECT_TRUE(contains(play("{}", "--ticks 11 --json").out,
                       R"x("reason": "unmet", "status": "optimal", "promise": "開(裏) = true")x"));
}

TEST_F(Runs, ACaptureHasTheAgentsOwnSharedWrites) {
  write("d.htn", R"(shared var lit: bool  primitive read { pre lit }
                    goal g { score 1  run sequence { set { lit = true }  plan(read) } })");
  EXPECT_EQ(play("{}", "--ticks 1 --capture a.htnc").exit, 0);
  EXPECT_TRUE(
      contains(canonical(*run("explain d.htn --capture a.htnc --json").json().find("state")), "{name:lit,value:true}"));
}

void expect_suites_to_pass(const std::filesystem::path& path) {
  const Outcome outcome = run("test '" + path.string() + "'");
  EXPECT_EQ(outcome.exit, 0) << outcome.out;
  EXPECT_EQ(outcome.err, "");
}

TEST(ExampleSuites, Pass) {
  for (std::filesystem::path path : std::filesystem::directory_iterator(kDomains)) {
    if (path.extension() == ".htn") {
      expect_suites_to_pass(path.replace_extension(".test.yaml"));
    } else if (!sources_under(path).empty() && path.filename() != "raid") {
      expect_suites_to_pass(path);
    }
  }
}

// Apart, so that the sanitizers can leave its hundreds of fights out. They see those of tests/arena.
TEST(ExampleSuites, PassForTheRaid) { expect_suites_to_pass(kDomains / "raid"); }

}  // namespace
}  // namespace dandori::cli::testing
