// Events: who gets them and when, handlers, event goals and transitions.
#include "agent/game.hpp"

namespace dandori::testing_agents {
namespace {

constexpr EventName<int> kPing("Ping");

TEST(Events, TheHostsComeFirstAndThenThoseOfAgentsInTheirOrder) {
  Game game(R"(event Ping(n: int)  var heard: int  var own: int  on Ping(n) { heard = heard * 10 + n }
    agent A {}  agent B { goal g { score 1  cooldown 9  run send(Ping(own)) } })");
  const Agent first = game.add("B", 1);
  must(game.crowd->set(first, game.var("own"), 1));
  must(game.crowd->set(game.add("B", 2), game.var("own"), 2));
  game.run(1);
  EXPECT_EQ(game.get("heard"), "0");
  must(game.crowd->broadcast(kPing, 3));
  const Agent late = game.add("A", 3);
  EXPECT_EQ(game.restore(game.save()), "");
  game.run(1);
  EXPECT_EQ(game.get("heard"), "312");
  EXPECT_EQ(game.crowd->get(first, game.var("heard")), Value(32));
  EXPECT_EQ(game.crowd->get(late, game.var("heard")), Value(0));
}

TEST(Events, OneThatACallbackSendsArrivesInTheNextTickAndNotForAnAgentAddedAfterIt) {
  Game game(R"(event Ping(n: int)  extern action Call  extern action Answer
    goal answer on Ping { score 1  run Answer }  agent A { goal g { score 0.5  cooldown 9  run Call } }  agent B {})");
  game.add("B", 1);
  game.on_action = [&](std::string_view, ActionCall& call) {
    if (call.action->name != "Call") return;
    game.add("B", 2);
    must(game.crowd->broadcast(kPing, 0));
    game.add("B", 3);
  };
  game.run(1);
  EXPECT_EQ(game.run(2), "1 +Answer 1 Answer:success 1 +Answer@1 1 Answer:success@1 1 +Answer@2 1 Answer:success@2");
}

TEST(Events, OneForAnObjectFollowsSelfAlsoIntoAnotherCrowd) {
  Game game(R"(type Actor capacity 1  object ann: Actor  var self: Actor  var heard: int  event Ping(n: int)
    on Ping(n) { heard += n }  agent A {}  agent B { goal g { score 1  cooldown 9  run send(Ping(1), to = ann) } })");
  Crowd other = must(Crowd::create(*game.world));
  must(other.add(must(game.library.link({.agent = "B"}))));
  must(game.crowd->send_to(game.object("ann"), kPing, 100));
  game.set("self", game.object("ann"));
  must(other.tick(0.1F));
  const Value gone = must(game.world->spawn("Actor"));
  game.set("self", gone);
  must(game.crowd->send_to(gone, kPing, 10));
  must(game.world->remove(gone));
  must(game.crowd->send_to(must(game.world->spawn("Actor")), kPing, 100));
  game.run(1);
  EXPECT_EQ(game.get("heard"), "11");
}

TEST(Events, EachFindsItsObjectsAgentsAsTheyComeGoAndChange) {
  Game game(
      "type Actor  object ann, bob: Actor  var self: Actor  var heard: int  event Ping(n: int)"
      "on Ping(n) { heard += n }  agent A {}");
  const auto become = [&](Agent agent, const char* name) {
    must(game.crowd->set(agent, game.var("self"), game.object(name)));
  };
  const auto ping = [&](const char* name, int n) { must(game.crowd->send_to(game.object(name), kPing, n)); };
  become(game.agent, "ann");
  ping("ann", 1);
  const Agent twin = game.add("A", 1);
  become(twin, "ann");
  ping("ann", 10);
  become(game.agent, "bob");
  ping("ann", 100);
  ping("bob", 1000);
  game.run(1);
  EXPECT_EQ(game.get("heard"), "1011");
  EXPECT_EQ(game.crowd->get(twin, game.var("heard")), Value(110));
  must(game.crowd->remove(twin));
  const Agent stranger = game.add("A", 2);
  ping("ann", 1);
  game.run(1);
  EXPECT_EQ(game.crowd->get(stranger, game.var("heard")), Value(0));
}

TEST(Events, AHostsMistakesAreRefused) {
  Game game("type Foe capacity 1  event Hit(by: Foe, damage: int)  agent A {}");
  const Value foe = must(game.world->spawn("Foe"));
  EXPECT_EQ(game.crowd->send(game.agent, "Miss"), Code::NotFound);
  EXPECT_EQ(game.crowd->send(game.agent, "Hit"), Code::WrongType);
  EXPECT_EQ(game.crowd->broadcast("Hit", std::array<Value, 2>{foe, 0.5F}), Code::WrongType);
  EXPECT_EQ(game.crowd->send({}, "Hit", std::array<Value, 2>{foe, 1}), Code::Stale);
  must(game.world->remove(foe));
  EXPECT_EQ(game.crowd->broadcast("Hit", std::array<Value, 2>{foe, 1}), Code::Stale);
  EXPECT_FALSE(Crowd::create(*game.world, {.mailbox_size = 0}));
}

TEST(Events, OneStillArrivesIfItsObjectHasGone) {
  Game game(
      "type Arrow capacity 1  event Hit(by: Arrow, damage: int)  extern action Flinch(a: Arrow, n: int)"
      "agent A { goal g on Hit(by, damage) { score 1  run Flinch(by, damage) } }");
  const Value arrow = must(game.world->spawn("Arrow"));
  must(game.crowd->send(game.agent, "Hit", std::array<Value, 2>{arrow, 5}));
  must(game.world->remove(arrow));
  must(game.world->spawn("Arrow"));
  EXPECT_EQ(game.run(1), "0 +Flinch(none,5) 0 Flinch(none,5):success");
}

TEST(Events, AnOverflowDropsTheOldestAndSaysSo) {
  Game game("event Ping(n: int)  var heard: int  on Ping(n) { heard = heard * 10 + n }  agent A {}",
            {{}, {.mailbox_size = 2}});
  for (int n = 1; n <= 4; ++n) must(game.crowd->send(game.agent, kPing, n));
  EXPECT_EQ(game.run(1), "0 dropped:Ping 0 dropped:Ping");
  EXPECT_EQ(game.stats.dropped, 2U);
  EXPECT_EQ(game.get("heard"), "34");
}

TEST(Events, OneThatNoLongerFitsAfterAReloadIsALoss) {
  Game game("event Ping(n: int)  on Ping {}  agent A {}");
  must(game.crowd->send(game.agent, kPing, 1));
  EXPECT_EQ(game.reload("event Ping(n: bool)  on Ping {}  agent A {}"), "event:Ping");
}

TEST(Events, OnlyThoseWhoListenWake) {
  Game game("event Ping(n: int)  agent A {}  agent B { on Ping {} }");
  game.add("B");
  game.run(1);
  must(game.crowd->broadcast(kPing, 1));
  game.run(1);
  EXPECT_EQ(game.stats.awake, 1U);
}

TEST(Events, ASkillsHandlerRunsOnlyWhileItsWhenHolds) {
  Game game(
      "event Ping(n: int)  var awake: bool  var heard: int  skill Ears { on Ping(n) { heard += n } }  agent A { use "
      "Ears when awake }");
  for (const int n : {1, 10}) {
    must(game.crowd->send(game.agent, kPing, n));
    game.run(1);
    game.set("awake", true);
  }
  EXPECT_EQ(game.get("heard"), "10");
}

Game reacting(const std::string& clauses, const std::string& others = "") {
  return Game(
      "event Ping(n: int)  var busy: bool  extern action Do(n: int)  extern action Other  agent A { goal react on "
      "Ping(n) { " +
          clauses + "  run Do(n) } " + others + " }",
      {{{"Do", {3}}, {"Other", {15}}}});
}

TEST(EventGoals, EqualOnesRunOldestFirstUntilTheirTimeIsUp) {
  Game game = reacting("score 1  keep 0.7");
  for (const int n : {1, 1, 2, 3}) must(game.crowd->send(game.agent, kPing, n));
  EXPECT_EQ(game.run(20), "0 +Do(1) 3 Do(1):success 3 +Do(1) 6 Do(1):success 6 +Do(2) 9 Do(2):success");
}

TEST(EventGoals, TheTimeStandsStillDuringUninterrupted) {
  Game game = reacting("score 1  keep 0.2", "goal g { score 0.5  cooldown 9  run uninterrupted { Other } }");
  game.run(1);
  must(game.crowd->send(game.agent, kPing, 1));
  EXPECT_EQ(ticks_of("+Do(1)", game.run(20)), std::vector{15});
}

TEST(EventGoals, OneThatIsDisplacedWaitsAnewAndComesFirst) {
  Game game = reacting("score 1  keep 2", "goal g { score if busy then 2 else 0  cooldown 9  run Other }");
  for (const int n : {1, 2}) must(game.crowd->send(game.agent, kPing, n));
  game.run(1);
  game.set("busy", true);
  EXPECT_EQ(game.run(20), "1 Do(1):aborted 1 +Other 16 Other:success 16 +Do(1) 19 Do(1):success 19 +Do(2)");
}

TEST(EventGoals, WithRestartOnlyOneThatScoresReplacesTheOneThatRuns) {
  Game game = reacting("score n  restart  cooldown 5");
  std::string trace;
  for (const int n : {2, 0, 2, 1}) {
    must(game.crowd->send(game.agent, kPing, n));
    trace += game.run(1) + ";";
  }
  EXPECT_EQ(trace + game.run(80), "0 +Do(2);;2 Do(2):aborted 2 +Do(2);3 Do(2):aborted 3 +Do(1);6 Do(1):success");
}

TEST(EventGoals, TheCooldownIsTheGoals) {
  Game game = reacting("score 1  keep 9  cooldown 1");
  for (const int n : {1, 2}) must(game.crowd->send(game.agent, kPing, n));
  EXPECT_EQ(ticks_of("+Do(2)", game.run(20)), std::vector{13});
}

TEST(EventGoals, OneWithoutAPlanKeepsItsEvent) {
  Game game(R"(event Ping(n: int)  var can: bool  extern action Do  primitive act { pre can  action Do }
    agent A { goal g on Ping { score 1  run plan(act) } })");
  must(game.crowd->send(game.agent, kPing, 1));
  game.run(5);
  game.set("can", true);
  EXPECT_EQ(ticks_of("+Do", game.run(20)), std::vector{5});
}

TEST(EventGoals, OneThatCouldNotStartAnywayRunsOutDuringUninterrupted) {
  Game game(R"(event Ping(n: int)  extern action Swing  extern action Flinch
    agent A { goal fight { score 0.5  run repeat { uninterrupted { Swing } } }
              goal flinch on Ping { score 1  cooldown 2  run Flinch } })",
            {{{"Swing", {3}}}});
  game.run(1);
  for (const int n : {1, 2, 3}) must(game.crowd->send(game.agent, kPing, n));
  EXPECT_EQ(ticks_of("+Flinch", game.run(90)), std::vector{3});
}

TEST(EventGoals, AnOrderLeavesNoEventBehind) {
  Game game(R"(event Ping(n: int)  var busy: bool  extern action Do(n: int)
    agent A { goal g on Ping(n) { score 1  keep 9  run Do(n) }  goal other { score 0  run wait(0.2) } })",
            {{{"Do", kEndless}}});
  const Value seven[] = {7};
  must(game.crowd->force(game.agent, "g", seven, 99));
  game.run(1);
  must(game.crowd->force(game.agent, "other", {}, 99));
  EXPECT_EQ(game.run(9), "1 Do(7):aborted");
}

TEST(EventGoals, RestartDropsNothingFromAFullMailbox) {
  Game game(
      "event Ping(n: int)  extern action Do(n: int)  agent A { goal g on Ping(n) { score 1  restart  run Do(n) } }",
      {{{"Do", kEndless}}, {.mailbox_size = 1}});
  for (const int n : {1, 2}) {
    must(game.crowd->send(game.agent, kPing, n));
    EXPECT_EQ(count_of("+Do", game.run(1)), 1U);
    EXPECT_EQ(game.stats.dropped, 0U);
  }
}

TEST(EventGoals, OnlyOneThatUsesARemovedObjectIsAborted) {
  for (const bool uses_it : {false, true}) {
    Game game(std::string("type Arrow capacity 2  event Hit(by: Arrow, n: int)  extern action Do(n: int)"
                          "agent A { goal g on Hit(by, n) { score 1  keep 9  run Do(") +
                  (uses_it ? "if by == none then -n else n" : "n") + ") } }",
              {{{"Do", {3}}}});
    const Value arrows[] = {must(game.world->spawn("Arrow")), must(game.world->spawn("Arrow"))};
    for (const int n : {1, 2}) must(game.crowd->send(game.agent, "Hit", std::vector<Value>{arrows[n - 1], n}));
    game.run(1);
    for (const Value arrow : arrows) must(game.world->remove(arrow));
    EXPECT_EQ(game.run(4), uses_it ? "1 Do(1):aborted 1 +Do(-2) 4 Do(-2):success" : "3 Do(1):success 3 +Do(2)");
  }
}

TEST(EventTransitions, OneThatComesWithAConditionCountsForTheNextState) {
  Game game(R"(event Ping(n: int)  var seen: bool  extern action Do(n: int)
    agent A { goal g { score 1  run machine {
      state calm { Do(0)  on seen -> wary  on Ping(n) when n > 0 -> hurt }
      state wary { Do(1)  on Ping(n) when n > 0 -> hurt }
      state hurt { Do(2) } } } })",
            {{{"Do", kEndless}}});
  game.run(1);
  game.set("seen", true);
  must(game.crowd->send(game.agent, kPing, 1));
  game.run(1);
  EXPECT_EQ(game.restore(game.save()), "");
  EXPECT_EQ(game.run(2), "2 Do(1):aborted 2 +Do(2)");
}

TEST(EventTransitions, TheSecondOfTwoOutlastsAConditionBetweenThem) {
  Game game(R"(event Ping(n: int)  var seen: bool = true  extern action Do(n: int)
    agent A { goal g { score 1  run machine {
      state a { Do(0)  on Ping -> b }  state b { Do(1)  on seen -> c  on Ping -> d }
      state c { Do(2)  on Ping -> d }  state d { Do(3) } } } })",
            {{{"Do", kEndless}}});
  game.run(1);
  for (const int n : {1, 2}) must(game.crowd->send(game.agent, kPing, n));
  EXPECT_EQ(ticks_of("+Do(3)", game.run(5)), std::vector{3});
}

TEST(EventTransitions, NoneIsLostToAnotherInTheSameTickOrToUninterrupted) {
  Game game(R"(event Ping(n: int)  extern action Do(n: int)
    agent A { goal g { score 1  run machine {
      state calm { uninterrupted { Do(0) }  on Ping(n) when n > 0 -> wary }
      state wary { Do(1)  on Ping -> alert }
      state alert { Do(2)  on Ping -> alert } } } })",
            {{{"Do", {3}}}});
  game.run(1);
  for (const int n : {0, 1, 1, 1}) must(game.crowd->send(game.agent, kPing, n));
  game.run(1);
  EXPECT_EQ(game.restore(game.save()), "");
  EXPECT_EQ(game.run(20), "3 Do(0):success 3 +Do(1) 4 Do(1):aborted 4 +Do(2) 7 Do(2):success");
  must(game.crowd->send(game.agent, kPing, 0));
  EXPECT_EQ(game.run(1), "22 +Do(2)");
}

}  // namespace
}  // namespace dandori::testing_agents
