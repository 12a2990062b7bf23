// Many agents in one World, and the host's side of them.
#include "agent/game.hpp"
#include "support/counting_allocator.hpp"
#include "support/scratch_folder.hpp"

namespace dandori::testing_agents {
namespace {

TEST(Crowds, RefuseAnActionThatIsNotBoundButPlanWithoutIt) {
  test_support::Loaded loaded(
      "extern action Used  extern action Spare  primitive p { action Used }  primitive q { action Spare } "
      "agent A { goal g { score 1  run plan(p) } }",
      {.agent = "A"});
  Planner planner;
  Plan plan;
  EXPECT_EQ(planner.find(loaded.state, {loaded.task("p")}, plan), Status::Optimal);
  Crowd crowd = must(Crowd::create(loaded.world));
  EXPECT_EQ(failure_of([&] { must(crowd.add(loaded.domain)); }),
            ": the extern action 'Used' has no `start`; call Library::bind_action before linking");
  must(loaded.library.bind_action("Used", {[](void*, ActionCall&) { return Outcome::Success; }}));
  EXPECT_TRUE(crowd.add(must(loaded.library.link({.agent = "A"}))));
  must(loaded.library.bind_action("Typo", {}));
  EXPECT_EQ(loaded.library.link().error().code(), Code::NotFound);
}

TEST(Crowds, TheLinkerRefusesRecursionThatNoOneModuleShows) {
  const test_support::ScratchFolder folder;
  const std::string common = "compound job {}  extern action X  behavior Work { plan(job) } ";
  folder.write({"base.htn", common + "behavior Plain { X }"});
  const auto skill = folder.write(
      {"skill.htn",
       R"(import "base.htn"  skill S { primitive p { action Plain }  extend job { method m { do p } } })"});
  Library library = test_support::library_of({must(compile({{"base.htn", common + "behavior Plain { Work }"}})),
                                              must(compile({{skill}}, {.separate = true}))});
  EXPECT_TRUE(library.link());
  const SkillUse use = {"S"};
  EXPECT_EQ(count_of("may not be recursive", failure_of([&] { must(library.link({.skills = {&use, 1}})); })), 1U);
}

TEST(Crowds, TheLinkerBoundsNestingAndExpansion) {
  const auto chain = [](int length, int calls) {
    std::string source = "behavior B0 { wait(1) } ";
    for (int i = 1; i <= length; ++i) {
      source += " behavior B" + std::to_string(i) + " {";
      for (int call = 0; call < calls; ++call) source += " B" + std::to_string(i - 1);
      source += " }";
    }
    return source + " agent A { goal g { score 1  run B" + std::to_string(length) + " } }";
  };
  EXPECT_EQ(count_of("more levels than the limit of 600", failure_of([&] { Game game(chain(700, 1)); })), 1U);
  EXPECT_EQ(count_of("more nodes than the limit of 1000000", failure_of([&] { Game game(chain(40, 2)); })), 1U);
  Game deepest(chain(598, 1));
  deepest.shows_goals = true;
  deepest.run(5);
  deepest.restore(deepest.save());
  EXPECT_EQ(deepest.run(6), "10 g>success 10 <g");
}

TEST(Crowds, SharedWritesTakeEffectAtTheEndOfTheTickInAgentOrder) {
  Game game(R"(shared var gold: int = 10  shared var last: int  shared var bell: timer  var me: int  var saw: int
               agent A { goal g { score 1  cooldown 9  run set { saw = gold  gold -= 3  last = me  last += gold  bell = 0.3 } } }
               agent B { goal g { score 1  cooldown 9  run sequence { wait(0.1) invert { while(bell > 0) { wait(9) } } set { saw = 1 } } } })");
  const Agent second = game.add("A", 1);
  const Agent listener = game.add("B", 2);
  must(game.crowd->set(second, game.var("me"), 100));
  game.run(3);
  EXPECT_EQ(game.get("gold") + " " + game.get("last"), "4 107");
  EXPECT_EQ(game.crowd->get(second, game.var("saw")), Value(10));
  EXPECT_EQ(game.crowd->get(listener, game.var("saw")), Value(0));
  game.run(1);
  EXPECT_EQ(game.crowd->get(listener, game.var("saw")), Value(1));
}

TEST(Crowds, OfTwoAgentsThatClaimOneThingTheLoserFindsOut) {
  Game game(R"(extern action Use  extern action Wait  shared var owner: int  var me: int = 1
               primitive claim { pre owner == 0  effect { owner = me } }  primitive use { pre owner == me  action Use }
               primitive queue { action Wait }  compound job { method a { do claim, use }  method b { do queue } }
               agent A { goal g { score 1  run plan(job) } })",
            {{{"Use", kEndless}, {"Wait", kEndless}}});
  must(game.crowd->set(game.add("A", 2), game.var("me"), 2));
  EXPECT_EQ(game.run(5), "0 start[claim use] 0 start[claim use]@2 1 +Use 1 invalid[queue]@2 1 +Wait@2");
}

TEST(Crowds, AWriteToOneCellWakesOnlyThoseWhoCanReadIt) {
  Game game(R"(extern action Hit(a: Actor)  type Actor capacity 99  shared var health(Actor): int = 9  var target: Actor
               def alive(a: Actor): bool = health(a) > 0
               primitive hit(a: Actor) { while alive(a)  action Hit(a) }  compound job { do hit(target) }
               agent A { goal g { score 1  run plan(job) } }
               agent Medic { goal g { score count(a: Actor, not alive(a))  run Hit(none) } })",
            {{{"Hit", kEndless}}});
  std::vector<Value> actors;
  for (std::uint64_t i = 1; i <= 50; ++i) {
    actors.push_back(must(game.world->spawn("Actor", i)));
    must(game.crowd->set(i == 1 ? game.agent : game.add("A", i), game.var("target"), actors.back()));
  }
  game.add("Medic", 99);
  game.run(2);
  EXPECT_EQ(game.stats.awake, 0U);
  game.set("health", 0, {actors[6]});
  EXPECT_EQ(game.run(1), "2 Hit(#7):aborted@7 2 no_plan@7 2 +Hit(none)@99");
  EXPECT_EQ(game.stats.awake, 2U);
  must(game.world->remove(actors[9]));
  game.run(1);
  EXPECT_EQ(game.stats.awake, 2U);
}

constexpr const char* kThinkers = R"(
  extern action Act  enum D { a, b, c, d }  var n: int  var noise: int  var able: bool = true
  primitive add(k: D) { cost if k == d then 0 else 1  effect { n = n * 2 + (if k == a then 1 else 0) } }
  primitive act { pre able and n >= 0 and noise >= 0  effect { n = 0 }  action Act }
  compound one { pick k: D  do add(k) }
  compound job { do one, one, one, act }
  agent A { goal g { score 1  run plan(job) } })";

TEST(Crowds, AllGetToPlanUnderABudgetThatServesATenth) {
  Game game(kThinkers, {.agent = ""});
  std::vector<int> plans(101);
  for (std::uint64_t user = 1; user <= 100; ++user) game.add("A", user);
  game.run(1);
  const std::uint64_t budget = game.stats.work / 10;
  game.on_event = [&](const AgentEvent& event) { plans[event.agent_user] += event.kind == EventKind::Plan ? 1 : 0; };
  for (int tick = 0; tick < 100; ++tick) {
    game.run(1, budget);
    ASSERT_LE(game.stats.work, budget + 60);
  }
  const auto [least, most] = std::minmax_element(plans.begin() + 1, plans.end());
  EXPECT_GE(*least, 8);
  EXPECT_LE(*most - *least, 1);
}

TEST(Crowds, AnAgentWithNoPlanBacksOffUntilSomethingThatItReadsChanges) {
  for (const std::string node : {"plan(job)", "repeat { select { plan(job) check(true) } }"}) {
    Game game(std::string(kThinkers) + " var unread: int  agent B { goal g { score 1  run " + node + " } }",
              {.agent = "B"});
    game.set("able", false);
    EXPECT_EQ(game.run(1), "0 no_plan");
    must(game.crowd->start_profile());
    for (int tick = 0; tick < 50; ++tick) {
      game.set("unread", tick);
      game.run(1);
    }
    EXPECT_EQ(game.crowd->work()[WorkKind::Search], 0U) << node;
    game.set("able", true);
    EXPECT_EQ(count_of("+Act", game.run(1)), 1U) << node;
  }
}

TEST(Crowds, AgentsThatCannotPlanLeaveTheBudgetToOthers) {
  Game game(std::string(kThinkers) + R"( primitive never { pre n == -1 - noise }
      compound hopeless { do one, one, one, one, one, one, one, one, one, never }
      agent B { goal g { score 1  run repeat { select { plan(hopeless) check(true) } } } })",
            {{{"Act", {1}}}});
  std::vector<Agent> hopeless;
  for (std::uint64_t user = 1; user <= 4; ++user) hopeless.push_back(game.add("B", user));
  std::string trace;
  for (int tick = 0; tick < 200; ++tick) {
    for (const Agent agent : hopeless) must(game.crowd->set(agent, game.var("noise"), tick));
    trace += game.run(1, 10'000);
  }
  EXPECT_GT(count_of("no_plan", trace), 8U);
  EXPECT_GT(count_of("+Act", trace), 150U);
}

constexpr const char* kWorkers = R"(
  extern action Work(t: Thing)  extern action Next  type Thing capacity 9  var thing: Thing  var last: Thing  shared var busy: int
  primitive work(t: Thing) { effect { last = t }  cleanup { busy -= 1 }  action sequence { Work(t) Next } }
  agent A { goal g { score 1  cooldown 9  run plan(work(thing)) } })";

TEST(Crowds, AnActionHasOneEndWheneverItIsCancelled) {
  const std::pair<const char*, const char*> cases[] = {
      {"plan", "0 start[work(none)]"},
      {"action_start", "0 start[work(none)] 0 +Work(none) 0 Work(none):aborted"},
      {"start", "0 start[work(none)] 0 +Work(none) 0 Work(none):aborted"},
      {"tick", "0 start[work(none)] 0 +Work(none) 1 Work(none):aborted"},
      {"action_end", "0 start[work(none)] 0 +Work(none) 2 Work(none):success"},
  };
  for (const auto& entry : cases) {
    for (const bool removes : {false, true}) {
      Game game(kWorkers, {{{"Work", {2}}}});
      const auto cancel = [&](std::string_view moment) {
        if (moment != entry.first && moment != "abort") return;
        static_cast<void>(game.crowd->stop(game.agent));
        if (removes) static_cast<void>(game.crowd->remove(game.agent));
      };
      game.on_action = [&](std::string_view callback, ActionCall&) { cancel(callback); };
      game.on_event = [&](const AgentEvent& event) { cancel(describe(event.kind)); };
      EXPECT_EQ(game.run(5), entry.second) << entry.first;
      EXPECT_TRUE(game.running.empty());
      EXPECT_EQ(game.crowd->contains(game.agent), !removes);
    }
  }
}

TEST(Crowds, TheHostCanFinishAnActionOnce) {
  Game game(kWorkers, {{{"Work", kEndless}}});
  game.run(1);
  const Ticket ticket = must(game.crowd->inspect(game.agent)).actions[0].ticket;
  EXPECT_EQ(game.crowd->finish(ticket, Outcome::Running), Code::WrongType);
  must(game.crowd->finish(ticket, Outcome::Success));
  EXPECT_EQ(game.crowd->finish(ticket, Outcome::Failure), Code::Stale);
  EXPECT_EQ(game.run(1), "1 Work(none):success 1 +Next 1 Next:success");
}

TEST(Crowds, CallbacksThatRemoveAgentsAndObjectsDisturbNoOther) {
  Game game(kWorkers, {{{"Work", {2}}}});
  std::vector<Agent> agents = {game.agent};
  std::vector<Value> things;
  for (std::uint64_t user = 0; user < 5; ++user) {
    if (user != 0) agents.push_back(game.add("A", user));
    things.push_back(must(game.world->spawn("Thing", user)));
    must(game.crowd->set(agents[user], game.var("thing"), things[user]));
  }
  game.run(2);
  game.on_action = [&](std::string_view callback, ActionCall& call) {
    if (callback != "tick" || call.agent_user != 1 || game.tick != 2) return;
    EXPECT_EQ(game.crowd->tick(0.1F).error().code(), Code::Busy);
    must(game.crowd->remove(agents[2]));
    for (const std::size_t thing : {1U, 3U}) must(game.world->remove(things[thing]));
    must(game.world->spawn("Thing", 77));
  };
  EXPECT_EQ(
      game.run(1),
      "2 Work(#0):success 2 +Next 2 Next:success 2 Work(gone):success@1 2 arguments[work(none)]@1 2 +Work(none)@1 "
      "2 Work(#2):aborted@2 2 Work(gone):aborted@3 2 arguments[work(none)]@3 2 +Work(none)@3 "
      "2 Work(#4):success@4 2 +Next@4 2 Next:success@4");
  EXPECT_EQ(game.get("busy"), "-3");
}

TEST(Crowds, StaleHandlesAndWrongTypesGiveErrors) {
  Game game(kWorkers);
  Crowd& crowd = *game.crowd;
  const Var<Value> thing = game.var("thing");
  const Domain domain = game.domain();
  const Value gone = must(game.world->spawn("Thing"));
  must(game.world->remove(gone));
  must(game.world->spawn("Thing"));
  EXPECT_EQ(crowd.set(game.agent, thing, gone), Code::Stale);
  EXPECT_EQ(crowd.set(game.agent, thing, 3), Code::WrongType);
  EXPECT_EQ(crowd.set(game.agent, game.var("busy"), 3), Code::Shared);
  EXPECT_EQ(crowd.set(game.agent, Var<int>{999}, 3), Code::NotFound);
  for (const float dt : {-1.0F, std::numeric_limits<float>::quiet_NaN()})
    EXPECT_EQ(crowd.tick(dt).error().code(), Code::WrongType);

  must(crowd.remove(game.agent));
  EXPECT_EQ(game.add("A").index, game.agent.index);
  for (const Agent stale : {game.agent, Agent(), Agent{9, 1}}) {
    for (const Code code :
         {crowd.remove(stale), crowd.set(stale, thing, Value()), crowd.reset(stale, thing), crowd.stop(stale),
          crowd.resume(stale), crowd.release(stale), crowd.force(stale, "g", {}, 1), crowd.notify(stale, "x"),
          crowd.finish({stale, 1}, Outcome::Success), crowd.equip(stale, domain).error().code(),
          crowd.inspect(stale).error().code(), crowd.domain(stale).error().code()}) {
      EXPECT_EQ(code, Code::Stale);
    }
    EXPECT_FALSE(crowd.get(stale, thing) || crowd.contains(stale));
  }
  Game other(kWorkers);
  EXPECT_EQ(crowd.add(other.domain()).error().code(), Code::Stale);
  Crowd* foreign[] = {&*other.crowd};
  EXPECT_EQ(end_tick(*game.world, foreign, 0.1F), Code::Stale);
  must(crowd.act(0.1F));
  EXPECT_EQ(crowd.act(0.1F).error().code(), Code::Busy);
}

TEST(Crowds, AllocateNothingOnceWarm) {
  test_support::CountingAllocator counter;
  Game game(kThinkers, {.scripts = {{"Act", {3}}}, .allocator = counter.allocator()});
  for (std::uint64_t user = 1; user < 20; ++user) game.add("A", user);
  const auto play = [&] {
    for (int tick = 0; tick < 60; ++tick) {
      game.set("noise", tick % 7 - 1);
      game.run(1, 150);
    }
  };
  play();
  const std::size_t calls = counter.calls;
  play();
  EXPECT_EQ(counter.calls, calls);
}

TEST(Crowds, OneAgentsLackOfMemoryDisturbsNoOther) {
  test_support::CountingAllocator counter;
  Game game(R"(extern action Long  type T capacity 5000  var big(T): int  var t: T  var go: bool
               agent A { goal g { score 1  run parallel { Long  machine { state a { on go -> b } state b { set { big(t) = 1 } } } } } })",
            {.scripts = {{"Long", kEndless}}, .allocator = counter.allocator()});
  game.add("A", 1);
  game.run(1);
  game.set("t", must(game.world->spawn("T")));
  game.set("go", true);
  counter.failing_call = counter.calls + 1;
  EXPECT_EQ(game.run(1), "1 Long:aborted 1 fault");
  EXPECT_EQ(game.stats.faults, 1U);
  EXPECT_EQ(game.run(1), "2 +Long");
}

}  // namespace
}  // namespace dandori::testing_agents
