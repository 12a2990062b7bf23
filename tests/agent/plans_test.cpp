// Carrying plans out in a world that changes.
#include "agent/game.hpp"

namespace dandori::testing_agents {
namespace {

struct Plans : Game {
  explicit Plans(const std::string& tasks, const std::string& node = "plan(job)", const CrowdOptions& options = {})
      : Game(R"(extern action Long  extern action Other  extern action Now  extern action No  extern action Two
                extern action Go(s: Spot)  type Spot capacity 2  object gate, well: Spot  var target: Spot = gate
                var x: bool  var y: bool  var n: int
                primitive now { action Now }  primitive two { action Two }  primitive no { action No }
                primitive long { action Long }  primitive other { action Other }  primitive go(s: Spot) { action Go(s) })" +
                 tasks + " agent A { goal g { score 1  cooldown 100  run " + node + " } }",
             {{{"Long", kEndless}, {"Other", kEndless}, {"Go", kEndless}, {"No", {0, Outcome::Failure}}, {"Two", {2}}},
              options}) {}
};

TEST(Plans, AStepIsCheckActApply) {
  Plans game(R"(primitive job { let k = n + 5  pre not x  cooldown 1  effect { n = k }  expect { y = true }
                                cleanup { n = -1 }  action Two })");
  EXPECT_EQ(game.run(1), "0 start[job] 0 +Two");
  EXPECT_EQ(game.get("job.cooldown") + " " + game.get("n"), "0.9 0");
  game.set("x", true);
  EXPECT_EQ(game.run(2), "2 Two:success") << "a started step is not tested against its pre";
  EXPECT_EQ(game.get("n") + " " + game.get("y"), "5 false");
}

TEST(Plans, CleanupRunsOnFailureAndOnAbort) {
  Plans failing("primitive job { effect { n = 1 }  cleanup { n -= 1 }  action No }");
  EXPECT_EQ(failing.run(1), "0 start[job] 0 +No 0 No:failure 0 no_plan");
  EXPECT_EQ(failing.get("n"), "-1");
  Plans aborted("primitive job { effect { n = 1 }  cleanup { n -= 1 }  action Long }", "timeout(0.2) { plan(job) }");
  aborted.run(5);
  EXPECT_EQ(aborted.get("n"), "-1");
}

TEST(Plans, AOneStepPlanRunsItsActionOnceATick) {
  const char* trace = "0 start[now] 0 +Now 0 Now:success 1 start[now] 1 +Now 1 Now:success";
  EXPECT_EQ(Plans("", "repeat { plan(now) }").run(2), trace);
  EXPECT_EQ(
      Game("extern action Now  primitive now { action Now }  agent A { goal g { score 1  run plan(now) } }").run(2),
      trace);
}

TEST(Plans, AOneStepPlanRunsOnceInTheTickInWhichItTakesOverOrIsFoundLate) {
  for (const std::string node : {"plan(job)", "repeat { plan(job) }"}) {
    const std::string source = R"(extern action Now  extern action Long  var x: bool
      primitive now { action Now }  primitive long { action Long }
      compound job { method a { pre x  do now }  method b { do long } }  agent A { goal g { score 1  run )" +
                               node + " } }";
    Game busy(source, {{{"Long", kEndless}}});
    busy.run(1);
    busy.set("x", true);
    EXPECT_EQ(busy.run(2), "1 Long:aborted 1 better[now] 1 +Now 1 Now:success 2 start[now] 2 +Now 2 Now:success")
        << node;

    Game queued(source);
    queued.set("x", true);
    EXPECT_EQ(queued.run(1, 0), "");
    EXPECT_EQ(queued.run(2), "1 start[now] 1 +Now 1 Now:success 2 start[now] 2 +Now 2 Now:success") << node;
  }
}

TEST(Plans, SwitchesToAWorsePlanAndBack) {
  Plans game(
      "primitive ride { while not x  action Long }  compound job { method a { do ride }  method b { cost 5  do other } "
      "}");
  EXPECT_EQ(game.run(2), "0 start[ride] 0 +Long");
  for (const int tick : {2, 8}) {
    const std::string t = std::to_string(tick);
    const std::string u = std::to_string(tick + 3);
    game.set("x", true);
    EXPECT_EQ(game.run(3), t + " Long:aborted " + t + " invalid[other] " + t + " +Other");
    game.set("x", false);
    EXPECT_EQ(game.run(3), u + " Other:aborted " + u + " better[ride] " + u + " +Long");
  }
}

TEST(Plans, ABetterPlanTakesOverByEachMeasureInTurn) {
  const std::pair<const char*, bool> cases[] = {
      {"compound job { method b { fallback  do long }  method a { pre x  cost 9  do other } }", true},
      {"compound job { method b { do long }  method a { pre x  cost 9  do other } }  prefer p: sometime(did(other))",
       true},
      {"primitive slow { cost 9  action Long }  compound job { method b { do slow }  method a { pre x  cost 8  do "
       "other } }",
       true},
      {"compound job { method a { pre x  do other }  method b { do long } }", true},
      {"compound job { method b { pre not x  do long }  method a { do other } }", false},
      {"compound job { method b { cost 9  do long }  method a { pre x  cost 1  do other } }", false},
  };
  for (const auto& [tasks, takes_over] : cases) {
    Plans game(tasks);
    game.run(1);
    game.set("x", true);
    EXPECT_EQ(game.run(5), takes_over ? "1 Long:aborted 1 better[other] 1 +Other" : "") << tasks;
  }
}

TEST(Plans, TheOrderOfPicksBreaksTies) {
  Plans game("var range(Spot): int  compound job { pick s: Spot  order by range(s)  do go(s) }");
  EXPECT_EQ(game.run(1), "0 start[go(gate)] 0 +Go(gate)");
  game.set("range", 3, {game.object("gate")});
  EXPECT_EQ(game.run(1), "1 Go(gate):aborted 1 better[go(well)] 1 +Go(well)");
}

TEST(Plans, ARunningActionIsNotRestarted) {
  Plans game(R"(primitive first { pre n >= 0  cooldown 9  action Long }
                compound job { method a { pre x  do first, now }  method b { do first, two } })");
  game.run(1);
  game.set("y", true);
  EXPECT_EQ(game.run(1), "");
  EXPECT_EQ(game.stats.awake, 0U) << "nothing reads it";
  game.set("n", 4);
  EXPECT_EQ(game.run(1), "");
  EXPECT_EQ(game.stats.searches, 1U);
  game.set("x", true);
  EXPECT_EQ(game.run(9), "5 better[first now]") << "one think interval after the last search";
}

TEST(Plans, ItsOwnWritesAreNoChange) {
  for (const std::string kind : {"", "shared"}) {
    Plans game(kind + R"( var z: bool  primitive mark { effect { z = true  target = well } }
                  compound job(s: Spot) { method a { pre z  do other }  method b { do mark, go(s) } })",
               "plan(job(target))");
    EXPECT_EQ(game.run(9), "0 start[mark go(gate)] 0 +Go(gate)");
  }
}

TEST(Plans, StartsAnewWhenItsArgumentsChange) {
  Plans game("", "plan(go(target))");
  game.run(1);
  game.set("target", game.object("well"));
  EXPECT_EQ(game.run(2), "1 Go(gate):aborted 1 arguments[go(well)] 1 +Go(well)");
}

TEST(Plans, RepairGoesFromTheInnermostTaskOutward) {
  Plans game(R"(primitive nay { action No }
                compound inner { method a { do no }  method b { do nay } }
                compound outer { method a { do inner, two }  method b { do other } }
                compound job { do now, outer, long })");
  EXPECT_EQ(game.run(1),
            "0 start[now no two long] 0 +Now 0 Now:success 0 +No 0 No:failure 0 step_failed[nay two long] "
            "0 +No 0 No:failure 0 step_failed[other long] 0 +Other");
}

TEST(Plans, TheRestIsCheckedAtOnceMethodsNotYetStartedIncluded) {
  Plans game(
      "compound last { method a { pre not x  do two }  method b { pre not y  do go(target) } }  compound job { do now, "
      "long, last }");
  game.run(1);
  game.set("x", true);
  EXPECT_EQ(game.run(1), "1 invalid[long go(gate)]");
  game.set("target", game.object("well"));
  EXPECT_EQ(game.run(1), "2 invalid[long go(well)]");
  game.set("y", true);
  EXPECT_EQ(game.run(1), "3 Long:aborted 3 no_plan");
}

TEST(Plans, RepairKeepsARunningStepThatCouldNotStartAgain) {
  const std::string tasks = R"(
    shared var rung(Spot): int
    primitive first { pre not y  cooldown 9  effect { n = 1 }  expect { rung(well) = 2 }  action Two }
    compound last { method a { pre not x  do now }  method b { pre n == 1 and rung(well) == 2  do other }
                    method c { do long } }
    compound opening { do first }  compound job { do opening, last }
    prefer after weight 9: sometime_before(starts(other), did(first) or did(opening)))";
  const std::pair<const char*, bool> cases[] = {{"", true},
                                                {" require r: at_most_once(starts(first))", false},
                                                {" require r: before(first, not x)", false},
                                                {" require r: sometime(did(first))", true}};
  for (const auto& [more, breaks_pre] : cases) {
    Plans game(tasks + more);
    EXPECT_EQ(game.run(1), "0 start[first now] 0 +Two");
    game.set("x", true);
    game.set("y", breaks_pre);
    EXPECT_EQ(game.run(1), "1 invalid[first other]") << more;
    game.set("rung", 2, {game.object("well")});
    EXPECT_EQ(game.run(1), "2 Two:success 2 +Other") << more;
  }
}

TEST(Plans, ARepairAfterTheRunningStepSurvivesASaveInMidSearch) {
  Plans game(R"(primitive first { pre not x  effect { n = 1 }  action Long }
                compound last { method a { pre not x  do now }  method b { pick s: Spot  pre n == 1  cost 1  do go(s), two } }
                compound job { do first, last })");
  game.run(1);
  game.set("x", true);
  std::string trace;
  int ticks = 0;
  for (; ticks < 50 && trace.empty(); ++ticks) {
    trace = game.run(1, 1);
    EXPECT_EQ(game.restore(game.save()), "");
  }
  EXPECT_GT(ticks, 1);
  EXPECT_EQ(trace, std::to_string(ticks) + " invalid[first go(gate) two]");
}

TEST(Plans, AFailedStepIsLeftOutForTheRetryDelay) {
  Plans game("compound job { method a { do no }  method b { do two } }", "repeat { plan(job) }",
             {.retry_delay = 0.35F});
  EXPECT_EQ(game.run(5),
            "0 start[no] 0 +No 0 No:failure 0 step_failed[two] 0 +Two 2 Two:success 2 start[two] 2 +Two "
            "4 Two:success 4 start[no] 4 +No 4 No:failure 4 step_failed[two] 4 +Two");
}

TEST(Plans, StepsThatKeepFailingWithNewArgumentsEndTheirTick) {
  Plans game("primitive try(k: int) { cleanup { n += 1 }  action No }  compound job { do try(n) }");
  game.run(1);
  EXPECT_EQ(game.get("n"), "8");
}

constexpr const char* kDoor = R"(
  primitive knock { expect { x = true }  action Now }
  primitive enter { pre x  action Long }
  compound job { method polite { do knock, enter }  method rude { cost 1  do other } })";

TEST(Plans, WaitsABoundedTimeForWhatWasExpected) {
  Plans answered(kDoor);
  EXPECT_EQ(answered.run(4), "0 start[knock enter] 0 +Now 0 Now:success");
  answered.set("x", true);
  EXPECT_EQ(answered.run(9), "4 +Long");
  EXPECT_EQ(Plans(kDoor).run(30),
            "0 start[knock enter] 0 +Now 0 Now:success 10 unmet[knock enter] 10 +Now 10 Now:success 20 unmet[other] 20 "
            "+Other");
}

TEST(Plans, GoesOnWhileOnlyALaterStepNeedsWhatWasExpected) {
  Plans game(R"(primitive knock { expect { x = true } }  primitive enter { pre x and n < 9  action Long }
                compound job { do knock, two, enter })");
  EXPECT_EQ(game.run(1), "0 start[knock two enter] 0 +Two");
  game.set("n", 1);
  EXPECT_EQ(game.run(4), "2 Two:success");
  game.set("x", true);
  EXPECT_EQ(game.run(1), "5 +Long");
}

TEST(Plans, WhatTheGameHasDoneAlreadyIsNotExpectedAgain) {
  Plans game(
      "var hp: int = 20  primitive hit { pre hp > 0  expect { hp -= 10 }  action Two }  compound job { do hit, hit }");
  game.run(1);
  game.set("hp", 10);
  EXPECT_EQ(game.run(2), "2 Two:success 2 +Two");
}

constexpr const char* kRoar = R"(
  primitive roar { cost 1  action Now }
  primitive hold { while not x  action Long }
  compound job { method loud { pre not x  do roar, hold }  method again { pre x  do roar, other }  method quiet { pre x  cost 0.5  do other } })";

TEST(Plans, HistoryHoldsAcrossReplanning) {
  for (const std::string preference :
       {"prefer p: sometime(did(roar))",
        "require r: at_most_once(did(roar))  prefer p weight 9: never(did(job.quiet))"}) {
    Plans game(kRoar + preference);
    EXPECT_EQ(game.run(1), "0 start[roar hold] 0 +Now 0 Now:success 0 +Long");
    game.set("x", true);
    EXPECT_EQ(game.run(1), "1 Long:aborted 1 invalid[other] 1 +Other") << preference;
  }
}

TEST(Plans, AFailedStepIsNoDid) {
  Plans game(R"(compound job { method a { do no }  method b { do long }  method c { cost 1  do now } }
                prefer p weight 5: sometime(did(no) or did(now)))");
  EXPECT_EQ(game.run(1), "0 start[no] 0 +No 0 No:failure 0 step_failed[now] 0 +Now 0 Now:success");
}

TEST(Plans, FailsWhenHistoryBreaksARequire) {
  Plans game("compound job { do long }  require r: always(n >= 0)");
  game.run(1);
  game.set("n", -1);
  EXPECT_EQ(game.run(1), "1 Long:aborted 1 no_plan");
}

TEST(Plans, ARequireIsKeptWhereTheWorldDiffersFromThePlanWithoutAChange) {
  const char* cases[] = {
      "primitive first { action set { x = true } }  require r: before(long, not x)",
      "var t: timer = 5  primitive first { duration 5 }  require r: before(long, t == 0)",
      "primitive first { expect { x = true } }  require r: before(long, x)",
  };
  for (const char* tasks : cases) {
    const std::string trace = Plans(std::string(tasks) + " compound job { do first, long }").run(12);
    EXPECT_TRUE(trace.starts_with("0 start[first long]") && count_of("+Long", trace) == 0) << tasks << "\n" << trace;
  }
}

TEST(Plans, ANewPlanIsCheckedAgainstTheCleanupOfTheStepThatItDisplaced) {
  Plans game(R"(primitive first { cleanup { y = true }  action Long }  require r: before(other, not y)
                compound job { method a { pre x  do other }  method b { do first } })");
  game.run(1);
  game.set("x", true);
  EXPECT_EQ(game.run(3), "1 Long:aborted 1 better[other] 2 invalid[first] 2 +Long");
}

TEST(Plans, AStepIsDoneEvenIfAnEarlierOnesPromiseIsNotKept) {
  Plans game(R"(primitive knock { expect { x = true } }  primitive enter { pre x }  require r: at_most_once(did(now))
                compound job { method a { do knock, now, enter }  method b { do now }  method c { do other } })");
  EXPECT_EQ(game.run(12), "0 start[knock now enter] 0 +Now 0 Now:success 10 unmet[other] 10 +Other");
}

TEST(Plans, ATimerThatRunsOutIsAChange) {
  Plans game("var t: timer = 0.5  compound job { method a { pre t == 0  do other }  method b { do long } }");
  EXPECT_EQ(game.run(9), "0 start[long] 0 +Long 5 Long:aborted 5 better[other] 5 +Other");
}

TEST(Plans, UninterruptedHoldsABetterPlanUp) {
  Plans game(R"(primitive swing { action sequence { uninterrupted { Two } Long } }
                compound job { method a { pre x  do other }  method b { pre n >= 0  do swing } })");
  game.run(1);
  game.set("x", true);
  EXPECT_EQ(game.run(3), "2 Two:success 2 better[other] 2 +Other");
  Plans unmoved("primitive job { pre n >= 0  action sequence { uninterrupted { Two } Long } }");
  unmoved.run(1);
  unmoved.set("n", 1);
  EXPECT_EQ(unmoved.run(3), "2 Two:success 2 +Long");
}

TEST(Plans, AChangeIsHeededBeforeAStepThatCannotBeBrokenOff) {
  const auto trace_with = [](const std::string& action) {
    Plans game("primitive swing { action " + action + " }" +
                   "compound job { method a { pre x  do other }  method b { pre n >= 0  do two, swing } }",
               "plan(job)", {.think_interval = 1});
    game.run(1);
    game.set("n", 1);  // this uses the think interval up
    game.run(1);
    game.set("x", true);
    return game.run(1);
  };
  EXPECT_EQ(trace_with("uninterrupted { Long }"), "2 Two:success 2 better[other] 2 +Other");
  EXPECT_EQ(trace_with("sequence { check(n > 0)  uninterrupted { Long } }"), "2 Two:success 2 better[other] 2 +Other");
  EXPECT_EQ(trace_with("Long"), "2 Two:success 2 +Long");
}

TEST(Plans, NestInsideSteps) {
  Plans game("primitive wrap { effect { n = 1 }  action plan(two) }  compound job { do wrap, long }");
  EXPECT_EQ(game.run(3), "0 start[wrap long] 0 start[two] 0 +Two 2 Two:success 2 +Long");
  EXPECT_EQ(game.get("n"), "1");
}

TEST(Plans, ALongSearchIsCheckedAgainstThePresent) {
  const char* tasks =
      R"(enum D { a, b, c, d, e, f }  primitive add(k: D) { cost if k == f then 0 else 1  effect { n += 1 } }
    compound one { pick k: D  do add(k) }
    compound job { method slow { pre not x  do one, one, one, one, long }  method quick { pre x  do other } })";
  Plans game(tasks);
  EXPECT_EQ(game.run(2, 4), "");
  game.set("x", true);
  const std::string trace = game.run(200, 4);
  EXPECT_NE(trace.find("start[other]"), std::string::npos) << trace;
  EXPECT_EQ(trace.find("add"), std::string::npos) << trace;
}

TEST(Plans, DoNotGoOnAgainstANewcomerInARemovedObjectsSlot) {
  const std::pair<const char*, const char*> cases[] = {
      {"plan(job)", "1 Go(gone):aborted 1 invalid[other] 1 +Other"},
      {"plan(later)", "1 Two:aborted 1 invalid[other] 1 +Other"},
      {"plan(visit(target))", "1 Go(gone):aborted 1 no_plan"},
      {"select { Visit(target) Other }", "1 Go(gone):aborted 1 +Other"},
  };
  for (const auto& [node, trace] : cases) {
    Plans game(
        R"(var marked(Spot): bool  behavior Visit(s: Spot) { Go(s) }  compound visit(s: Spot) { pre s != none  do go(s) }
                  compound job { method a { pick s: Spot  pre marked(s)  do visit(s) }  method b { do other } }
                  compound later { method a { pick s: Spot  pre marked(s)  do two, go(s) }  method b { do other } })",
        node);
    const Value first = must(game.world->spawn("Spot", 1));
    game.set("marked", true, {first});
    game.set("target", first);
    game.run(1);
    must(game.world->remove(first));
    must(game.world->spawn("Spot", 2));
    EXPECT_EQ(game.run(5), trace) << node;
    EXPECT_EQ(game.get("target"), "none");
  }
}

}  // namespace
}  // namespace dandori::testing_agents
