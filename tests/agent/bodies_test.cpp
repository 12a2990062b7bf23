// Agents with bodies: when they look at what has moved, and which places count as the same.
#include "agent/game.hpp"

namespace dandori::testing_agents {
namespace {

constexpr const char* kWalker = R"(
  type Actor placed
  object me, foe: Actor
  var self: Actor = me
  extern action MoveTo(p: vec3)
  extern action Follow(t: Actor)
  extern action Hit
  primitive go(p: vec3) { cost distance(position(self), p)  expect { position(self) = p }  action MoveTo(p) }
  primitive hit { pre distance(position(self), position(foe)) < 1  action Hit }
)";

void move_body(Game& game, std::string_view name, Vec3 to) { must(game.world->place({{{game.object(name), to}}})); }

TEST(MovingBodies, AWhileSeesAMoveInTheNextTick) {
  for (const std::string goal :
       {"run while(position(foe).x < 5) { Hit }", "while position(foe).x < 5  run Hit",
        "run machine { state a { Hit  on position(foe).x >= 5 -> b }  state b { wait(99) } }"}) {
    Game game(kWalker + ("agent A { goal g { score 1  cooldown 99  " + goal + " } }"),
              {.scripts = {{"Hit", kEndless}}, .options = {.think_interval = 50}});
    EXPECT_EQ(game.run(7), "0 +Hit");
    move_body(game, "foe", {6, 0, 0});
    EXPECT_EQ(game.run(3), "7 Hit:aborted") << goal;
  }
}

TEST(MovingBodies, ScoresAreLookedAtOnceInAThinkIntervalAndNotAllAtOnce) {
  Game game(std::string(kWalker) + "agent A { goal g { score position(foe).x  run Hit } }",
            {.scripts = {{"Hit", kEndless}}, .options = {.think_interval = 1}});
  for (int i = 1; i < 100; ++i) game.add("A", i);
  game.run(1);
  move_body(game, "foe", {1, 0, 0});
  std::uint32_t awake = 0;
  for (int tick = 0; tick < 10; ++tick) {
    game.run(1);
    EXPECT_NEAR(game.stats.awake, 10, 2);
    awake += game.stats.awake;
  }
  EXPECT_EQ(awake, 100U);
  EXPECT_EQ(game.running.size(), 100U);
}

TEST(MovingBodies, OneWhoReadsNoneSleeps) {
  Game game(std::string(kWalker) + "agent A { goal g { score 1  run wait(99) } }");
  game.run(1);
  for (int tick = 0; tick < 10; ++tick) {
    move_body(game, "me", {static_cast<float>(tick), 0, 0});
    game.run(1);
    EXPECT_EQ(game.stats.awake, 0U);
  }
}

TEST(MovingBodies, APromiseIsKeptWhereverExactlyTheBodyEnds) {
  Game game(std::string(kWalker) + R"(
    compound job { do go(position(foe)), hit }
    agent A { goal g { score 1  cooldown 99  run plan(job) } })",
            {.scripts = {{"MoveTo", {9}}}});
  move_body(game, "foe", {9.5, 0, 0});
  game.on_action = [&](std::string_view, ActionCall& call) {
    if (call.action->name == "MoveTo") move_body(game, "me", {static_cast<float>(call.memory), 0, 0.25});
  };
  EXPECT_EQ(game.run(12),
            "0 start[go([9.5,0,0]) hit] 0 +MoveTo([9.5,0,0]) 9 MoveTo([9.5,0,0]):success 9 +Hit 9 Hit:success");
}

TEST(MovingBodies, AChaseGoesOnWhileItsTargetRuns) {
  Game game(std::string(kWalker) + R"(
    primitive chase(t: Actor) { expect { position(self) = position(t) }  action Follow(t) }
    compound job { do chase(foe), hit }
    agent A { goal g { score 1  run plan(job) } })",
            {.scripts = {{"Follow", kEndless}}});
  std::string trace;
  for (int tick = 0; tick < 20; ++tick) {
    move_body(game, "foe", {5.0F + static_cast<float>(tick), 0, 0});
    trace += game.run(1);
    game.restore(game.save());
  }
  EXPECT_EQ(trace, "0 start[chase(foe) hit] 0 +Follow(foe)");
}

TEST(MovingBodies, APromiseOfAStepAsideCountsFromWhereItBegan) {
  Game game(std::string(kWalker) + R"(
    primitive hop { expect { position(self) += vec3(4, 0, 0) }  action MoveTo(position(self) + vec3(4, 0, 0)) }
    compound job { do hop, hit }
    agent A { goal g { score 1  run plan(job) } })",
            {.scripts = {{"MoveTo", kEndless}}});
  move_body(game, "foe", {4, 0, 0});
  game.run(1);
  move_body(game, "me", {3, 0, 0});
  EXPECT_EQ(game.run(10), "");
}

TEST(MovingBodies, APlanIsNotUndoneByItsOwnWalking) {
  for (const std::string task : {"patrol(position(self))", "close_in(distance(position(self), position(foe)))"}) {
    Game game(kWalker + (R"(
      compound patrol(home: vec3) { do go(home + vec3(10, 0, 0)), go(home) }
      compound close_in(gap: float) { do go(vec3(10, 0, 0)) }
      agent A { goal g { score 1  run plan()" +
                         task + ") } }"),
              {.scripts = {{"MoveTo", kEndless}}});
    EXPECT_EQ(count_of("+MoveTo([10,0,0])", game.run(1)), 1U);
    for (int step = 1; step < 9; ++step) {
      move_body(game, "me", {static_cast<float>(step), 0, 0});
      EXPECT_EQ(game.run(1), "") << task;
    }
  }
}

TEST(MovingBodies, AStepThatStopsShortAndGoesNoFurtherMisses) {
  Game game(std::string(kWalker) + R"(
    compound job { method near_by { do go(position(foe)), hit }  method give_up { fallback  do shout } }
    primitive shout { action Follow(foe) }
    agent A { goal g { score 1  run plan(job) } })",
            {.scripts = {{"Follow", kEndless}}});
  move_body(game, "foe", {1.5, 0, 0});
  std::string trace;
  for (int tick = 0; tick < 25; ++tick) trace += game.run(1) + game.restore(game.save()) + " ";
  EXPECT_EQ(ticks_of("+MoveTo([1.5,0,0])", trace), (std::vector{0, 10})) << trace;
  EXPECT_EQ(ticks_of("+Follow(foe)", trace), std::vector{20}) << trace;
}

TEST(PlaceTolerance, APlanStartsOverOnlyForAPlaceThatIsReallyAnother) {
  Game game(std::string(kWalker) + "agent A { goal g { score 1  run plan(go(position(foe))) } }",
            {.scripts = {{"MoveTo", kEndless}}});
  move_body(game, "foe", {5, 0, 0});
  game.run(1);
  move_body(game, "foe", {5.2F, 0, 0});
  EXPECT_EQ(game.run(10), "");
  move_body(game, "foe", {5.3F, 0, 0});
  EXPECT_EQ(count_of("+MoveTo([5.3,0,0])", game.run(10)), 1U);
}

TEST(PlaceTolerance, AFailedStepIsLeftOutWithItsNeighbourhood) {
  Game game(std::string(kWalker) + R"(
    compound job { pick p in [vec3(1, 0, 0), vec3(1.1, 0, 0), vec3(2, 0, 0)]  do go(p) }
    agent A { goal g { score 1  run plan(job) } })",
            {.scripts = {{"MoveTo", {1, Outcome::Failure}}}});
  const std::string trace = game.run(4);
  EXPECT_EQ(count_of("+MoveTo([1,0,0])", trace), 1U);
  EXPECT_EQ(count_of("+MoveTo([2,0,0])", trace), 1U);
  EXPECT_EQ(count_of("1.1", trace), 0U) << trace;
}

TEST(PlaceTolerance, ARunningPlanKeepsAPickThatItsSourceHasDropped) {
  Game game(std::string(kWalker) + R"(
    primitive rest(p: vec3) { action MoveTo(p) }
    compound later { pick p in grid(position(self), 0, 1)  do rest(p) }
    primitive linger { action Hit }
    compound job { do linger, later }
    agent A { goal g { score 1  cooldown 99  run plan(job) } })",
            {.scripts = {{"Hit", {9}}}});
  game.run(1);
  move_body(game, "me", {3, 0, 0});
  EXPECT_EQ(game.run(10), "9 Hit:success 9 +MoveTo([0,0,0]) 9 MoveTo([0,0,0]):success");
}

TEST(PlaceTolerance, AGoalKeepsItsPlaceAndSitsOutAroundIt) {
  Game game(std::string(kWalker) +
                "agent A { goal g(p in grid(position(foe), 0, 1)) { score 1 + p.x * 10  cooldown 5  run MoveTo(p) } }",
            {.scripts = {{"MoveTo", {8}}}});
  game.run(1);
  move_body(game, "foe", {0.2F, 0, 0});
  EXPECT_EQ(game.run(20), "8 MoveTo([0,0,0]):success");
}

TEST(VectorsInAgents, ARandomInOneIsDrawnOnce) {
  Game game(R"(
    var kept: vec3
    extern action Go(p: vec3)
    agent A { goal g { score 1  run sequence {
      Go(rotate(vec3(5, 0, 0), random(0, 360)))
      set { kept = if kept.y > 1 then kept else rotate(vec3(5, 0, 0), random(0.0, 360.0)) }
      Go(kept)
    } } })");
  int calls = 0;
  game.on_action = [&](std::string_view, ActionCall& call) {
    const Vec3 p = call.arguments[0].as_vec3();
    EXPECT_NEAR(p.x * p.x + p.z * p.z, 25, 1e-3);
    ++calls;
  };
  game.run(20);
  EXPECT_EQ(calls, 40);
}

TEST(VectorsInAgents, TravelInEventsGoalsAndSharedListsAndThroughSaves) {
  Game game(R"(
    shared var marks: list<vec3> = [vec3(1, 0, 0), vec3(1, 0, 1)]
    var spot(Side): vec3  enum Side { left, right }
    event Noise(n: int, at: vec3, loud: bool)
    extern action Go(p: vec3, n: int)
    behavior Visit(p: vec3) { wait(0.2)  Go(p, size(marks)) }
    agent A {
      on Noise(_, at, _) { remove(marks, vec3(1, 0, 1))  push(marks, at)  spot(right).z = at.z }
      goal look on Noise(n, at, loud) { let above = at + vec3(0, n, 0)  score if loud then 1 else 0  run sequence { Visit(above)  Go(marks[1] + spot(right), n) } }
    })",
            {.scripts = {{"Go", {1}}}});
  const Value payload[] = {2, Vec3{7, 0, 8}, true};
  must(game.crowd->send(game.agent, "Noise", payload));
  std::string trace;
  for (int tick = 0; tick < 6; ++tick) {
    EXPECT_EQ(game.restore(game.save()), "");
    trace += game.run(1) + ";";
  }
  EXPECT_EQ(trace, ";;2 +Go([7,2,8],2);3 Go([7,2,8],2):success 3 +Go([7,0,16],2);4 Go([7,0,16],2):success;;");
}

constexpr const char* kAimer = R"(
  var aim: vec3
  extern action Turn  extern action Fire
  primitive turn { expect { aim = vec3(1, 0, 1) }  action Turn }
  primitive fire { pre length(aim) > 1.2  action Fire }
  compound job { method aimed { do turn, fire }  method blind { fallback } }
  agent A { goal g { score 1  cooldown 99  run plan(job) } })";

TEST(VectorsInAgents, AWriteToAnyPartAnswersAPromise) {
  Game game(kAimer, {.scripts = {{"Turn", {1}}}});
  game.run(3);
  game.set("aim", Vec3{0, 0, 1});
  const std::string trace = game.run(1);
  EXPECT_EQ(count_of("3 invalid[turn fire]", trace), 1U) << trace;
}

TEST(VectorsInAgents, APromiseThatIsNotKeptIsReportedWhole) {
  Game game(kAimer, {.scripts = {{"Turn", {1}}}});
  std::string unmet;
  game.on_event = [&](const AgentEvent& event) {
    if (event.reason == Reason::Unmet)
      unmet = std::string(event.promise.variable) + game.text_of({&event.promise.value, 1});
  };
  game.run(15);
  EXPECT_EQ(unmet, "aim([1,0,1])");
}

TEST(VectorsInAgents, AFloatThatHasBecomeOneIsReportedAsLost) {
  Game game("var aim: float = 3  agent A { goal g { score 1  run wait(9) } }");
  EXPECT_EQ(game.reload("var aim: vec3  agent A { goal g { score 1  run wait(9) } }"), "value:aim");
  EXPECT_EQ(game.get("aim"), "[0,0,0]");
}

TEST(TheGround, IsAskedOnceForAllPartsOfAVector) {
  Game game(std::string(kWalker) + R"(
    def aim: vec3 = if clear_line(position(self), position(foe)) then position(foe) else position(self)
    agent A { goal g { score 1  cooldown 99  run MoveTo(normalize(aim)) } })");
  must(game.world->set_ground({.clear_line = [](void*, void*, Vec3, Vec3) { return true; }}));
  game.run(1);
  EXPECT_EQ(game.stats.rays, 1U);
}

TEST(TheGround, ThatIsSetAgainGetsANewScratch) {
  int made = 0;
  const Ground ground = {.user = &made,
                         .clear_line = [](void*, void*, Vec3, Vec3) { return true; },
                         .make_scratch = [](void* user) -> void* { return &++*static_cast<int*>(user); }};
  Game game(std::string(kWalker) +
            "agent A { goal g { score 1  run repeat { check(clear_line(position(me), position(foe))) } } }");
  for (const int expected : {1, 2}) {
    must(game.world->set_ground(ground));
    game.run(3);
    EXPECT_EQ(made, expected);
  }
}

TEST(TheGround, ASavedSearchKeepsTheAnswersThatItHasHad) {
  const auto trace_with = [](bool saves) {
    Game game(std::string(kWalker) + R"(
      compound job { pick p in line(vec3(1, 0, 0), vec3(30, 0, 0), 1)  pre clear_line(p, position(foe))  cost 90 - 2 * p.x  do go(p) }
      agent A { goal g { score 1  cooldown 99  run plan(job) } })",
              {.scripts = {{"MoveTo", kEndless}}, .options = {.think_interval = 99}});
    int rays = 0;
    const auto clear_line = [](void* count, void*, Vec3, Vec3) { return ++*static_cast<int*>(count) > 0; };
    must(game.world->set_ground({.user = &rays, .clear_line = clear_line}));
    std::string trace;
    for (int tick = 0; tick < 20; ++tick) {
      trace += game.run(1, 50);
      if (saves) game.restore(game.save());
    }
    return trace + " after " + std::to_string(rays);
  };
  const std::string unsaved = trace_with(false);
  EXPECT_EQ(count_of("+MoveTo([30,0,0])", unsaved), 1U) << unsaved;
  EXPECT_GT(std::stoi(unsaved), 4);
  EXPECT_EQ(trace_with(true), unsaved);
}

}  // namespace
}  // namespace dandori::testing_agents
