// The `find` node, the `for` node over vectors and questions, and an agent's `shuffle`.
#include <set>

#include "agent/game.hpp"
#include "library/domain_data.hpp"
#include "support/access.hpp"
#include "support/counting_allocator.hpp"

namespace dandori::testing_agents {
namespace {

// With no ground all lines are clear, and still cost their work. `slow` needs a ray for each of 20 points.
const std::string kFinder = R"(
  type Actor placed capacity 5000  var alarm: bool  var here: vec3  var hp(Actor): int  var least: float = 18
  extern action Go(p: vec3)  extern action Look(p: vec3)  extern action Hit(a: Actor)  extern action Flee
  query three: vec3 { from p in line(here, here + vec3(2, 0, 0), 1)  score (p.x - here.x) / 2  take 3 }
  query slow: vec3 { from p in line(here, here + vec3(19, 0, 0), 1)  where not clear_line(here, p) or p.x >= least  take 2 }
  query weak(other: Actor): Actor { from a: Actor  where clear_line(here, position(a)) == (a != other)  score 1 - hp(a) / 10.0  take 3 }
  primitive go(p: vec3) { action Go(p) }  compound walk(p: vec3) { do go(p) }
)";

std::string finder(const std::string& node, const std::string& more = "") {
  return kFinder + "agent A { goal g { score 1  cooldown 99  run " + node +
         " }  goal flee { score if alarm then 2 else 0  run Flee } " + more + " }";
}

// Plays it twice, once with a save and a restore after each tick, and `between` before each.
std::string trace_with_saves(const std::string& source, const Setup& setup, int ticks, std::uint64_t budget,
                             const std::function<void(Game&)>& between = {}) {
  std::string traces[2];
  const Bytes module = module_of(source);
  for (std::string& trace : traces) {
    Game game(module, setup);
    while (game.tick < ticks) {
      if (between) between(game);
      const std::string more = game.run(1, budget);
      trace += (trace.empty() || more.empty() ? "" : " ") + more;
      if (&trace != traces) trace += game.restore(game.save());
    }
  }
  EXPECT_EQ(traces[0], traces[1]);
  return traces[0];
}

std::vector<Value> spawn_actors(Game& game, int count) {
  std::vector<Value> actors;
  for (int i = 1; i <= count; ++i) {
    actors.push_back(must(game.world->spawn("Actor", static_cast<std::uint64_t>(i))));
    game.set("hp", i, {actors.back()});
  }
  return actors;
}

TEST(Find, GoesOnToTheNextItemUntilOneSucceeds) {
  EXPECT_EQ(trace_with_saves(finder("find(p in three) { Go(p) check(p.x == 1) }"), {{{"Go", {1}}}}, 5, kNoBudget),
            "0 +Go([2,0,0]) 1 Go([2,0,0]):success 1 +Go([1,0,0]) 2 Go([1,0,0]):success");
}

TEST(Find, FailsWithNoneLeftAndThenSitsOutAsAnyGoalDoes) {
  for (const char* source : {"three", "grid(here, 1, 1)", "[1, 2]", "1..3"}) {
    const auto trace_of = [](const std::string& node) {
      Game game(kFinder + "agent A { goal g { score 1  run " + node + " } }");
      game.shows_goals = true;
      return game.run(60);
    };
    EXPECT_EQ(trace_of(std::string("find(x in ") + source + ") { check(false) }"), trace_of("check(false)")) << source;
  }
}

TEST(Find, GoesThroughATypesMembers) {
  Game game(finder("find(a: Actor) { check(hp(a) > 1) Hit(a) }"));
  spawn_actors(game, 3);
  EXPECT_EQ(game.run(2), "0 +Hit(#2) 0 Hit(#2):success");
}

TEST(Find, TakesSeveralTicksOnAShortBudgetAndAtLeastOneCheckInEach) {
  const std::string source = finder("find(p in slow) { Go(p) }");
  EXPECT_EQ(trace_with_saves(source, {}, 30, kNoBudget), "0 +Go([18,0,0]) 0 Go([18,0,0]):success");
  EXPECT_EQ(trace_with_saves(source, {}, 30, 50), "4 +Go([18,0,0]) 4 Go([18,0,0]):success");
  EXPECT_EQ(trace_with_saves(source, {}, 30, 1), "19 +Go([18,0,0]) 19 Go([18,0,0]):success");
}

TEST(Find, EndsWithTheItemsThatItBeganWithHoweverItsSourceMoves) {
  const auto move = [](Game& game) { game.set("here", Vec3{0, 0, static_cast<float>(game.tick)}); };
  EXPECT_EQ(trace_with_saves(finder("find(p in slow) { Go(p) }"), {}, 30, 1, move),
            "19 +Go([18,0,0]) 19 Go([18,0,0]):success");
}

TEST(Find, CanBeDisplacedOrTimedOutWhileItAsks) {
  const auto alarm = [](Game& game) { game.set("alarm", game.tick == 3); };
  EXPECT_EQ(trace_with_saves(finder("find(p in slow) { Go(p) }"), {}, 40, 1, alarm),
            "3 +Flee 3 Flee:success 22 +Go([18,0,0]) 22 Go([18,0,0]):success");
  Game game(finder("select { timeout(0.5) { find(p in slow) { Go(p) } } Flee }"));
  EXPECT_EQ(game.run(7, 1), "5 +Flee 5 Flee:success");
  EXPECT_EQ(game.stats.waiting + game.stats.awake, 0U);
}

// `hide` wants to start in tick 2, while `idle` runs.
std::string trace_of_hiding(const std::string& node, float least, std::uint64_t budget) {
  const std::string source = kFinder +
                             "behavior Hide { check(alarm) find(p in slow) { Go(p) } } agent A { goal idle { score 1  "
                             "run Flee }  goal hide(n in 1..2) { score if alarm then 2 else 0  run " +
                             node + " } }";
  return trace_with_saves(source, {{{"Flee", kEndless}, {"Go", kEndless}}}, 80, budget, [&](Game& game) {
    if (game.tick == 2) game.set("alarm", true);
    game.set("least", game.tick < 40 ? least : 18);
  });
}

TEST(Find, AGoalThatBeginsWithOneDisplacesAnotherOnlyOnceItHasAnItem) {
  for (const char* node : {"find(p in slow) { Go(p) }", "while(alarm) { Hide }"}) {
    EXPECT_EQ(trace_of_hiding(node, 18, kNoBudget), "0 +Flee 2 Flee:aborted 2 +Go([18,0,0])");
    EXPECT_EQ(trace_of_hiding(node, 18, 1), "0 +Flee 21 Flee:aborted 21 +Go([18,0,0])");
    // It finds nothing at first.
    const std::string trace = trace_of_hiding(node, 99, kNoBudget);
    EXPECT_EQ(count_of("Flee", trace), 2U) << trace;
    EXPECT_EQ(ticks_of("Flee:aborted", trace), ticks_of("+Go([18,0,0])", trace));
  }
}

TEST(Find, AGoalThatHasLongHadNoItemStartsWithinAThinkIntervalOfOne) {
  for (const char* other : {"", "goal idle { score 0.5  run Flee }"}) {
    const std::string source = kFinder + "agent A { goal g { score 1  run find(p in slow) { Go(p) } } " + other + " }";
    const std::string trace = trace_with_saves(source, {{{"Flee", kEndless}, {"Go", kEndless}}}, 104, kNoBudget,
                                               [](Game& game) { game.set("least", game.tick < 100 ? 99.0F : 18.0F); });
    EXPECT_EQ(count_of("+Go", trace), 1U) << trace;
  }
}

TEST(Find, AGoalThatHasHadToWaitAsksAgainWhenItStarts) {
  const std::string source = kFinder + R"(agent A {
    goal idle { score 1  run uninterrupted { Flee } }
    goal g { score if alarm then 2 else 0  run find(p in three) { Go(p) } } })";
  EXPECT_EQ(trace_with_saves(source, {{{"Flee", {8}}, {"Go", kEndless}}}, 9, kNoBudget,
                             [](Game& game) {
                               game.set("alarm", game.tick >= 1);
                               game.set("here", Vec3{0, 0, game.tick < 5 ? 0.0F : 50.0F});
                             }),
            "0 +Flee 8 Flee:success 8 +Go([2,0,50])");
}

TEST(Queries, AreAskedAnewAfterAnActionsTick) {
  Game game(kFinder + R"(query alive: Actor { from a: Actor  where hp(a) > 0 }
    agent A { goal g { score 1  cooldown 99  run while(alive != none or clear_line(here, here)) { Hit(alive) Hit(alive) } } })",
            {{{"Hit", {1}}}});
  const std::vector<Value> actors = spawn_actors(game, 2);
  game.run(1);
  game.on_action = [&](std::string_view callback, ActionCall&) {
    if (callback == "tick") game.set("hp", 0, {actors[0]});
  };
  EXPECT_EQ(game.run(1), "1 Hit(#1):success 1 +Hit(#2)");
}

TEST(Find, TakesTurnsWithOtherFindsAndWithSearches) {
  Game game(finder("repeat { find(p in slow) { Look(p) } }") + " agent B { goal g { score 1  run plan(walk(here)) } }");
  game.add("A", 1);
  game.add("B", 2);
  const std::string trace = game.run(200, 30);
  const std::size_t second = count_of("+Look([18,0,0])@1", trace);
  EXPECT_GE(second, 8U);
  EXPECT_LE(count_of("+Look", trace) - second - second, 1U);
  EXPECT_GE(count_of("+Go", trace), 30U);
}

TEST(Find, PassesOverObjectsThatAreRemovedWhileItAsksOrRuns) {
  std::vector<Value> actors;
  const auto remove = [&](Game& game) {
    if (game.tick == 0) actors = spawn_actors(game, 6);
    if (game.tick == 1) must(game.world->remove(actors[0]));  // it has been taken
    if (game.tick == 2) must(game.world->remove(actors[2]));  // it is still to be checked
    if (game.tick == 2) must(game.world->spawn("Actor", 7));
    if (game.tick == 6) must(game.world->remove(actors[3]));
    if (game.tick == 7) must(game.world->remove(actors[1]));
  };
  EXPECT_EQ(trace_with_saves(finder("find(a in weak(none)) { Hit(a) }"), {{{"Hit", kEndless}}}, 9, 1, remove),
            "3 +Hit(#2) 7 Hit(gone):aborted 7 +Hit(#5)");
}

TEST(Find, AsksAnewAfterAReloadButKeepsAnAnswerThatItHas) {
  const std::string source = finder("find(p in slow) { Go(p) check(false) }");
  Game game(source, {{{"Go", {2}}}});
  EXPECT_EQ(game.run(5, 1), "");
  EXPECT_EQ(game.reload("var more: int " + source), "");
  EXPECT_EQ(game.run(21, 1), "24 +Go([18,0,0])");
  std::string fewer = source;
  fewer.replace(fewer.find("take 2"), 6, "take 1");
  EXPECT_EQ(game.reload("var more: int " + fewer), "");
  EXPECT_EQ(game.run(1, 1), "26 Go([18,0,0]):success 26 +Go([19,0,0])");
}

TEST(Find, RunsInAStepsAction) {
  const std::string source = finder("plan(hide)") + " primitive hide { action find(p in slow) { Go(p) } }";
  EXPECT_EQ(count_of("Go([18,0,0]):success", trace_with_saves(source, {{{"Go", {2}}}}, 40, 5)), 1U);
}

TEST(Find, ADamagedSaveInMidSliceIsRefusedOrPlaysOn) {
  const Bytes module = module_of(finder("find(p in slow) { Go(p) }"));
  Game game(module, {});
  game.run(15, 1);
  const Bytes whole = game.save();
  std::size_t refused = 0;
  for (std::size_t at = 0; at < whole.size(); ++at) {
    Bytes damaged = whole;
    damaged[at] ^= std::byte{0x15};
    if (failure_of([&] { game.restore(damaged); }).empty()) {
      game.run(8, 1);
    } else {
      ++refused;
    }
  }
  EXPECT_GT(refused, whole.size() / 4);
}

TEST(Find, AllocatesNothingOnceWarm) {
  test_support::CountingAllocator counter;
  Game game(finder("repeat { find(p in slow) { for q in grid(p, 2, 1) { Go(q) } } }"),
            {.allocator = counter.allocator()});
  game.run(30, 40);
  const auto warm = counter.calls;
  EXPECT_GE(count_of("+Go([18,0,0])", game.run(60, 40)), 5U);
  EXPECT_EQ(counter.calls, warm);
}

TEST(Find, GoesOnAfterAnyLackOfMemory) {
  const Bytes module = module_of(finder("find(p in slow) { for q in grid(p, 1, 1) { Go(q) } }"));
  for (std::size_t call = 1;; ++call) {
    test_support::CountingAllocator counter;
    Game game(module, {.allocator = counter.allocator()});
    counter.failing_call = counter.calls + call;
    EXPECT_EQ(count_of("+Go([18,0,1])", game.run(20, 50)), 1U) << call;
    if (counter.calls >= counter.failing_call) continue;
    EXPECT_GT(call, 2U);
    break;
  }
}

TEST(Find, ReadsLayersAndSensesInItsQuery) {
  Game game(R"(
    type Actor placed  object me, ant, bee: Actor  var self: Actor = me  extern action Hit(a: Actor)
    layer Fame(Actor) { }  sense sight(a: Actor) { cone 360 range 9 }
    query famous: Actor { from a in sight  where sight.now(a)  score Fame(a)  take 2 }
    agent A { goal g { score 1  cooldown 9  run sequence { set { Fame(bee) = 0.5 } wait(0.5) for a in famous { Hit(a) } } } })");
  EXPECT_EQ(game.run(9), "5 +Hit(bee) 5 Hit(bee):success 5 +Hit(ant) 5 Hit(ant):success");
}

TEST(ForNode, GoesThroughVectorsFromAnySource) {
  for (const char* source : {"[vec3(2, 0, 0), here + vec3(1, 0, 0), here]", "line(vec3(2, 0, 0), here, 1)", "three"}) {
    EXPECT_EQ(trace_with_saves(finder(std::string("for p in ") + source + " { Go(p + vec3(0, p.x, 1)) }"),
                               {{{"Go", {1}}}}, 5, kNoBudget),
              "0 +Go([2,2,1]) 1 Go([2,2,1]):success 1 +Go([1,1,1]) 2 Go([1,1,1]):success 2 +Go([0,0,1]) 3 "
              "Go([0,0,1]):success")
        << source;
  }
}

TEST(ForNode, AnAgentIsNoLargerForTheItemsThatItMightHave) {
  const auto words_of = [](const std::string& node) {
    Game game(finder(node));
    const Domain domain = game.domain();
    return detail::Access::data(domain)->program.behaviors.frame_words;
  };
  EXPECT_LT(words_of("for a in near(Actor, here, 9) { find(p in grid(here, least, 1)) { Go(p) } }"), 100U);
}

TEST(ForNode, PassesOverNeighboursThatHaveGone) {
  Game game(finder("for a in near(Actor, here, 9) { Hit(a) }"), {{{"Hit", {2}}}});
  const std::vector<Value> actors = spawn_actors(game, 3);
  EXPECT_EQ(game.run(1), "0 +Hit(#1)");
  must(game.world->remove(actors[1]));
  must(game.world->spawn("Actor", 4));
  EXPECT_EQ(game.run(2), "2 Hit(#1):success 2 +Hit(#3)");
}

// It is displaced in tick 3, at the second of `three`, and `here` moves meanwhile.
std::string resumed(const std::string& loop, float shift) {
  const std::string trace = trace_with_saves(finder("resume { " + loop + " }"), {{{"Go", {2}}, {"Look", {0}}}}, 5,
                                             kNoBudget, [&](Game& game) {
                                               game.set("alarm", game.tick == 3);
                                               if (game.tick == 3) game.set("here", Vec3{shift, 0, 0});
                                             });
  return trace.substr(trace.find("Flee:success") + 13);
}

TEST(Resume, ComesBackToThePlaceOfAForOrAFind) {
  const std::string each = "for p in three { Look(p) Go(p) }";
  const std::string any = "find(p in three) { Look(p) Go(p) check(false) }";
  for (const std::string& loop : {each, any}) {
    EXPECT_EQ(resumed(loop, 0), "3 +Go([1,0,0])");
    EXPECT_EQ(resumed(loop, 1.0625F), "3 +Go([1.0625,0,0])");
  }
  EXPECT_EQ(resumed(each, 10), "3 +Look([11,0,0]) 3 Look([11,0,0]):success 3 +Go([11,0,0])");
  EXPECT_EQ(resumed(any, 10), "3 +Look([12,0,0]) 3 Look([12,0,0]):success 3 +Go([12,0,0])");
}

const std::string kDrawer = R"(
  var noise: int  extern action Say(n: int)  extern action Rest
  query any: int { from n in 1..1000  shuffle 0.1 }
  def drawn: int = sum(n in any, n)
  primitive say(n: int) { pre n == drawn and noise >= 0  action sequence { Say(n) Rest } }
  compound talk { pick n in any  do say(n), say(drawn) }
  agent A { goal g(first in any) { score 1  run sequence { Say(first) find(n in any) { Say(n) } plan(talk) Say(drawn) } } })";

// What each run of the goal has said.
std::vector<std::vector<int>> runs_of_drawer(std::uint64_t seed, std::uint64_t budget, bool saves) {
  Game game(kDrawer, {.scripts = {{"Rest", {2}}}, .agent = ""});
  game.agent = game.add("A", 0, seed);
  std::vector<std::vector<int>> runs;
  game.on_event = [&](const AgentEvent& event) {
    if (event.kind == EventKind::GoalStart) runs.emplace_back();
    if (event.kind == EventKind::ActionStart && event.name == "Say") runs.back().push_back(event.arguments[0].as_int());
  };
  while (runs.size() < 6 && game.tick < 500) {
    game.set("noise", game.tick);
    game.run(1, budget);
    if (saves) game.restore(game.save());
  }
  runs.pop_back();
  return runs;
}

TEST(QueryShuffle, DrawsTheSameForAGoalsWholeRunAndAnewForTheNext) {
  std::set<int> all;
  for (const std::uint64_t seed : {1, 2}) {
    const auto runs = runs_of_drawer(seed, kNoBudget, false);
    for (const std::vector<int>& run : runs) {
      EXPECT_EQ(run, std::vector(5, run[0]));
      all.insert(run[0]);
    }
    EXPECT_EQ(runs_of_drawer(seed, 3, true), runs);
  }
  EXPECT_EQ(all.size(), 10U);
}

}  // namespace
}  // namespace dandori::testing_agents
