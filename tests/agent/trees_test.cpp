// The nodes of behaviour trees. A tick is 0.1 s.
#include "agent/game.hpp"

namespace dandori::testing_agents {
namespace {

// A and B succeed at once and No fails at once. Two and Three succeed after that many ticks, and Bad fails after two.
struct Tree : Game {
  explicit Tree(const std::string& node, const std::string& more = "")
      : Game(
            "extern action A  extern action B  extern action No  extern action Two  extern action Three  extern action "
            "Bad "
            "extern action Long  extern action Say(n: int)  var x: bool  var y: bool  var n: int " +
                more + " agent A { goal g { score 1  cooldown 100  run " + node + " } }",
            {{{"No", {0, Outcome::Failure}},
              {"Two", {2}},
              {"Three", {3}},
              {"Bad", {2, Outcome::Failure}},
              {"Long", kEndless}}}) {
    on_event = [this](const AgentEvent& event) {
      if (event.kind == EventKind::GoalEnd)
        result = " = " + std::to_string(tick) + " " + std::string(describe(event.outcome));
    };
  }
  std::string play(int ticks) {
    const std::string trace = run(ticks);
    return trace + std::exchange(result, {});
  }
  std::string result;
};

TEST(Trees, EachNodeGivesItsTrace) {
  const std::pair<const char*, const char*> cases[] = {
      {"sequence { A Two B }", "0 +A 0 A:success 0 +Two 2 Two:success 2 +B 2 B:success = 2 success"},
      {"sequence { No A }", "0 +No 0 No:failure = 0 failure"},
      {"sequence { }", " = 0 success"},
      {"select { Bad A B }", "0 +Bad 2 Bad:failure 2 +A 2 A:success = 2 success"},
      {"select { check(x) No }", "0 +No 0 No:failure = 0 failure"},
      {"sequence { set { n = 2  n += n } check(n == 4) Say(n) }", "0 +Say(4) 0 Say(4):success = 0 success"},
      {"sequence { wait(0) wait(0.3) A }", "3 +A 3 A:success = 3 success"},
      {"parallel { Three Two }", "0 +Three 0 +Two 2 Two:success 3 Three:success = 3 success"},
      {"parallel { Long Bad }", "0 +Long 0 +Bad 2 Bad:failure 2 Long:aborted = 2 failure"},
      {"race { Long Two }", "0 +Long 0 +Two 2 Two:success 2 Long:aborted = 2 success"},
      {"race { No Long }", "0 +No 0 No:failure = 0 failure"},
      {"timeout(0.4) { Long }", "0 +Long 4 Long:aborted = 4 failure"},
      {"timeout(0.4) { Two }", "0 +Two 2 Two:success = 2 success"},
      {"invert { Bad }", "0 +Bad 2 Bad:failure = 2 success"},
      {"repeat(2) { Two }", "0 +Two 2 Two:success 2 +Two 4 Two:success = 4 success"},
      {"repeat(3) { A }", "0 +A 0 A:success 1 +A 1 A:success 2 +A 2 A:success = 2 success"},
      {"repeat(0) { A }", " = 0 success"},
      {"repeat { Bad }", "0 +Bad 2 Bad:failure = 2 failure"},
      {"retry(2) { No }", "0 +No 0 No:failure 1 +No 1 No:failure = 1 failure"},
      {"retry(5) { set { n += 1 } check(n == 3) }", " = 2 success"},
      {"while(x) { A }", " = 0 failure"},
      {"while(not x) { set { x = true } Long }", "0 +Long 0 Long:aborted = 0 failure"},
      {"parallel { while(not x) { Long } sequence { wait(0.2) set { x = true } } }",
       "0 +Long 2 Long:aborted = 2 failure"},
      {"repeat(8) { select { cooldown(0.5) { A } check(true) } }", "0 +A 0 A:success 5 +A 5 A:success = 7 success"},
      {"random { weight(0) { B } weight(1) { No } weight(-1) { B } }", "0 +No 0 No:failure = 0 failure"},
      {"utility { score(1) { A } score(2) { Bad } score(0) { B } }",
       "0 +Bad 2 Bad:failure 2 +A 2 A:success = 2 success"},
      {"utility { score(0) { A } }", " = 0 failure"},
      {"repeat(3) { utility { score(2, cooldown = 0.2) { A } score(1) { B } } }",
       "0 +A 0 A:success 1 +B 1 B:success 2 +A 2 A:success = 2 success"},
      {"machine { state a { Two on success -> b } state b { Bad on failure -> c } state c { A } }",
       "0 +Two 2 Two:success 2 +Bad 4 Bad:failure 4 +A 4 A:success = 4 success"},
      {"machine { state a { A on success -> b } state b { B on success -> c } state c { No } }",
       "0 +A 0 A:success 0 +B 0 B:success 1 +No 1 No:failure = 1 failure"},
      {"machine { state a { machine { state i { Two on success -> j } state j { No } } on failure -> b } state b { A } "
       "}",
       "0 +Two 2 Two:success 2 +No 2 No:failure 2 +A 2 A:success = 2 success"},
  };
  for (const auto& [node, trace] : cases) EXPECT_EQ(Tree(node).play(12), trace) << node;
}

// With no listener, a row of actions without arguments takes a shorter way.
TEST(Trees, RunTheSameWithoutAListener) {
  Tree game("repeat { A B Two A Say(1) select { No A } B B }");
  must(game.crowd->remove(game.agent));
  game.crowd = must(Crowd::create(*game.world));
  game.agent = game.add("A");
  std::string starts;
  game.on_action = [&](std::string_view callback, ActionCall& call) {
    if (callback == "start")
      starts += " " + std::to_string(game.tick) + std::string(call.action->name) + game.text_of(call.arguments);
    if (game.tick == 4 && call.action->name == "B") must(game.crowd->stop(game.agent));
  };
  game.run(9);
  EXPECT_EQ(starts, " 0A 0B 0Two 2A 2Say(1) 2No 2A 2B 2B 2A 2B 2Two 4A 4Say(1) 4No 4A 4B");
}

TEST(Trees, WhileAbortsInTheTickOfTheChange) {
  Tree game("select { while(not x) { Long } A }");
  EXPECT_EQ(game.play(3), "0 +Long");
  game.set("x", true);
  EXPECT_EQ(game.play(1), "3 Long:aborted 3 +A 3 A:success = 3 success");
}

TEST(Trees, ConditionsFollowTimersAndTheHost) {
  Tree game("sequence { set { t = 1 } invert { while(t > 0.55) { Long } } while(not sees) { Long } }",
            "var t: timer  extern def sees: bool");
  EXPECT_EQ(game.play(7), "0 +Long 5 Long:aborted 5 +Long");
  EXPECT_EQ(game.run(3), "");
  EXPECT_EQ(game.get("t"), "0");
  game.sees = true;
  EXPECT_EQ(game.crowd->notify("unknown"), Code::NotFound);
  must(game.crowd->notify("sees"));
  EXPECT_EQ(game.play(1), "10 Long:aborted = 10 failure");
}

TEST(Trees, AMachineWaitsForItsConditionsAndAbortsBeforeItEnters) {
  Tree game(
      "machine { state idle { on x -> busy } state busy { Long on not x -> idle  on y -> done } state done { A } }");
  EXPECT_EQ(game.play(2), "");
  game.set("x", true);
  EXPECT_EQ(game.play(2), "2 +Long");
  game.set("y", true);
  EXPECT_EQ(game.play(2), "4 Long:aborted 4 +A 4 A:success = 4 success");
}

TEST(Trees, UninterruptedHoldsAStateOrAnOptionUpUntilItEndsAndNoLonger) {
  for (const char* node :
       {"machine { state a { repeat { uninterrupted { Two Two } } on x -> b } state b { A } }",
        "utility { score(1) { repeat { uninterrupted { Two Two } } } score(if x then 2 else 0) { A } }"}) {
    Tree game(node);
    EXPECT_EQ(game.play(1), "0 +Two");
    game.set("x", true);
    EXPECT_EQ(game.play(9), "2 Two:success 2 +Two 4 Two:success 4 +A 4 A:success = 4 success") << node;
  }
}

TEST(Trees, UtilityCommitsAndWaitsForAPlan) {
  Tree game("utility { score(5, commit = 2) { Long } score(n) { plan(p) } }", "primitive p { pre x  action Two }");
  game.run(1);
  game.set("n", 8);
  EXPECT_EQ(game.play(3), "1 no_plan");
  game.set("n", 7);
  game.set("x", true);
  EXPECT_EQ(game.play(2), "");
  game.set("n", 8);
  EXPECT_EQ(game.play(3), "6 start[p] 6 Long:aborted 6 +Two 8 Two:success = 8 success");
}

TEST(Trees, LoopsOfInstantActionsEndTheirTick) {
  EXPECT_EQ(Tree("repeat { A }").play(2), "0 +A 0 A:success 1 +A 1 A:success");
  EXPECT_EQ(Tree("repeat { repeat { retry(1000000) { No } } }").play(2), "0 +No 0 No:failure 1 +No 1 No:failure");
  EXPECT_EQ(Tree("repeat { }").play(2), "");
  EXPECT_EQ(Tree("machine { state a { A on true -> b } state b { B on true -> a } }").play(2),
            "0 +B 0 B:success 1 +A 1 A:success");
}

TEST(Trees, TwoUsesOfOneBehaviorShareNothing) {
  const char* declared = "behavior Count(k: int) { wait(0.1 * k) Say(k) }  behavior Rare { cooldown(9) { A } }";
  EXPECT_EQ(Tree("parallel { Count(3) Count(1) }", declared).play(5),
            "1 +Say(1) 1 Say(1):success 3 +Say(3) 3 Say(3):success = 3 success");
  EXPECT_EQ(Tree("repeat { Rare Rare }", declared).play(5), "0 +A 0 A:success 0 +A 0 A:success = 1 failure");
}

TEST(Trees, RandomFollowsItsWeightsAndItsSeed) {
  const auto draws = [](std::uint64_t seed) {
    Tree game("repeat { random { weight(1) { A } weight(5) { No } weight(3) { B } } }");
    must(game.crowd->remove(game.agent));
    game.add("A", 0, seed);
    return game.run(800);
  };
  const std::string trace = draws(1);
  EXPECT_NEAR(static_cast<double>(count_of("+A", trace)), 200, 40);
  EXPECT_EQ(trace, draws(1));
  EXPECT_NE(trace, draws(2));
}

}  // namespace
}  // namespace dandori::testing_agents
