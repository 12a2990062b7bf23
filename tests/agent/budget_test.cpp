// What a Crowd's budget covers, and how it is shared out. These count work, and never time.

#include <algorithm>

#include "agent/game.hpp"

namespace dandori::testing_agents {
namespace {

// `shop(n)` is a knapsack: 3 items take a few dozen units, and 40 far more than a search's limit.
constexpr const char* kShoppers = R"(extern action Walk(d: int)  extern action Nod
  var dist: float  var gold: int = 400  var worth: int
  primitive walk(d: int) { action Walk(d) }  primitive nod { action Nod }
  primitive buy(p: int, v: int) { pre gold >= p  expect { gold -= p; worth += v } }
  compound item(p: int, v: int) { method take { do buy(p, v) }  method leave {} }
  compound shop(n: int) {
    method more { pre n > 0  do item(5 + n * 37 % 55, 5 + n * 53 % 95), shop(n - 1) }
    method end { pre n == 0 }
  }
  compound trip { do walk(floor(dist)), shop(40) }
  compound trip_of(d: int) { do walk(d), shop(40) }
  skill Greedy { prefer rich: maximize(worth, 9000) }
  agent Hard { use Greedy  goal g { score 1  run plan(trip) } }
  agent Fickle { use Greedy  goal g { score 1  run plan(trip_of(floor(dist))) } }
  agent Easy { goal g { score 1  run plan(nod) } })";

const Setup kNobodyYet = {{{"Walk", {2}}, {"Nod", {1}}}, {.search_limit = 10'000}, ""};

std::string with_actors(int count, const std::string& rest) {
  return "type Actor capacity " + std::to_string(count) +
         "  shared var hp(Actor): int  var safe: bool = true  var n: int  extern action Work  extern action Hit(a: "
         "Actor)  " +
         rest;
}

std::vector<Value> fill_with_actors(Game& game, int count) {
  std::vector<Value> actors;
  actors.reserve(count);
  for (int i = 0; i < count; ++i) actors.push_back(must(game.world->spawn("Actor", i + 1)));
  return actors;
}

// How many actions each agent starts, by its user data.
std::vector<int> starts_in(Game& game, std::size_t agents, int ticks, std::uint64_t budget) {
  std::vector<int> starts(agents);
  game.on_event = [&](const AgentEvent& event) {
    starts[event.agent_user] += event.kind == EventKind::ActionStart ? 1 : 0;
  };
  game.run(ticks, budget);
  game.on_event = nullptr;
  return starts;
}

const std::string kCounters = with_actors(200,
                                          "agent A { goal g { score 1 + count(a: Actor, hp(a) > 0)  run repeat { Work "
                                          "} } } agent Cheap { goal g { score 1  run repeat { Work } } }");

TEST(Budgets, NothingIsChosenOrStartedOnNone) {
  Game game(kCounters, {.agent = ""});
  fill_with_actors(game, 200);
  for (std::uint64_t user = 0; user < 20; ++user) game.agent = game.add("A", user);
  EXPECT_EQ(game.run(3, 0), "");
  EXPECT_EQ(game.stats.work, 0U);
  EXPECT_EQ(game.stats.awake, 0U);
  EXPECT_EQ(game.stats.waiting, 20U);
  EXPECT_TRUE(game.crowd->pace(game.agent).value_or(PaceView()).waiting);
  EXPECT_EQ(count_of("+Work", game.run(1)), 20U);
  EXPECT_EQ(game.stats.waiting, 0U);
}

TEST(Budgets, ScoresCountAndATickGoesOverByOneTurnAtMost) {
  Game game(kCounters, {{{"Work", kEndless}}, {}, ""});
  const std::vector<Value> actors = fill_with_actors(game, 200);
  for (std::uint64_t user = 0; user < 20; ++user) game.agent = game.add("A", user);
  game.run(1);
  const std::uint64_t turn = game.stats.work / 20;
  ASSERT_GT(turn, 100U);
  game.set("hp", 1, {actors[0]});
  std::uint32_t turns = 0;
  for (int tick = 0; tick < 10; ++tick) {
    game.run(1, turn * 5 / 2);
    EXPECT_LE(game.stats.work, turn * 7 / 2);
    turns += game.stats.awake;
  }
  EXPECT_EQ(turns, 20U);
}

TEST(Budgets, RechecksCount) {
  Game game(with_actors(200, R"(primitive work { action Work }  primitive finish { pre forall(a: Actor, hp(a) < 9) }
    compound job { do work, finish }  agent A { goal g { score 1  run plan(job) } })"),
            {{{"Work", kEndless}}, {.think_interval = 99}});
  const std::vector<Value> actors = fill_with_actors(game, 200);
  game.run(1);
  game.set("hp", 9, {actors[199]});
  EXPECT_EQ(game.run(2, 0), "");
  must(game.crowd->start_profile());
  EXPECT_EQ(count_of("Work:aborted", game.run(1)), 1U);
  EXPECT_GT(game.crowd->work()[WorkKind::Recheck], 100U);
}

TEST(Budgets, ActionsTickEndAndAreAbortedWithoutAny) {
  for (const std::string run : {"while(safe) { Work Work }", "plan(job)"}) {
    Game game(with_actors(1,
                          "primitive work { while safe  effect { n += 1 }  action Work }  compound job { do work, work "
                          "}  agent A { goal g { score 1  run " +
                              run + " } }"),
              {{{"Work", {3}}}});
    game.run(1);
    EXPECT_EQ(game.run(5, 0), "3 Work:success") << run;
    EXPECT_EQ(game.run(1), "6 +Work") << run;
    game.set("safe", false);
    EXPECT_EQ(game.run(1, 0), "7 Work:aborted") << run;
  }
  Game game(with_actors(1, "agent A { goal g { score 1  run timeout(0.2) { Work } } }"), {{{"Work", kEndless}}});
  game.run(1);
  EXPECT_EQ(game.run(5, 0), "2 Work:aborted");
}

TEST(Budgets, AGoalWithManyCandidatesIsScoredOverSeveralTicks) {
  for (const std::string clause : {"", "while safe"}) {
    const std::string source =
        with_actors(40, "agent A { goal idle { score 1  run Work }  goal g(a: Actor, b: Actor) { " + clause +
                            "  score if n == 0 then 0 else hp(a) - hp(b)  run Hit(a) } }");
    Game game(source, {{{"Work", kEndless}, {"Hit", kEndless}}});
    const std::vector<Value> actors = fill_with_actors(game, 40);
    game.set("hp", 5, {actors[2]});
    game.set("hp", 3, {actors[30]});
    game.run(1);
    game.set("n", 1);
    std::string trace;
    int ticks = 0;
    for (; trace.empty() && ticks < 50; ++ticks) {
      trace = game.run(1, 600);
      EXPECT_LE(game.stats.work, 650U);
      EXPECT_EQ(game.restore(game.save()), "");
    }
    EXPECT_GE(ticks, 5);
    EXPECT_EQ(count_of("+Hit(#3)", trace), 1U) << trace;
    game.run(1, 600);
    EXPECT_EQ(game.stats.work, 0U);
  }
}

TEST(Budgets, AChangeWhileCandidatesAreScoredIsNotMissed) {
  Game game(with_actors(40, "agent A { goal g(a: Actor, b: Actor) { score hp(a) - hp(b)  run Hit(a) } }"),
            {{{"Hit", kEndless}}});
  const std::vector<Value> actors = fill_with_actors(game, 40);
  game.run(3, 600);
  game.set("hp", 5, {actors[0]});
  EXPECT_EQ(count_of("+Hit(#1)", game.run(20, 600)), 1U);
}

TEST(Budgets, HardSearchesLeaveEasyOnesTheirActionsAndStillEnd) {
  constexpr std::size_t kEasy = 20;
  const auto starts_beside = [](std::size_t hard) {
    Game game(kShoppers, kNobodyYet);
    for (std::size_t user = kEasy; user < kEasy + hard; ++user) game.add("Hard", user);
    for (std::size_t user = 0; user < kEasy; ++user) game.add("Easy", user);
    return starts_in(game, kEasy + hard, 60, 2000);
  };
  const std::vector<int> alone = starts_beside(0);
  const std::vector<int> beside = starts_beside(4);
  for (std::size_t user = 0; user < kEasy; ++user) EXPECT_GE(beside[user], alone[user] * 8 / 10);
  for (std::size_t user = kEasy; user < beside.size(); ++user) EXPECT_GE(beside[user], 1);
}

TEST(Budgets, DearTurnsLeaveCheapOnesTheirShare) {
  Game game(kCounters, {.agent = ""});
  const std::vector<Value> actors = fill_with_actors(game, 200);
  for (std::uint64_t user = 0; user < 20; ++user) game.agent = game.add(user < 19 ? "A" : "Cheap", user);
  int cheap = 0;
  std::vector<int> all(20);
  for (int tick = 0; tick < 60; ++tick) {
    game.set("hp", tick, {actors[0]});
    const std::vector<int> starts = starts_in(game, 20, 1, 300);
    cheap += starts[19];
    std::ranges::transform(all, starts, all.begin(), std::plus());
  }
  EXPECT_GE(cheap, 3 * all[0]);
  EXPECT_GE(std::ranges::min(all), 2);
}

TEST(Budgets, AnAgentWhoseSearchIsAlwaysOutOfDateActsOnItsBestPlanSoFar) {
  for (const char* name : {"Hard", "Fickle"}) {
    Game game(kShoppers, kNobodyYet);
    game.agent = game.add(name);
    std::vector<Status> statuses;
    game.on_event = [&](const AgentEvent& event) {
      if (event.kind == EventKind::Plan) statuses.push_back(event.status);
    };
    std::string trace;
    for (int step = 1; step <= 4; ++step) {
      game.set("dist", step);
      trace += game.run(4, 1000);
    }
    EXPECT_EQ(count_of("+Walk(3)", trace), 1U) << name << ": " << trace;
    ASSERT_FALSE(statuses.empty());
    EXPECT_EQ(statuses[0], Status::Feasible);
  }
}

TEST(Budgets, TheHostHearsOnceOfAnAgentThatNeverComesToAnyPlan) {
  Game game(kShoppers, kNobodyYet);
  game.agent = game.add("Fickle");
  int faults = 0;
  game.on_event = [&](const AgentEvent& event) { faults += event.kind == EventKind::Fault ? 1 : 0; };
  for (int step = 1; step <= 30; ++step) {
    game.set("dist", step);
    game.run(1, 5);
  }
  EXPECT_EQ(faults, 1);
}

TEST(Budgets, AnAgentThatNeverComesToAnyPlanDoesNotKeepTheHardSearch) {
  Game game(std::string(kShoppers) +
                R"( primitive never { pre worth < 0 and gold == 401 }  compound hunt(d: int) { do shop(40), never }
    agent Hopeless { use Greedy  goal g { score 1  run plan(hunt(floor(dist))) } })",
            kNobodyYet);
  game.agent = game.add("Hopeless", 0);
  game.add("Hard", 1);
  int starts = 0;
  for (int step = 1; step <= 10; ++step) {
    game.set("dist", step);
    starts += starts_in(game, 2, 3, 1000)[1];
  }
  EXPECT_GE(starts, 1);
}

TEST(Budgets, ManyCandidatesHoldUpNeitherASearchThatPlansAheadNorAnEvent) {
  Game game(std::string(kShoppers) + R"( type Thing capacity 1000  event Ouch
    agent A { use Greedy  goal idle { score 0.1  run wait(99) }  goal pick(t: Thing) { score dist  run plan(trip) }
              goal flinch on Ouch { score 9  run Nod } })",
            {kNobodyYet.scripts, kNobodyYet.options});
  for (int i = 0; i < 1000; ++i) must(game.world->spawn("Thing"));
  game.run(1);
  must(game.crowd->send(game.agent, "Ouch"));
  EXPECT_EQ(count_of("+Nod", game.run(12, 400)), 1U);
  game.set("dist", 1);
  EXPECT_GE(count_of("+Walk", game.run(25, 1000)), 1U);
}

TEST(Pauses, DoNotLoseASearchForABetterPlan) {
  Game game(
      std::string(kShoppers) + R"( compound either { method rich { pre dist > 0  do trip }  method poor { do nod } }
    agent A { use Greedy  goal g { score 1  run plan(either) } })",
      {{{"Nod", kEndless}}, kNobodyYet.options});
  game.run(1);
  game.set("dist", 1);
  game.run(2, 1000);
  must(game.crowd->pause(game.agent));
  game.run(2, 1000);
  must(game.crowd->resume(game.agent));
  EXPECT_GE(count_of("+Walk", game.run(15, 1000)), 1U);
}

TEST(Priorities, ABossDoesNotWaitBehindMinionsAndNobodyStarves) {
  Game game(kShoppers, kNobodyYet);
  const Agent distant = game.add("Easy", 0);
  for (std::uint64_t user = 1; user < 99; ++user) game.add(user % 20 == 0 ? "Hard" : "Easy", user);
  must(game.crowd->set_priority(game.add("Easy", 99), Priority::High));
  must(game.crowd->set_priority(distant, Priority::Low));
  const std::vector<int> starts = starts_in(game, 100, 40, 400);
  EXPECT_EQ(starts[99], 40);
  EXPECT_GE(starts[0], 1);
  EXPECT_GE(starts[50], 1);
  EXPECT_LT(starts[50], 10);
  EXPECT_EQ(game.crowd->set_priority(distant, static_cast<Priority>(3)), Code::WrongType);
}

TEST(Priorities, AHardSearchOfABossGoesFirst) {
  Game game(kShoppers, kNobodyYet);
  for (std::uint64_t user = 1; user < 10; ++user) game.add("Hard", user);
  game.run(6, 1000);
  must(game.crowd->set_priority(game.add("Hard", 0), Priority::High));
  EXPECT_GE(starts_in(game, 10, 14, 1000)[0], 1);
}

const std::string kWatchful = with_actors(1, R"(event Ouch
  agent A { goal calm { score 1  run while(safe) { Work } }  goal upset { score n - 10  run wait(99) }
            goal flinch on Ouch { score 99  run wait(99) } })");

TEST(ThinkIntervals, ADistantAgentHeedsChangesOnlyThatOften) {
  Game game(kWatchful, {{{"Work", kEndless}}});
  must(game.crowd->set_think_interval(game.agent, 1));
  game.run(1);
  std::uint32_t awake = 0;
  for (int n = 1; n < 10; ++n) {
    game.set("n", n * 2);
    game.run(1);
    awake += game.stats.awake;
  }
  EXPECT_EQ(awake, 0U);
  EXPECT_EQ(game.run(1), "10 Work:aborted");
}

TEST(ThinkIntervals, DelayNoWhileNoEventAndNobodyWhoHasComeNear) {
  const std::function<void(Game&)> causes[] = {
      [](Game& game) { game.set("safe", false); }, [](Game& game) { must(game.crowd->send(game.agent, "Ouch")); },
      [](Game& game) { must(game.crowd->set_think_interval(game.agent, std::nullopt)); }};
  for (const auto& cause : causes) {
    Game game(kWatchful, {{{"Work", kEndless}}});
    must(game.crowd->set_think_interval(game.agent, 9));
    game.run(1);
    game.set("n", 20);
    EXPECT_EQ(game.run(1), "");
    cause(game);
    EXPECT_EQ(count_of("2 Work:aborted", game.run(1)), 1U);
    EXPECT_EQ(game.crowd->set_think_interval(game.agent, -1), Code::WrongType);
  }
}

TEST(ThinkIntervals, SpreadDistantAgentsOverTheTicks) {
  Game game(with_actors(1, "shared var noise: int  agent A { goal g { score 1 + noise  run Work } }"),
            {{{"Work", kEndless}}, {}, ""});
  for (int i = 0; i < 100; ++i) must(game.crowd->set_think_interval(game.agent = game.add("A", i), 2));
  game.run(1);
  std::uint32_t awake = 0;
  for (int noise = 1; noise <= 40; ++noise) {
    game.set("noise", noise);
    game.run(1);
    EXPECT_LE(game.stats.awake, 8U);
    awake += game.stats.awake;
  }
  EXPECT_EQ(awake, 200U);
}

TEST(Priorities, ABossLooksFirstAndThoseWhoseLooksArePutOffCountAsWaiting) {
  Game game(
      R"(type Actor placed capacity 4  var self: Actor  extern action Work  sense sight(a: Actor) { cone 360 range 10 }
    agent A { goal g { score count(a in sight, true)  run Work } })",
      {{{"Work", kEndless}}, {}, ""});
  const Value self = must(game.world->spawn("Actor"));
  for (std::uint64_t user = 1; user <= 100; ++user) {
    game.agent = game.add("A", user);
    game.set("self", self);
  }
  must(game.crowd->set_priority(game.agent, Priority::High));
  game.run(1);
  game.run(2, 100);
  EXPECT_GE(game.stats.waiting, 80U);
  must(game.world->spawn("Actor"));
  EXPECT_EQ(count_of("+Work@100", game.run(1, 100)), 1U);
}

TEST(Pauses, EndWithoutEndingAStop) {
  Game game(kWatchful, {{{"Work", kEndless}}});
  must(game.crowd->stop(game.agent));
  must(game.crowd->pause(game.agent));
  must(game.crowd->resume(game.agent));
  EXPECT_EQ(game.run(1), "");
  must(game.crowd->resume(game.agent));
  EXPECT_EQ(game.run(1), "1 +Work");
}

TEST(Pauses, ShiftAllThatAnAgentDoesByTheirLength) {
  const std::string source = with_actors(1, R"(var rage: timer = 1.5
    primitive work { cooldown 0.7  action Work }  compound job { do work }
    agent A { goal g { score 1  cooldown 0.4  run sequence { wait(0.3)  plan(job)  timeout(0.2) { Work } } }
              goal angry { score if rage > 0 then 0 else 2  cooldown 9  run Work } })");
  const auto starts_with_pause_at = [&](int at) {
    Game game(source, {{{"Work", {3}}}});
    std::string trace = game.run(at);
    must(game.crowd->pause(game.agent));
    EXPECT_EQ(game.run(3), "");
    EXPECT_EQ(game.restore(game.save()), "");
    EXPECT_TRUE(game.crowd->pace(game.agent).value_or(PaceView()).paused);
    EXPECT_EQ(game.run(20), "");
    EXPECT_EQ(game.stats.work, 0U);
    must(game.crowd->resume(game.agent));
    game.tick = at;
    return trace + " " + game.run(40 - at);
  };
  Game plain(source, {{{"Work", {3}}}});
  const std::string expected = plain.run(40);
  for (int at = 1; at < 20; at += 2) {
    const std::string trace = starts_with_pause_at(at);
    for (const char* entry : {"+Work", "Work:success", "Work:aborted"})
      EXPECT_EQ(ticks_of(entry, trace), ticks_of(entry, expected)) << at << entry;
  }
}

TEST(Pauses, KeepEventsAndChangesForLaterAndHoldNobodyUp) {
  Game game(kShoppers, kNobodyYet);
  const Agent first = game.add("Hard", 0);
  game.add("Hard", 1);
  game.run(2, 1000);
  must(game.crowd->pause(first));
  EXPECT_EQ(starts_in(game, 2, 12, 1000), (std::vector{0, 1}));
  must(game.crowd->resume(first));
  EXPECT_GE(starts_in(game, 2, 30, 1000)[0], 1);

  Game watchful(kWatchful, {{{"Work", kEndless}}});
  watchful.run(1);
  must(watchful.crowd->pause(watchful.agent));
  must(watchful.crowd->send(watchful.agent, "Ouch"));
  EXPECT_EQ(watchful.run(50), "");
  must(watchful.crowd->resume(watchful.agent));
  EXPECT_EQ(watchful.run(1), "51 Work:aborted");
}

TEST(Glances, AChangeThatTheRunningStepOverwritesCostsNothingUntilTheNextThought) {
  Game game(
      with_actors(1, R"(primitive approach { effect { n = 0 }  action Work }  primitive strike { pre n == 0 and safe }
    compound job { do approach, strike }  agent A { goal g { score 1  run plan(job) } })"),
      {{{"Work", kEndless}}, {.think_interval = 1}});
  game.run(1);
  game.set("n", 1);
  game.run(1);
  EXPECT_EQ(game.stats.searches, 1U);
  for (int n = 2; n < 11; ++n) {
    game.set("n", n);
    game.run(1);
    EXPECT_EQ(game.stats.work, 0U);
  }
  game.run(1);
  EXPECT_EQ(game.stats.searches, 1U);
  game.set("safe", false);
  EXPECT_EQ(count_of("Work:aborted", game.run(1)), 1U);
}

TEST(Glances, PassOverAGoalThatReadsATableOnlyAtSelfUntilItChangesThere) {
  Game game(with_actors(2, R"(var self: Actor  var target: Actor  def fit(a: Actor): bool = hp(a) >= 0
    agent A { goal g { score if fit(self) then 1 else 0  run Work } })"),
            {{{"Work", kEndless}}});
  const std::vector<Value> actors = fill_with_actors(game, 2);
  game.set("self", actors[0]);
  game.set("target", actors[1]);
  game.run(1);
  must(game.crowd->start_profile());
  game.set("hp", -1, {actors[1]});
  EXPECT_EQ(game.run(1), "");
  EXPECT_EQ(game.crowd->work()[WorkKind::Choice], 0U);
  game.set("hp", -1, {actors[0]});
  EXPECT_EQ(game.run(1), "2 Work:aborted");
}

TEST(Glances, DoTheRoundsOfAServiceAndHeedWhatItWrites) {
  Game game(with_actors(1, R"(tag Head, Body
    agent A { goal count { score 1  uses Head  run repeat { set { n += 1; safe = n < 4 }  wait(0.2) } }
              goal g { score 1  cooldown 9  uses Body  run while(safe) { Work } } })"),
            {{{"Work", kEndless}}});
  game.run(1);
  const std::uint64_t turn = game.stats.work;
  EXPECT_EQ(game.run(2), "");
  EXPECT_EQ(game.get("n"), "2");
  EXPECT_LT(game.stats.work, turn / 2);
  EXPECT_EQ(game.run(5), "6 Work:aborted");
}

TEST(Glances, FollowASharedVariableToAnotherObject) {
  Game game(with_actors(2, "shared var leader: Actor  agent A { goal g { score hp(leader)  run Work } }"),
            {{{"Work", kEndless}}});
  const std::vector<Value> actors = fill_with_actors(game, 2);
  for (const Value& leader : actors) {
    game.set("leader", leader);
    EXPECT_EQ(game.run(2), "");
  }
  game.set("hp", 1, {actors[1]});
  EXPECT_EQ(game.run(1), "4 +Work");
}

TEST(Glances, KnowADisplacedGoalThatAnOrderHadStarted) {
  Game game(with_actors(1, "agent A { goal eat { score 0.5  run Work }  goal hide { score n / 10.0  run wait(99) } }"),
            {{{"Work", kEndless}}});
  must(game.crowd->force(game.agent, "eat", {}, 0.2F));
  game.run(4);
  game.set("n", 9);
  EXPECT_EQ(game.run(2), "4 Work:aborted");
  game.set("n", 1);
  EXPECT_EQ(game.run(1), "6 +Work");
}

TEST(Glances, OutlastACallbackThatMovesTheNotes) {
  Game game(with_actors(1, R"(tag Head, Body, Legs  primitive work { action Work }
    agent A { goal first { score 1  uses Legs  run Work }
              goal count { score 1  uses Head  run repeat { set { n += 1 }  wait(0.2) } }
              goal last { score 1  uses Body  run plan(work) } })"),
            {{{"Work", kEndless}}});
  must(game.crowd->force(game.agent, "first", {}, 9));
  game.run(2);
  game.on_action = [&](std::string_view, ActionCall&) { must(game.crowd->force(game.agent, "first", {}, 9)); };
  EXPECT_EQ(game.run(3), "");
  EXPECT_EQ(game.get("n"), "3");
}

struct Recorder {
  std::map<std::string, std::uint64_t> by_place;
  std::vector<WorkKind> open;
  std::size_t deepest = 0;
};

TEST(Profiles, AddUpToTheTicksWorkAndNameTheLine) {
  Game game(with_actors(100, R"(primitive work { action Work }
    agent B { goal h { score 1  run Work } }  agent A { goal g { score 1 + hurt
    run plan(work) } }
    def hurt: int = count(a: Actor, hp(a) > 0))"));
  fill_with_actors(game, 100);
  const Agent first = game.agent;
  const Domain domain = game.domain();
  const Agent second = game.add("B", 1);
  Recorder seen;
  const Profiler profiler = {
      [](void* user, const WorkSite& site, std::uint64_t work) {
        static_cast<Recorder*>(user)->by_place[std::string(describe(site.kind)) + " " + std::string(site.name) + " " +
                                               std::to_string(site.position.line)] += work;
      },
      [](void* user, const WorkSite& site) {
        Recorder& recorder = *static_cast<Recorder*>(user);
        recorder.open.push_back(site.kind);
        recorder.deepest = std::max(recorder.deepest, recorder.open.size());
      },
      [](void* user, const WorkSite& site) {
        std::vector<WorkKind>& open = static_cast<Recorder*>(user)->open;
        EXPECT_EQ(open.back(), site.kind);
        open.pop_back();
      },
      &seen};
  must(game.crowd->start_profile(profiler));
  game.run(1);
  const Crowd& crowd = *game.crowd;
  EXPECT_EQ(crowd.work().total(), game.stats.work);
  EXPECT_EQ(crowd.work(first).total() + crowd.work(second).total(), game.stats.work);
  EXPECT_EQ(crowd.work(second)[WorkKind::Search], 0U);
  EXPECT_GT(seen.by_place["choice g 4"], game.stats.work / 3) << testing::PrintToString(seen.by_place);
  EXPECT_EQ(seen.by_place["search work 3"], crowd.work(first)[WorkKind::Search]);
  EXPECT_TRUE(seen.open.empty());
  EXPECT_EQ(seen.deepest, 3U);

  const std::uint64_t of_first = crowd.work(first).total();
  must(game.crowd->remove(first));
  EXPECT_EQ(crowd.work(domain).total(), of_first);
  EXPECT_EQ(crowd.work(must(game.library.relink(domain))).total(), of_first);
  must(game.crowd->stop_profile());
  EXPECT_EQ(crowd.work().total(), 0U);
}

}  // namespace
}  // namespace dandori::testing_agents
