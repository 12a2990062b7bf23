// How long failures sit out, and what is no failure.
#include "agent/game.hpp"

namespace dandori::testing_agents {
namespace {

using Ticks = std::vector<int>;

Game trier(const std::string& goals, Script tries = {0, Outcome::Failure}) {
  return Game(R"(extern action Try  extern action Idle  var ready: bool  var noise: int  enum E { near, far }
                 primitive attempt { action Try }  primitive when_ready { pre ready and noise >= 0  action Try }
                 behavior Wrapped(k: int) { plan(when_ready) }  agent A { )" +
                  goals + " }",
              {{{"Try", tries}, {"Idle", kEndless}}});
}

const char* const kTriers[] = {"goal g { score 1  run Try }", "goal g { score 1  run plan(attempt) }",
                               "goal g { score 1  run utility { score(2) { Try }  score(1) { Idle } } }"};

TEST(GivingUp, EachFailureSitsOutTwiceAsLongUpToEightDelays) {
  for (const char* goals : kTriers) {
    Game game = trier(goals);
    std::string trace = game.run(50);
    EXPECT_EQ(game.restore(game.save()), "");
    trace += " " + game.run(200);
    EXPECT_EQ(ticks_of("+Try", trace), (Ticks{0, 10, 30, 70, 150, 230})) << goals;
    EXPECT_EQ(ticks_of("+Try", trier(goals, {30, Outcome::Failure}).run(200)), (Ticks{0, 40, 90, 160})) << goals;
  }
}

TEST(GivingUp, SuccessResetsThat) {
  for (const char* goals : kTriers) {
    Game game = trier(goals);
    game.run(70);
    game.scripts["Try"] = {};
    game.run(1);
    game.scripts["Try"] = {0, Outcome::Failure};
    EXPECT_EQ(ticks_of("+Try", game.run(35)), (Ticks{71, 81, 101})) << goals;
  }
}

TEST(GivingUp, SoDoesAsLongAgainWithoutAFailure) {
  for (const char* goals : kTriers) {
    for (const int away : {70, 80}) {
      Game game = trier(goals);
      game.run(31);
      must(game.crowd->stop(game.agent));
      game.run(away);
      must(game.crowd->resume(game.agent));
      const Ticks tries = ticks_of("+Try", game.run(85));
      ASSERT_GE(tries.size(), 2U);
      EXPECT_EQ(tries[1] - tries[0], away == 70 ? 80 : 10) << goals;
    }
  }
}

TEST(GivingUp, AFailedTargetWaitsForAFreeChoice) {
  for (const std::string goal :
       {"goal g(s: Spot) { score 1 / range(s)  run Go(s) }", "goal g { score 1  run plan(job) }"}) {
    Game game(R"(type Spot  object near, far: Spot  var range(Spot): float = 1  extern action Go(s: Spot)
                 primitive go(s: Spot) { cost range(s)  action Go(s) }  compound job { pick s: Spot  do go(s) }
                 agent A { )" +
              goal + " }");
    game.on_action = [&](std::string_view, ActionCall& call) {
      game.scripts["Go"] = call.arguments[0] == game.object("near") ? Script{1, Outcome::Failure} : Script{15};
    };
    std::string trace;
    for (int tick = 0; tick < 17; ++tick) {
      game.set("range", 9.0F + static_cast<float>(tick), {game.object("far")});
      trace += " " + game.run(1);
    }
    EXPECT_EQ(ticks_of("Go(far):success", trace), Ticks{16}) << trace;
    EXPECT_EQ(ticks_of("+Go(near)", trace), (Ticks{0, 16})) << trace;
  }
}

TEST(GivingUp, AFailedStepComesBackForTheSameTarget) {
  Game game(R"(type Foe  object wolf: Foe  var noise: int  extern action Shoot  extern action Follow
    primitive shoot(f: Foe) { pre noise >= 0  action Shoot }  primitive follow(f: Foe) { action Follow }
    compound fight(f: Foe) { method ranged { do shoot(f) }  method tail { fallback  do follow(f) } }
    compound job { pick f: Foe  do fight(f) }  agent A { goal g { score 1  run plan(job) } })",
            {{{"Shoot", {0, Outcome::Failure}}, {"Follow", kEndless}}});
  game.run(12);
  game.set("noise", 1);
  EXPECT_EQ(ticks_of("+Shoot", game.run(1)), Ticks{12});
}

TEST(GivingUp, ACandidateThatComesLastIsNotForgottenBehindOneThatNeverWins) {
  Game game =
      trier("goal g(e: E) { score if e == near then 0.9 else 0.1  run Try }  goal idle { score 0.5  run Idle }");
  EXPECT_EQ(ticks_of("+Try", game.run(65)), (Ticks{0, 10, 50, 60}));
}

TEST(NoPlan, AGoalIsReadyInTheTickInWhichThereIsOneAndDisplacesNothingBefore) {
  for (const std::string node : {"plan(when_ready)", "uninterrupted { plan(when_ready) }", "Wrapped(1)",
                                 "while(noise >= 0) { repeat { plan(when_ready) } }",
                                 "timeout(0.2) { check(noise >= 0)  plan(when_ready)  Idle }"}) {
    Game game = trier("goal idle { score 1  run Idle }  goal g { score 2  cooldown 5  run " + node + " }", kEndless);
    std::string trace;
    for (int tick = 0; tick < 4; ++tick) {
      game.set("noise", tick);
      trace += " " + game.run(1);
    }
    EXPECT_EQ(count_of("aborted", trace), 0U) << node;
    game.set("ready", true);
    EXPECT_EQ(game.run(2), "4 start[when_ready] 4 Idle:aborted 4 +Try") << node;
  }
}

TEST(NoPlan, FurtherInATreeItSitsOutOneDelayEachTime) {
  Game game = trier("goal g { score 1  run sequence { Try  plan(when_ready) } }", {});
  EXPECT_EQ(ticks_of("+Try", game.run(35)), (Ticks{0, 10, 20, 30}));
}

TEST(NoPlan, ASecondCallOfOneBehaviourIsFurtherIn) {
  for (const std::string node : {"Both", "utility { score(2) { Both }  score(1) { Both } }"}) {
    Game game(R"(extern action Do  primitive p(k: int) { pre k == 1  action Do }  behavior Job(k: int) { plan(p(k)) }
                 behavior Both { Job(1)  Job(2) }  agent A { goal g { score 1  run )" +
              node + " } }");
    EXPECT_EQ(ticks_of("+Do", game.run(15)), node == "Both" ? (Ticks{0, 10}) : (Ticks{0, 0, 10, 10}));
  }
}

TEST(NoPlan, ACandidateWithoutOneLeavesTheStartToTheNext) {
  Game game(R"(enum E { a, b, c }  extern action Do(e: E)  primitive p(e: E) { pre e == c  action Do(e) }
               agent A { goal g(e: E) { score 1  run plan(p(e)) } })",
            {{{"Do", kEndless}}});
  EXPECT_EQ(game.run(2), "0 no_plan 0 no_plan 0 start[p(c)] 0 +Do(c)");
}

TEST(Misses, NameThePromiseAndGoOnWhileThereIsNoOtherWay) {
  Game game(R"(type Foe  object wolf: Foe  var hp(Foe): int = 10  extern action Swing
    primitive swing { expect { hp(wolf) -= 10 }  action Swing }  primitive loot { pre hp(wolf) <= 0 }
    compound job { do swing, loot }  agent A { goal g { score 1  run plan(job) } })");
  std::string promise;
  game.on_event = [&](const AgentEvent& event) {
    if (event.reason != Reason::Unmet) return;
    promise = std::string(event.promise.variable) + game.text_of(event.promise.index) +
              game.text_of({&event.promise.value, 1});
  };
  EXPECT_EQ(ticks_of("+Swing", game.run(45)), (Ticks{0, 10, 20, 30, 40}));
  EXPECT_EQ(promise, "hp(wolf)(0)");
}

TEST(Misses, AHitEndsTheRun) {
  Game game(R"(var open: bool  extern action Push  extern action Climb
    primitive push { expect { open = true }  action Push }  primitive enter { pre open  effect { open = false } }
    primitive climb { cost 5  action Climb }  compound job { method door { do push, enter }  method window { do climb } }
    agent A { goal g { score 1  run plan(job) } })",
            {{{"Climb", kEndless}}});
  game.run(12);
  game.set("open", true);
  EXPECT_EQ(ticks_of("+Climb", game.run(30)), Ticks{32});
}

}  // namespace
}  // namespace dandori::testing_agents
