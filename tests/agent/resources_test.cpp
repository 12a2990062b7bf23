// `resource` and `hold`, and `while` and `cleanup` on methods and goals.
#include "agent/game.hpp"

namespace dandori::testing_agents {
namespace {

constexpr const char* kForge = R"(resource forge  extern action Hammer  extern action Idle  var hungry: bool
  agent A { goal eat { score if hungry then 1 else 0  run Idle }  goal work { score 0.5  hold forge  run Hammer } })";

TEST(Resources, TheFirstActionStartsInTheTickAfterTheGrant) {
  Game game(kForge, {{{"Hammer", {2}}}});
  EXPECT_EQ(game.run(5), "0 hold:forge 1 +Hammer 3 Hammer:success 3 release:forge 3 hold:forge 4 +Hammer");
}

TEST(Resources, WhoeverHeldItLeastRecentlyIsNext) {
  Game game(kForge, {{{"Hammer", {1}}}});
  game.add("A", 1);
  game.add("A", 2);
  const std::string trace = game.run(19);
  EXPECT_EQ(ticks_of("+Hammer", trace), (std::vector{1, 10})) << trace;
  EXPECT_EQ(ticks_of("+Hammer@1", trace), (std::vector{4, 13})) << trace;
  EXPECT_EQ(ticks_of("+Hammer@2", trace), (std::vector{7, 16})) << trace;
}

TEST(Resources, EveryWayOutGivesItBack) {
  const std::function<void(Game&)> ways[] = {
      [](Game& game) { game.set("hungry", true); }, [](Game& game) { must(game.crowd->stop(game.agent)); },
      [](Game& game) { must(game.crowd->remove(game.agent)); },
      [](Game& game) { must(game.crowd->equip(game.agent, must(game.library.link()))); },
      [](Game& game) {
        must(game.crowd->finish({game.agent, 1}, Outcome::Failure));
      }};
  for (const auto& leave : ways) {
    Game game(kForge, {{{"Hammer", kEndless}, {"Idle", kEndless}}});
    game.add("A", 1);
    game.run(3);
    leave(game);
    EXPECT_EQ(ticks_of("+Hammer@1", game.run(4)), std::vector{5}) << &leave - ways;
  }
}

TEST(Resources, ThoseOfADestroyedCrowdAreFree) {
  Game game(kForge, {{{"Hammer", kEndless}}, {}, ""});
  std::optional<Crowd> other = must(Crowd::create(*game.world));
  must(other->add(must(game.library.link({.agent = "A"})), {.user = 1}));
  must(other->tick(0.1F));
  game.add("A");
  EXPECT_EQ(game.run(2), "");
  other.reset();
  EXPECT_EQ(game.run(2), "2 hold:forge 3 +Hammer");
}

TEST(Resources, ALoserHasAbortedNothing) {
  for (const std::string work : {"hold forge  run Hammer", "run plan(hammer)"}) {
    Game game(R"(resource forge  shared var lit: bool  extern action Hammer  extern action Idle
      primitive hammer { hold forge  action Hammer }
      agent A { goal idle { score 0.1  run Idle }  goal work { score if lit then 1 else 0  )" +
                  work + " } }",
              {{{"Hammer", kEndless}, {"Idle", kEndless}}});
    game.add("A", 1);
    game.run(2);
    game.set("lit", true);
    const std::string trace = game.run(5);
    EXPECT_EQ(ticks_of("+Hammer", trace), std::vector{3}) << trace;
    EXPECT_EQ(count_of("Idle:aborted", trace), 1U) << trace;
  }
}

TEST(Resources, ABetterPlanWaitsForItsGrantAndKeepsWhatBothHold) {
  Game game(R"(resource turn  resource axe  var angry: bool  extern action Poke  extern action Chop
    primitive poke { action Poke }  primitive chop { hold axe  action Chop }
    compound fight { method hard { pre angry  hold turn  do chop }  method soft { hold turn  do poke } }
    agent A { goal g { score 1  run plan(fight) } })",
            {{{"Poke", kEndless}, {"Chop", kEndless}}});
  game.run(4);
  game.set("angry", true);
  EXPECT_EQ(game.run(3), "4 hold:axe 5 Poke:aborted 5 better[chop] 5 +Chop");
}

TEST(Resources, WhatIsPlannedInsideAHoldIsGrantedWithItAndGoesBackAtItsOwnEnd) {
  Game game(R"(enum Side { Left, Right }  resource room  resource door(s: Side)  var side: Side  extern action Do
    primitive cross { effect { side = Right }  action Do }  primitive leave { hold door(side)  action Do }  primitive rest { action Do }
    compound visit { hold room  do cross, leave, rest }  agent A { goal g { score 1  cooldown 9  run plan(visit) } })",
            {{{"Do", {1}}}});
  EXPECT_EQ(game.run(6),
            "0 start[cross leave rest] 0 hold:room 0 hold:door(Right) 1 +Do 2 Do:success 2 +Do 3 Do:success "
            "3 release:door(Right) 3 +Do 4 Do:success 4 release:room");
}

TEST(Resources, WhatHoldsGetsInBetweenTwoUninterruptedBlocks) {
  for (const std::string goals : {"goal dig { score 0.5  run repeat { uninterrupted { Dig } } }"
                                  "goal rest { score if tired then 1 else 0  hold bed  run Sleep }",
                                  "goal g { score 1  run plan(day) }"}) {
    Game game(R"(resource bed  var tired: bool  extern action Dig  extern action Sleep
      primitive dig { action repeat { uninterrupted { Dig } } }  primitive sleep { pre tired  hold bed  action Sleep }
      compound day { method rest { do sleep }  method work { do dig } }  agent A { )" +
                  goals + " }",
              {{{"Dig", {3}}, {"Sleep", kEndless}}});
    game.run(3);
    game.set("tired", true);
    EXPECT_EQ(ticks_of("+Sleep", game.run(9)), std::vector{4}) << goals;
  }
}

TEST(Resources, EqualSeatsAreFilledInAFewTicksAndGoRound) {
  std::string seats = "s0";
  for (int i = 1; i < 40; ++i) seats += ", s" + std::to_string(i);
  Game game("enum Seat { " + seats +
                " }  resource seat(s: Seat)  extern action Sit(s: Seat)"
                "agent A { goal g(s: Seat) { score 1  hold seat(s)  run Sit(s) } }",
            {{{"Sit", {30}}}});
  for (std::uint64_t user = 1; user < 50; ++user) game.add("A", user);
  std::map<std::uint64_t, int> turns;
  game.on_event = [&](const AgentEvent& event) {
    turns[event.agent_user] += event.kind == EventKind::ActionStart ? 1 : 0;
  };
  EXPECT_EQ(count_of("+Sit", game.run(8)), 40U);
  game.run(600);
  const auto [fewest, most] = std::ranges::minmax_element(turns, {}, [](const auto& entry) { return entry.second; });
  EXPECT_EQ(turns.size(), 50U);
  EXPECT_LE(most->second - fewest->second, 2);
}

// How often each of that many agents has ended that action with success.
std::vector<int> successes_of(std::string_view action, Game& game, std::size_t agents, int ticks,
                              std::uint64_t budget = kNoBudget) {
  std::vector<int> counts(agents);
  for (std::uint64_t user = 1; user < agents; ++user) game.add("A", user);
  game.on_event = [&](const AgentEvent& event) {
    if (event.kind == EventKind::ActionEnd && event.name == action && event.outcome == Outcome::Success)
      ++counts[event.agent_user];
  };
  game.run(ticks, budget);
  game.on_event = nullptr;
  return counts;
}

TEST(Resources, AllGetEqualSharesHoweverTheirHoldsAreArranged) {
  const std::string tasks =
      R"(resource forge  resource anvil  resource pair capacity 2  extern action Walk  extern action Work
    primitive walk { action Walk }  primitive heat { hold forge  action Walk }  primitive hammer { hold anvil  action Work }
    primitive share { hold pair  action Work }  compound sword { do heat, hammer }  compound errand { do walk, hammer }
    compound batch { do for i in 1..5 { heat }, hammer }  agent A { goal g { score 1  run )";
  for (const std::string run :
       {"plan(sword)", "plan(errand)", "plan(batch)", "plan(share)", "sequence { Walk  plan(hammer) }",
        "sequence { plan(heat)  plan(hammer) }", "repeat { sequence { Walk  plan(sword) } }",
        "repeat(3) { sequence { plan(hammer)  Walk } }", "sequence { Walk  uninterrupted { plan(hammer) } }",
        "race { plan(hammer)  wait(99) }"}) {
    for (const std::uint64_t work : {1U, 20U}) {
      Game game(tasks + run + " } }", {{{"Walk", {2}}, {"Work", {work}}}});
      const std::vector<int> counts = successes_of("Work", game, 3, 600);
      EXPECT_GE(std::ranges::min(counts), 4) << run << ", " << work;
      EXPECT_LE(std::ranges::max(counts) - std::ranges::min(counts), 2) << run << ", " << work;
    }
  }
}

TEST(Resources, APlanThatIsUnderWayWaitsItsTurnUnlessThereIsAnother) {
  for (const bool has_river : {false, true}) {
    Game game(R"(resource well  var river: bool  extern action Walk  extern action Draw  extern action Scoop
      primitive walk { action Walk }  primitive draw { hold well  action Draw }  primitive scoop { pre river  action Scoop }
      compound fill { method a { do draw }  method b { fallback  do scoop } }  compound fetch { do walk, fill }
      agent A { goal g { score 1  cooldown 9  run plan(fetch) } }  agent B { goal g { score 1  cooldown 9  run plan(draw) } })",
              {{{"Walk", {4}}, {"Draw", {8}}, {"Scoop", kEndless}}});
    game.set("river", has_river);
    game.add("B", 1);
    std::string trace = game.run(6);
    EXPECT_EQ(game.restore(game.save()), "");
    game.run(1);
    EXPECT_EQ(game.stats.searches, 0U);
    trace += " " + game.run(8);
    EXPECT_EQ(ticks_of("+Walk", trace).front(), 0) << trace;
    EXPECT_EQ(count_of("Walk:aborted", trace), 0U) << trace;
    EXPECT_EQ(ticks_of("+Scoop", trace), has_river ? std::vector{4} : std::vector<int>()) << trace;
    if (!has_river) {
      EXPECT_EQ(ticks_of("+Draw", trace), std::vector{11}) << trace;
    }
  }
}

TEST(Resources, AShortBudgetShutsNobodyOut) {
  for (const std::uint64_t walk : {0U, 3U}) {
    Game game(R"(resource well  extern action Walk  extern action Work  primitive walk { action Walk }
    primitive draw { hold well  action Work }  compound fetch { do walk, draw }  agent A { goal g { score 1  run plan(fetch) } })",
              {{{"Walk", {walk}}, {"Work", {1}}}});
    EXPECT_GE(std::ranges::min(successes_of("Work", game, 3, 300, 5)), 10) << walk;
  }
}

// Another agent has the well until tick 26.
Game beside_a_hog(const std::string& rest) {
  return Game(R"(resource well  var n: int  extern action Hog  extern action Walk  extern action Draw  extern action Bad
    primitive walk { action Walk }  primitive draw { hold well  cost n  action Draw }  primitive bad { action Bad }
    agent Hog { goal g { score 1  cooldown 99  hold well  run Hog } })" +
                  rest,
              {{{"Hog", {25}}, {"Walk", {3}}, {"Draw", kEndless}, {"Bad", {1, Outcome::Failure}}}});
}

TEST(Resources, ItAlsoWaitsAfterARepairAndBesideAGoalThatHasNoPlan) {
  for (const char* rest :
       {"compound fill { method a { do bad }  method b { cost 1  do draw } }  compound fetch { do walk, fill }"
        "agent A { goal g { score 1  run plan(fetch) } }",
        "agent A { goal quick { score 1  run sequence { check(n == 0)  plan(draw) } }"
        "goal far { score 0.5  commit 1  run sequence { Walk  plan(draw) } } }"}) {
    Game game = beside_a_hog(rest);
    must(game.crowd->stop(game.agent));
    game.add("Hog", 1);
    game.run(1);
    must(game.crowd->resume(game.agent));
    const std::string trace = game.run(30);
    EXPECT_EQ(ticks_of("+Walk", trace), std::vector{1}) << trace;
    EXPECT_EQ(ticks_of("+Draw", trace).size(), 1U) << trace;
  }
}

TEST(Resources, AWaitEndsWithAReloadThatLeavesNoPlan) {
  const auto with = [](const std::string& method) {
    return R"(resource well  var never: bool  extern action Hog  extern action Walk  primitive walk { action Walk }
      primitive draw { hold well  action Walk }  agent Hog { goal g { score 1  hold well  run Hog } }
      agent A { goal g { score 1  run plan(fetch) } }  compound fetch { method )" +
           method + " do walk, draw } }";
  };
  Game game(with("old {"), {{{"Hog", kEndless}, {"Walk", {3}}}});
  game.add("Hog", 1);
  game.run(6);
  EXPECT_EQ(game.reload(with("new { pre never")), "plan:fetch");
  game.shows_goals = true;
  EXPECT_EQ(ticks_of("g>failure", game.run(2)), std::vector{6});
}

TEST(Resources, OneWhoWaitsThinksNoMoreOftenThanOthers) {
  Game game = beside_a_hog("agent A { goal g { score 1  run sequence { Walk  plan(draw) } } }");
  game.add("Hog", 1);
  game.run(5);
  std::uint64_t searches = 0;
  for (int n = 1; n <= 18; ++n) {
    game.set("n", n);
    game.run(1);
    searches += game.stats.searches;
  }
  EXPECT_LE(searches, 7U);
}

TEST(Resources, WhatNoGrantWouldAllowIsNotWaitedFor) {
  for (const std::string condition : {"holders(well) == 0", "available(well)"}) {
    Game game = beside_a_hog("primitive peek { pre " + condition +
                             " }  compound look { do for i in 1..30 { walk }, peek }"
                             "agent A { goal g { score 1  cooldown 99  run sequence { Walk  plan(look) } } }");
    game.add("Hog", 1);
    game.shows_goals = true;
    EXPECT_EQ(count_of("g>failure", game.run(24, 20)), 1U) << condition;
  }
}

TEST(Resources, AStepThatIsHeldBackForARivalHasNoCleanup) {
  Game game(R"(resource bed  var tired: bool  var undone: bool  extern action Do  primitive walk { action Do }
    primitive swing { cleanup { undone = true }  action uninterrupted { Do } }  compound work { do walk, swing }
    agent A { goal g { score 0.5  run plan(work) }  goal rest { score if tired then 1 else 0  hold bed  run wait(9) } })",
            {{{"Do", {3}}}});
  game.run(3);
  game.set("tired", true);
  EXPECT_EQ(game.run(3), "3 Do:success 3 hold:bed");
  EXPECT_EQ(game.get("undone"), "false");
}

TEST(Resources, ATreeThatHasAnAnswerToAFailureDoesNotWait) {
  Game game(
      R"(resource forge  extern action Walk  extern action Hammer  extern action Chat  primitive hammer { hold forge  action Hammer }
    agent A { goal g { score 1  run sequence { Walk  select { plan(hammer)  Chat } } } }  agent B { goal g { score 1  hold forge  run Hammer } })",
      {{{"Walk", {3}}, {"Hammer", kEndless}, {"Chat", kEndless}}});
  game.add("B", 1);
  EXPECT_EQ(ticks_of("+Chat", game.run(6)), std::vector{3});
}

TEST(Resources, TwoWhoEachHaveWhatTheOtherNeedsLaterBothFinish) {
  Game game(R"(resource saw  resource bench  extern action Walk  extern action Work
    primitive with_saw { hold saw  action Work }  primitive with_bench { hold bench  action Work }
    agent A { goal g { score 1  cooldown 3  hold saw  run sequence { Walk  plan(with_bench) } } }
    agent B { goal g { score 1  cooldown 3  hold bench  run sequence { Walk  plan(with_saw) } } })",
            {{{"Walk", {2}}, {"Work", {2}}}});
  game.add("B", 1);
  const std::string trace = game.run(200);
  EXPECT_GE(ticks_of("Work:success", trace).size(), 3U) << trace;
  EXPECT_GE(ticks_of("Work:success@1", trace).size(), 3U) << trace;
}

TEST(Resources, APlanThatIsCutShortGivesItBackBeforeItBeginsAgain) {
  for (const std::string cut :
       {"select { timeout(0.5) { plan(hammer) }  check(true) }", "race { plan(hammer)  wait(0.5) }"}) {
    Game game(
        "resource forge  extern action Hammer  primitive hammer { hold forge  action Hammer }"
        "agent A { goal g { score 1  run repeat { " +
            cut + " } } }",
        {{{"Hammer", kEndless}}});
    game.add("A", 1);
    const std::string trace = game.run(40);
    EXPECT_GE(ticks_of("+Hammer", trace).size(), 2U) << trace;
    EXPECT_GE(ticks_of("+Hammer@1", trace).size(), 2U) << trace;
  }
}

TEST(Resources, AskingHoldsUpNoGoalThatCanRunBeside) {
  Game game(R"(resource voice  tag Mouth, Arms  extern action Bark  extern action Work
    agent A { goal bark { score 1  uses Mouth  hold voice  run Bark }
              goal fight { score 0.5  uses Arms  run repeat { uninterrupted { Work } } } })",
            {{{"Bark", {0}}, {"Work", {2}}}});
  EXPECT_EQ(successes_of("Work", game, 5, 41), std::vector(5, 20));
}

TEST(Resources, WhatAPausedCrowdGivesBackIsFree) {
  Game game(kForge, {{{"Hammer", kEndless}}, {}, ""});
  Crowd paused = must(Crowd::create(*game.world));
  const Agent smith = must(paused.add(must(game.library.link({.agent = "A"})), {.user = 1}));
  must(paused.tick(0.1F));
  game.agent = game.add("A");
  game.run(4);
  must(paused.stop(smith));
  EXPECT_EQ(ticks_of("+Hammer", game.run(4)), std::vector{6});
  must(paused.tick(0.1F));
  EXPECT_EQ(game.get("forge.holders"), "1");
}

TEST(Resources, OneAgentTakesOnePlace) {
  Game game(R"(resource desk capacity 2  extern action Write  primitive write { hold desk  action Write }
    agent A { goal g { score 1  hold desk  run plan(write) } })",
            {{{"Write", kEndless}}});
  game.run(3);
  EXPECT_EQ(game.get("desk.holders"), "1");
  EXPECT_EQ(game.world->set(game.var("desk.holders"), 0), Code::WrongType);
  EXPECT_EQ(game.crowd->set(game.agent, game.var("desk.held"), false), Code::WrongType);
}

TEST(Resources, AGrantThatIsNotUsedGoesBack) {
  Game game(kForge, {{{"Idle", kEndless}}});
  game.run(1);
  game.set("hungry", true);
  EXPECT_EQ(game.run(2), "1 +Idle 1 release:forge");
}

TEST(Resources, ANewcomerInARemovedObjectsSlotIsFree) {
  Game game(R"(type Foe capacity 1  resource turn(f: Foe)  extern action Hit(f: Foe)
    agent A { goal g(f: Foe) { score 1  hold turn(f)  run Hit(f) } })",
            {{{"Hit", kEndless}}});
  const Value first = must(game.world->spawn("Foe", 7));
  game.run(2);
  must(game.world->remove(first));
  const Value second = must(game.world->spawn("Foe", 8));
  EXPECT_EQ(game.run(2), "2 Hit(gone):aborted 2 release:turn(none) 2 hold:turn(#8) 3 +Hit(#8)");
  EXPECT_EQ(game.get("turn.holders", {second}), "1");
}

TEST(Resources, AHoldThatAReloadAddsIsHadBeforeAnythingGoesOn) {
  const auto source = [](const std::string& clause) {
    return "resource forge  extern action Hammer  agent A { goal work { score 1  " + clause + "  run Hammer } }";
  };
  Game game(source(""), {{{"Hammer", kEndless}}});
  game.add("A", 1);
  game.run(1);
  game.reload(source("hold forge"));
  EXPECT_EQ(game.run(3), "1 Hammer:aborted 1 Hammer:aborted@1 1 hold:forge 2 +Hammer");
}

constexpr const char* kNested =
    R"(var wanted: bool = true  var trail: int  var stop: bool  extern action Aim  extern action Fire
  primitive aim { cleanup { trail = trail * 10 + 1 }  action Aim }  primitive fire { action Fire }
  compound shoot { let digit = 2  cleanup { trail = trail * 10 + digit }  do aim, fire }
  compound hunt { while wanted  cleanup { trail = trail * 10 + 3 }  do shoot }
  agent A { goal g { score 1  while not stop  cooldown 9  cleanup { trail = trail * 10 + 4 }  run plan(hunt) } })";

TEST(Cleanups, RunInnermostFirstOnEveryWayOutButSuccess) {
  const std::function<void(Game&)> ways[] = {
      [](Game& game) { game.set("wanted", false); }, [](Game& game) { game.set("stop", true); },
      [](Game& game) { must(game.crowd->stop(game.agent)); },
      [](Game& game) {
        must(game.crowd->finish({game.agent, 1}, Outcome::Failure));
      },
      [](Game& game) { must(game.crowd->equip(game.agent, must(game.library.link()))); }};
  for (const auto& leave : ways) {
    Game game(kNested, {{{"Aim", kEndless}}});
    game.run(2);
    EXPECT_EQ(game.restore(game.save()), "");
    leave(game);
    game.run(2);
    EXPECT_EQ(game.get("trail"), "1234") << &leave - ways;
  }
  Game game(kNested, {{{"Aim", {1}}}});
  game.run(4);
  EXPECT_EQ(game.get("trail"), "0");
}

TEST(Cleanups, RunInTheNewModulesAfterARestoreThatDropsTheGoal) {
  Game before(kNested, {{{"Aim", kEndless}}});
  before.run(2);
  std::string source = kNested;
  source.replace(source.find("run plan(hunt)"), 14, "run sequence { Fire plan(hunt) }");
  Game after(source, {{}, {}, ""});
  after.running = before.running;
  after.agent = before.agent;
  EXPECT_EQ(after.restore(before.save()), "goal:g");
  EXPECT_EQ(after.get("trail"), "1234");
}

TEST(Cleanups, AStepThatEndsTogetherWithTheWinnerOfARaceHasSucceeded) {
  Game game(R"(var n: int  extern action Do  primitive use { effect { n += 1 }  cleanup { n += 100 }  action Do }
    agent A { goal g { score 1  cooldown 9  run race { Do  plan(use) } } })",
            {{{"Do", {2}}}});
  game.run(4);
  EXPECT_EQ(game.get("n"), "1");
}

TEST(Cleanups, ARepairSeesWhatTheyLeave) {
  Game game(R"(var crouched: bool  extern action Snipe  extern action Run  extern action Crawl
    primitive crouch { effect { crouched = true } }  primitive snipe { action Snipe }
    primitive run { pre not crouched  action Run }  primitive crawl { cost 1  action Crawl }
    compound act { method hide { cleanup { crouched = false }  do crouch, snipe }  method fast { do run }  method slow { do crawl } }
    agent A { goal g { score 1  cooldown 9  run plan(act) } })",
            {{{"Snipe", {1, Outcome::Failure}}, {"Run", kEndless}}});
  game.run(1);
  EXPECT_EQ(game.run(3), "1 Snipe:failure 1 step_failed[run] 1 +Run");
}

TEST(Cleanups, AMethodThatABetterPlanGoesOnWithIsNotCleanedUp) {
  Game game(
      R"(var near: bool  var undone: bool  extern action Walk  primitive walk { action Walk }  primitive stab { pre near }  primitive throw {}
    compound close_in { cleanup { undone = true }  do walk }
    compound act { method a { do close_in, stab }  method b { cost 5  do close_in, throw } }
    agent A { goal g { score 1  run plan(act) } })",
      {{{"Walk", kEndless}}});
  game.run(1);
  game.set("near", true);
  EXPECT_EQ(game.run(3), "1 better[walk stab]");
  EXPECT_EQ(game.get("undone"), "false");
  must(game.crowd->stop(game.agent));
  EXPECT_EQ(game.get("undone"), "true");
}

TEST(While, OfAMethodIsNotHeldAgainstItAfterItsLastStep) {
  Game game(R"(var hp: int = 2  var undone: bool  extern action Hit  primitive hit { effect { hp -= 1 }  action Hit }
    compound kill { while hp > 0  cleanup { undone = true }  do for i in 1..hp { hit } }
    agent A { goal g { score 1  cooldown 9  run plan(kill) } })",
            {{{"Hit", {1}}}});
  game.shows_goals = true;
  EXPECT_EQ(ticks_of("g>success", game.run(4)), std::vector{2});
  EXPECT_EQ(game.get("undone"), "false");
}

TEST(While, OfAGoalEndsAnOrderToo) {
  Game game("var calm: bool = true  extern action Sit  agent A { goal sit { score 0  while calm  run Sit } }",
            {{{"Sit", kEndless}}});
  must(game.crowd->force(game.agent, "sit", {}, 99));
  std::string trace = game.run(2);
  game.set("calm", false);
  trace += " " + game.run(2);
  game.set("calm", true);
  EXPECT_EQ(trace + game.run(4), "0 +Sit 2 Sit:aborted");
}

TEST(While, OfAGoalEndsItWithoutAFailureAndSeesItsLetsAsTheyWere) {
  Game game(R"(type Foe  object rat, wolf: Foe  var hp(Foe): int = {rat: 1, _: 5}  extern action Hit(f: Foe)
    agent A { goal g { let f = best(x: Foe, hp(x) > 0, -hp(x))  score 1  while hp(f) > 0  run uninterrupted { Hit(f) } } })",
            {{{"Hit", kEndless}}});
  game.run(1);
  game.set("hp", 0, {game.object("rat")});
  EXPECT_EQ(game.run(1), "1 Hit(rat):aborted 1 +Hit(wolf)");
}

}  // namespace
}  // namespace dandori::testing_agents
