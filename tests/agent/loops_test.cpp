// Lists in running agents, the `for` and `resume` nodes, and `random`.
#include <set>

#include "agent/game.hpp"

namespace dandori::testing_agents {
namespace {

std::string items_of(Game& game, std::string_view list) {
  std::string text;
  for (int i = 0; i < game.crowd->size(game.agent, game.var(list)).value_or(0); ++i) text += game.get(list, {i}) + " ";
  return text;
}

// The arguments of each `Do` that starts.
std::string starts_in(const std::string& trace) {
  std::string text;
  for (std::size_t at = trace.find("+Do("); at != std::string::npos; at = trace.find("+Do(", at + 1))
    text += trace.substr(at + 4, trace.find(')', at) - at - 4) + " ";
  return text;
}

TEST(Lists, TheHostSetsThemWholeOrByItem) {
  Game game("var l: list<int> capacity 3 = [7]  var n: int  agent A {}");
  const Var<Value> list = game.var("l");
  must(game.crowd->set_list(game.agent, list, std::array<Value, 2>{1, 2}));
  game.set("l", 5, {1});
  EXPECT_EQ(items_of(game, "l"), "1 5 ");
  EXPECT_EQ(game.crowd->set(game.agent, list, std::array{Value(2)}, 9), Code::WrongType);
  EXPECT_EQ(game.crowd->set(game.agent, game.var("l.size"), 3), Code::WrongType);
  EXPECT_EQ(game.crowd->set_list(game.agent, list, std::array<Value, 4>{1, 2, 3, 4}), Code::TooLarge);
  EXPECT_EQ(game.crowd->set_list(game.agent, list, std::array<Value, 2>{1, true}), Code::WrongType);
  EXPECT_EQ(game.crowd->set_list(game.agent, game.var("n"), {}), Code::WrongType);
  EXPECT_EQ(items_of(game, "l"), "1 5 ");
  must(game.crowd->reset(game.agent, list));
  EXPECT_EQ(items_of(game, "l"), "7 ");
}

TEST(Lists, EditsOfASharedOneInTheSameTickAllCount) {
  Game game(R"(shared var queue: list<int> = [1, 2]  var own: int = 3
    agent A { goal g { score 1  cooldown 9  run set { push(queue, own)  remove(queue, own - 2) } } })");
  must(game.crowd->set(game.add("A", 1), game.var("own"), 4));
  game.run(1);
  EXPECT_EQ(items_of(game, "queue"), "3 4 ");
}

TEST(Lists, AWriteToASharedOneThatAnotherHasShortenedIsLost) {
  Game game(R"(shared var l: list<int> = [1, 2]  agent A { goal g { score 1  cooldown 9  run set { remove(l, 1) } } }
    agent B { goal g { score 1  cooldown 9  run set { l[1] = 77 } } }
    agent C { goal g { score 1  cooldown 9  run set { seen = l[1] } } }  var seen: int = 5)");
  game.add("B", 1);
  game.run(1);
  const Agent reader = game.add("C", 2);
  game.run(1);
  EXPECT_EQ(game.crowd->get(reader, game.var("seen")), Value(0));
}

TEST(Lists, TwoAgentsWhoTakeFromASharedOneGetDifferentItems) {
  Game game(R"(shared var jobs: list<int> = [1, 2]  extern action Do(n: int)
    primitive take(n: int) { pre contains(jobs, n)  effect { remove(jobs, n) } }  primitive work(n: int) { action Do(n) }
    compound job { pick n in jobs  do take(n), work(n) }  agent A { goal g { score 1  run plan(job) } })",
            {{{"Do", kEndless}}});
  game.add("A", 1);
  game.add("A", 2);
  EXPECT_EQ(starts_in(game.run(6)), "1 2 ");
}

TEST(Lists, ARemovedObjectLeavesThem) {
  Game game("type Foe capacity 3  var seen: list<Foe>  shared var known: list<Foe>  agent A {}");
  const std::array foes = {must(game.world->spawn("Foe", 1)), must(game.world->spawn("Foe", 2)),
                           must(game.world->spawn("Foe", 3))};
  must(game.crowd->set_list(game.agent, game.var("seen"), foes));
  must(game.world->set_list(game.var("known"), foes));
  must(game.world->remove(foes[1]));
  must(game.world->spawn("Foe", 4));
  EXPECT_EQ(items_of(game, "seen") + items_of(game, "known"), "#1 #3 #1 #3 ");
}

TEST(Lists, AReloadKeepsTheItemsThatFit) {
  Game game("enum E { A1, B1, C1 }  var l: list<E> = [A1, B1, C1, A1]  agent A {}");
  EXPECT_EQ(game.reload("enum E { C1, A1 }  var l: list<E> capacity 2 = [A1]  agent A {}"), "value:l");
  EXPECT_EQ(items_of(game, "l"), "A1 C1 ");
}

TEST(Lists, ALoadoutsListIsSaved) {
  Game game(
      "extern action Do(n: int)  skill Tour(stops: list<int>) { goal g { score 1  cooldown 9  run for n in stops { "
      "Do(n) } } }",
      {{{"Do", {1}}}, {}, ""});
  const SkillValue stops[] = {4, 2, 4};
  const SkillArgument with = {.name = "stops", .items = stops};
  const SkillUse use = {.skill = "Tour", .with = {&with, 1}};
  must(game.crowd->add(must(game.library.link({.skills = {&use, 1}}))));
  game.run(1);
  EXPECT_EQ(game.restore(game.save()), "");
  EXPECT_EQ(starts_in(game.run(5)), "2 4 ");
}

TEST(Tables, ResetGoesBackToTheCellsOfTheSource) {
  Game game("enum K { Rat, Boss }  var hp(K, K): int = {Boss: {Rat: 5}, _: {Boss: 7, _: 1}}  agent A {}");
  const Value rat = must(game.library.member("K", "Rat"));
  const Value boss = must(game.library.member("K", "Boss"));
  game.set("hp", 0, {boss, rat});
  must(game.crowd->reset(game.agent, game.var("hp")));
  EXPECT_EQ(game.get("hp", {rat, rat}) + game.get("hp", {rat, boss}) + game.get("hp", {boss, rat}) +
                game.get("hp", {boss, boss}),
            "1757");
}

TEST(Goals, AParameterFromASourceHasACandidateForEachItem) {
  Game game(R"(var jobs: list<int> = [1, 3, 2]  extern action Do(n: int)
    agent A { goal g(n in jobs) { score n  run sequence { set { remove(jobs, n) }  Do(n) } } })",
            {{{"Do", {2}}}});
  EXPECT_EQ(starts_in(game.run(20)), "3 2 1 ");
}

TEST(ForNode, GoesThroughTheListAsItWasAtItsStart) {
  Game game(R"(var jobs: list<int> = [1, 2, 3]  extern action Do(n: int)
    agent A { goal g { score 1  cooldown 9  run for n in jobs { Do(n)  set { remove(jobs, n) } } } })",
            {{{"Do", {1}}}});
  EXPECT_EQ(starts_in(game.run(9)), "1 2 3 ");
}

TEST(ForNode, PassesOverObjectsThatHaveGoneAsALoopInAPlanDoes) {
  for (const std::string run : {"for f in seen { Do(f) }", "for f: Foe { Do(f) }", "plan(by_list)", "plan(by_type)"}) {
    Game game(
        R"(type Foe capacity 4  var seen: list<Foe>  extern action Do(f: Foe)  primitive act(f: Foe) { action Do(f) }
      compound by_list { do for f in seen { act(f) } }  compound by_type { do for f: Foe { act(f) } }
      agent A { goal g { score 1  cooldown 9  run )" +
            run + " } }",
        {{{"Do", {2}}}});
    std::vector<Value> foes;
    for (std::uint64_t user = 1; user <= 4; ++user) foes.push_back(must(game.world->spawn("Foe", user)));
    must(game.crowd->set_list(game.agent, game.var("seen"), foes));
    std::string trace = game.run(3);
    must(game.world->remove(foes[0]));
    must(game.world->remove(foes[2]));
    trace += game.run(9);
    EXPECT_EQ(starts_in(trace), "#1 #2 #4 ") << run << ": " << trace;
  }
}

TEST(ForNode, AHugeOneTakesManyTicks) {
  Game game("var n: int  agent A { goal g { score 1  run for i in 1..2147483647 { set { n = i } } } }");
  game.run(2);
  EXPECT_EQ(game.get("n"), "8192");
}

Game interrupted(const std::string& declarations, const std::string& goal) {
  return Game("event Dust  extern action Do(n: int)  " + declarations +
                  " agent A { goal sneeze on Dust { score 9  run wait(0.1) }  " + goal + " }",
              {{{"Do", {2}}}});
}

std::string with_a_sneeze_after(int ticks, Game& game) {
  std::string trace = game.run(ticks);
  must(game.crowd->send(game.agent, "Dust"));
  trace += game.run(1);
  EXPECT_EQ(game.restore(game.save()), "");
  return trace;
}

TEST(Resume, KeepsItsPlaceInLoopsAndBehaviours) {
  Game game =
      interrupted("behavior Pair(n: int) { Do(n)  Do(-n) }",
                  "goal g { score 1  cooldown 9  run resume { Do(0)  repeat(2) { for i in 1..2 { Pair(i) } } } }");
  const std::string trace = with_a_sneeze_after(13, game);
  EXPECT_EQ(starts_in(trace + game.run(30)), "0 1 -1 2 -2 1 -1 -1 2 -2 ");
}

TEST(Resume, FindsItsItemInAListThatHasChanged) {
  Game game =
      interrupted("var jobs: list<int> = [1, 2, 3, 4]",
                  "goal g { score 1  cooldown 9  run resume { for n in jobs { Do(n)  set { remove(jobs, n) } } } }");
  const std::string trace = with_a_sneeze_after(3, game);
  EXPECT_EQ(starts_in(trace + game.run(30)), "1 2 2 3 4 ");
}

TEST(Resume, TakesTheNearestOfEqualItems) {
  Game game =
      interrupted("var route: list<int> = [1, 2, 3, 1, 4]",
                  "goal g { score 1  cooldown 9  run resume { for n in route { Do(n)  set { remove(route, 2) } } } }");
  const std::string trace = with_a_sneeze_after(7, game);
  EXPECT_EQ(starts_in(trace + game.run(30)), "1 2 3 1 1 4 ");
}

TEST(Resume, ANewcomerInARemovedObjectsSlotStartsFromTheBeginning) {
  Game game = interrupted("type Wall capacity 1  var of(Wall): int = 1",
                          "goal mend(w: Wall) { score 1  run resume { Do(of(w))  Do(-of(w)) } }");
  const Value old = must(game.world->spawn("Wall"));
  std::string trace = game.run(3);
  must(game.crowd->stop(game.agent));
  game.run(1);
  must(game.world->remove(old));
  must(game.world->spawn("Wall"));
  must(game.crowd->resume(game.agent));
  EXPECT_EQ(starts_in(trace + game.run(1)), "1 -1 1 ");
}

TEST(IfInAPlan, IsNoReasonToStartAgain) {
  Game game(R"(var alert: bool  extern action Do(n: int)  primitive act(n: int) { action Do(n) }
    compound errand { do act(1), if alert { act(2) }, act(3) }  agent A { goal g { score 1  cooldown 9  run plan(errand) } })",
            {{{"Do", {5}}}});
  const std::string trace = game.run(6);
  game.set("alert", true);
  EXPECT_EQ(starts_in(trace + game.run(20)), "1 3 ");
}

TEST(Resume, KeepsOnePlaceForEachOfItsArguments) {
  Game game = interrupted("var wanted: int = 1",
                          "goal g(n in 1..2) { score if n == wanted then 1 else 0  run resume { Do(n)  Do(-n) } }");
  std::string trace = game.run(3);
  game.set("wanted", 2);
  trace += game.run(1);
  game.set("wanted", 1);
  EXPECT_EQ(starts_in(trace + game.run(3)), "1 -1 2 -1 1 ");
}

TEST(Random, DrawsBothEndsOfInts) {
  Game game("extern action Do(n: int)  agent A { goal g { score 1  run Do(random(3, 1)) } }");
  const std::string drawn = starts_in(game.run(60));
  EXPECT_EQ(std::set(drawn.begin(), drawn.end()), (std::set{' ', '1', '2', '3'}));
}

TEST(Random, AStepsCooldownIsDrawnEachTime) {
  Game game(
      "extern action Do  primitive act { cooldown random(0.5, 1.0)  action Do }  agent A { goal g { score 1  run "
      "plan(act) } }");
  const std::vector<int> starts = ticks_of("+Do", game.run(400));
  std::set<int> gaps;
  for (std::size_t i = 1; i < starts.size(); ++i) gaps.insert(starts[i] - starts[i - 1]);
  EXPECT_EQ(gaps, (std::set{6, 7, 8, 9, 10}));
}

TEST(Random, LookingAtAnAgentDrawsNothing) {
  const std::string source =
      R"(extern action Do(n: int)  primitive act(n: int) { pre n > 1  action Do(n) }  behavior Try(n: int) { plan(act(n)) }
    agent A { goal g { score 1  run Try(random(0, 5)) } })";
  Game watched(source);
  Game plain(source);
  for (int tick = 0; tick < 60; ++tick) {
    must(watched.crowd->inspect(watched.agent));
    ASSERT_EQ(watched.run(1), plain.run(1));
  }
}

}  // namespace
}  // namespace dandori::testing_agents
