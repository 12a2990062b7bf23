#include "agent/game.hpp"

namespace dandori::testing_agents {
namespace {

struct Goals : Game {
  explicit Goals(const std::string& goals, const std::string& more = "")
      : Game(
            "extern action Long  extern action Now  extern action No  extern action Two  tag Legs, Head  type Seat "
            "object near, far: Seat  var worth(Seat): float  var a: float  var b: float  var x: bool " +
                more + " agent A { " + goals + " }",
            {{{"Long", kEndless}, {"No", {0, Outcome::Failure}}, {"Two", {2}}}}) {
    shows_goals = true;
  }
};

TEST(Goals, TheHighestRunsAndAnAbortComesBeforeTheNextStart) {
  Goals game("goal one { score a  run Long }  goal two { score b  run Long }");
  EXPECT_EQ(game.run(1), "");
  game.set("a", 1);
  game.set("b", 1);
  EXPECT_EQ(game.run(1), "1 <one 1 +Long");
  game.set("b", 2);
  EXPECT_EQ(game.run(1), "2 Long:aborted 2 one>aborted 2 <two 2 +Long");
  game.set("a", 2);
  EXPECT_EQ(game.run(1), "") << "a tie goes to the one that runs";
}

TEST(Goals, TagsSayWhatRunsTogether) {
  Goals game(R"(goal look { score 1  uses Head  run wait(9) }  goal walk { score 2  uses Legs  run wait(9) }
                goal sprint { score a  uses Legs  blocks Head  run wait(9) }  goal sleep { score b  run wait(9) })");
  EXPECT_EQ(game.run(1), "0 <walk 0 <look");
  game.set("a", 3);
  EXPECT_EQ(game.run(1), "1 look>aborted 1 walk>aborted 1 <sprint");
  game.set("a", 0.5F);
  game.set("b", 1.5F);
  EXPECT_EQ(game.run(1), "2 sprint>aborted 2 <walk 2 <look");
  game.set("b", 9);
  EXPECT_EQ(game.run(1), "3 look>aborted 3 walk>aborted 3 <sleep");
}

TEST(Goals, TheSameGoalRestartsForABetterTarget) {
  for (const std::string node : {"wait(9)", "plan(stay(s))"}) {
    Goals game("goal sit(s: Seat) { score worth(s)  run " + node + " }", "primitive stay(s: Seat) { action wait(9) }");
    game.set("worth", 1, {game.object("far")});
    game.run(1);
    game.set("worth", 2, {game.object("near")});
    EXPECT_EQ(game.run(2),
              std::string(node[0] == 'p' ? "1 start[stay(near)] " : "") + "1 sit(far)>aborted 1 <sit(near)");
  }
}

TEST(Goals, CommitStopsFlippingButDoesNotHoldAScoreOfZero) {
  Goals game("goal one { score a  commit 0.2  run wait(9) }  goal two { score b  commit 0.2  run wait(9) }");
  game.set("a", 0.5F);
  EXPECT_EQ(game.run(1), "0 <one");
  for (int i = 0; i < 6; ++i) {
    game.set("b", i % 2 == 0 ? 0.51F : 0.49F);
    EXPECT_EQ(game.run(1), "");
  }
  game.set("a", 0);
  game.set("b", 0.01F);
  EXPECT_EQ(game.run(1), "7 one>aborted 7 <two");
}

TEST(Goals, OneThatEndsFreesItsTagsAndStartsOnceATick) {
  EXPECT_EQ(Goals("goal one { score 2  run check(true) }  goal two { score 1  run check(true) }").run(2),
            "0 <one 0 one>success 0 <two 0 two>success 1 <one 1 one>success 1 <two 1 two>success");
  EXPECT_EQ(Goals("goal one { score 2  run wait(0.2) }  goal two { score 1  run Long }").run(3),
            "0 <one 2 one>success 2 <one");
}

TEST(Goals, CooldownAndRetryDelayApplyToOneCandidateThatEndedByItself) {
  EXPECT_EQ(Goals("goal g(s: Seat) { score 1  cooldown 0.5  run check(true) }").run(6),
            "0 <g(near) 0 g(near)>success 1 <g(far) 1 g(far)>success 5 <g(near) 5 g(near)>success");
  EXPECT_EQ(Goals("goal g { score 1  cooldown 0.2  run check(false) }").run(11), "0 <g 0 g>failure 10 <g 10 g>failure");
  Goals game("goal g { score 1 - a  cooldown 5  run wait(9) }");
  game.run(1);
  game.set("a", 1);
  game.run(1);
  game.set("a", 0);
  EXPECT_EQ(game.run(50), "51 <g") << "its own score fell to 0";
  Goals displaced("goal g { score 1  cooldown 5  run wait(9) }  goal urgent { score 2 * a  run wait(9) }");
  displaced.run(1);
  displaced.set("a", 1);
  displaced.run(1);
  displaced.set("a", 0);
  EXPECT_EQ(displaced.run(1), "2 urgent>aborted 2 <g");
}

TEST(Goals, APlanDisplacesOnlyOnceThereIsOne) {
  Goals game("goal idle { score 1  run Long }  goal work { score a  run plan(p) }",
             "primitive p { pre x  action Two }");
  game.run(1);
  game.set("a", 2);
  EXPECT_EQ(game.run(30), "1 no_plan");
  game.set("x", true);
  EXPECT_EQ(game.run(2, 0), "") << "the search has to wait";
  EXPECT_EQ(game.run(1), "33 start[p] 33 Long:aborted 33 idle>aborted 33 <work 33 +Two");
}

TEST(Goals, UninterruptedHoldsABetterGoalUpButNotAStop) {
  const char* goals =
      "goal one { score 1  run sequence { uninterrupted { Two } Long } }  goal two { score a  run Long }";
  Goals game(goals);
  game.run(1);
  game.set("a", 2);
  EXPECT_EQ(game.run(3), "2 Two:success 2 one>aborted 2 <two 2 +Long");

  Goals stopped(goals);
  stopped.run(1);
  must(stopped.crowd->stop(stopped.agent));
  EXPECT_EQ(stopped.run(3), "1 Two:aborted 1 one>aborted");
  must(stopped.crowd->resume(stopped.agent));
  EXPECT_EQ(stopped.run(1), "4 <one 4 +Two");
}

TEST(Goals, AForcedGoalRunsUntilItEndsOrExpires) {
  Goals game("goal idle { score 9  run wait(9) }  goal sit(s: Seat) { score 0  run wait(0.5) }");
  game.run(1);
  const Value far = game.object("far");
  EXPECT_EQ(game.crowd->force(game.agent, "stand", {}, 1), Code::NotFound);
  EXPECT_EQ(game.crowd->force(game.agent, "sit", {}, 1), Code::WrongType);
  must(game.crowd->force(game.agent, "sit", {&far, 1}, 0.3F));
  EXPECT_EQ(game.run(5), "1 idle>aborted 1 <sit(far) 4 sit(far)>aborted 4 <idle");
  must(game.crowd->force(game.agent, "sit", {&far, 1}, 100));
  EXPECT_EQ(game.run(9), "6 idle>aborted 6 <sit(far) 11 sit(far)>success 11 <idle");
  must(game.crowd->force(game.agent, "sit", {&far, 1}, 100));
  game.run(1);
  must(game.crowd->release(game.agent));
  EXPECT_EQ(game.run(1), "16 sit(far)>aborted 16 <idle");
}

TEST(Goals, ASkillsConditionJoinsItsGoals) {
  Goals game("use Rage as rage", "skill Rage when x { behavior Roar { Long }  goal roar { score 1  run Roar } }");
  EXPECT_EQ(game.run(1), "");
  game.set("x", true);
  EXPECT_EQ(game.run(1), "1 <rage.roar 1 +Long");
  game.set("x", false);
  EXPECT_EQ(game.run(1), "2 Long:aborted 2 rage.roar>aborted");
}

TEST(Goals, TheHostCanSeeScoresPlansAndActions) {
  Goals game("goal sit(s: Seat) { score worth(s)  run wait(9) }  goal work { score 5  run plan(job) }",
             "primitive p { cost 2  action Two }  primitive q { cost 3  action Long }  compound job { do p, q }");
  game.set("worth", 1, {game.object("far")});
  game.run(3);
  const AgentView view = must(game.crowd->inspect(game.agent));
  ASSERT_EQ(view.goals.size(), 2U);
  EXPECT_TRUE(view.goals[0].goal->name == "work" && view.goals[0].running && view.goals[0].utility == 5);
  EXPECT_TRUE(game.text_of(view.goals[1].arguments) == "(far)" && !view.goals[1].running);
  ASSERT_EQ(view.plans.size(), 1U);
  EXPECT_TRUE(view.plans[0].steps.size() == 2 && view.plans[0].done == 1 && view.plans[0].score.cost == 3000);
  ASSERT_EQ(view.actions.size(), 1U);
  EXPECT_EQ(view.actions[0].action->name, "Long");
}

}  // namespace
}  // namespace dandori::testing_agents
