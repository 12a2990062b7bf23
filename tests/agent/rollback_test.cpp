// Checkpoints. random_agents_test.cpp also rolls its agents back at every tick.
#include "agent/layered_game.hpp"
#include "save/state_copier.hpp"
#include "support/counting_allocator.hpp"
#include "zone/zone.hpp"

namespace dandori::testing_agents {
namespace {

// A Checkpoint with the game's own part.
class Moment {
 public:
  void take(Game& game) {
    must(checkpoint.take(*game.world, std::array{&*game.crowd}));
    tick_ = game.tick;
    running_ = game.running;
  }
  void roll_back(Game& game) const {
    must(checkpoint.roll_back(*game.world, std::array{&*game.crowd}));
    game.tick = tick_;
    game.running = running_;
    game.take_trace();
  }

  Checkpoint checkpoint;

 private:
  int tick_ = 0;
  decltype(Game::running) running_;
};

const std::string kChase = R"(
  type Prey capacity 2  var target: Prey  var kills: int  shared var health(Prey): int = 3
  extern action Chase(p: Prey)  extern action Eat
  primitive chase { action Chase(target) }  primitive eat { effect { kills += 1 }  action Eat }
  compound hunt { method m { do chase, eat } }
  agent A { goal g { score 1  cooldown 9  run plan(hunt) } })";

struct Chaser : Game {
  explicit Chaser(const Allocator& allocator = {})
      : Game(kChase, {{{"Chase", {3}}, {"Eat", {1}}}, {}, "A", allocator}), hare(must(world->spawn("Prey", 7))) {
    set("target", hare);
    run(2);
  }
  Value hare;
};
constexpr const char* kRestOfChase = "3 Chase(#7):success 3 +Eat 4 Eat:success";

TEST(Rollback, GoesBackAnyNumberOfTimesAndCallsNothing) {
  Chaser game;
  Moment moment;
  moment.take(game);
  for (int round = 0; round < 3; ++round) {
    EXPECT_EQ(game.run(4), kRestOfChase);
    game.set("health", 0, {game.hare});
    game.on_event = [](const AgentEvent&) { ADD_FAILURE(); };
    moment.roll_back(game);
    game.on_event = nullptr;
    EXPECT_EQ(game.get("kills") + game.get("health", {game.hare}), "03");
  }
}

TEST(Rollback, BringsBackWhoHasGoneAndHandsTheSameHandlesOutAgain) {
  test_support::CountingAllocator memory;
  {
    Chaser game(memory.allocator());
    const Domain domain = game.domain();
    Moment moment;
    moment.take(game);
    const auto turn_over = [&] {
      must(game.crowd->remove(game.agent));
      must(game.world->remove(game.hare));
      return std::pair(must(game.crowd->add(domain, {.user = 1})), must(game.world->spawn("Prey", 8)));
    };
    const auto newcomers = turn_over();
    const std::size_t calls = memory.calls;
    moment.roll_back(game);
    EXPECT_EQ(memory.calls, calls);
    EXPECT_FALSE(game.crowd->contains(newcomers.first) || game.world->contains(newcomers.second));
    EXPECT_EQ(game.run(4), kRestOfChase);
    EXPECT_EQ(turn_over(), newcomers);
  }
  EXPECT_EQ(memory.bytes, 0U);
}

TEST(Rollback, AlsoGoesForwardAndOutlivesItsWorld) {
  Moment early;
  Moment late;
  Chaser game;
  early.take(game);
  must(game.crowd->equip(game.agent, game.domain()));
  game.run(4);
  late.take(game);
  early.roll_back(game);
  EXPECT_EQ(game.get("kills"), "0");
  late.roll_back(game);
  EXPECT_EQ(game.get("kills"), "1");
  game.crowd.reset();
  game.world.reset();
  early = {};
  late = {};
}

TEST(Rollback, TakesEventsAndHoldsBackInAllCrowds) {
  Game game(
      "resource forge  event Go  extern action Hammer  agent A { goal g on Go { score 1  hold forge  run Hammer } }",
      {{{"Hammer", kEndless}}});
  Crowd other = must(Crowd::create(*game.world));
  const Agent rival = must(other.add(game.domain(), {.user = 1}));
  Crowd* const crowds[] = {&other, &*game.crowd};
  const auto run_both = [&] {
    for (int tick = 0; tick < 3; ++tick) {
      for (Crowd* crowd : crowds) must(crowd->act(0.1F));
      must(end_tick(*game.world, crowds, 0.1F));
    }
    return must(other.inspect(rival)).holds.size() * 10 + must(game.crowd->inspect(game.agent)).holds.size();
  };
  must(game.crowd->broadcast("Go"));
  Checkpoint checkpoint;
  must(checkpoint.take(*game.world, crowds));
  must(game.crowd->stop(game.agent));
  must(other.broadcast("Go"));
  EXPECT_EQ(run_both(), 10U);
  must(checkpoint.roll_back(*game.world, crowds));
  EXPECT_EQ(run_both(), 1U);
}

TEST(Rollback, AStateForgetsAnObjectThatNeverWas) {
  Chaser game;
  State state = must(State::create(game.domain(), *game.world));
  State other = must(state.clone());
  must(other.set(game.var("target"), game.hare));
  Moment moment;
  moment.take(game);
  must(game.world->remove(must(game.world->spawn("Prey"))));
  must(state.set(game.var("target"), must(game.world->spawn("Prey"))));
  moment.roll_back(game);
  // Another in the same slot, after as many removals.
  must(game.world->remove(must(game.world->spawn("Prey"))));
  must(game.world->spawn("Prey", 9));
  EXPECT_EQ(game.crowd->get(must(game.crowd->add(state)), game.var("target")), Value());
  EXPECT_EQ(state.get(game.var("target")), Value());
  EXPECT_EQ(other.get(game.var("target")), game.hare);
}

TEST(Rollback, AStateSeesARemovalThatHasTheNumberOfOneThatWasTakenBack) {
  Chaser game;
  State state = must(State::create(game.domain(), *game.world));
  Moment moment;
  moment.take(game);
  must(game.world->remove(must(game.world->spawn("Prey"))));
  must(state.set(game.var("target"), game.hare));
  moment.roll_back(game);
  must(game.world->remove(game.hare));
  must(game.world->spawn("Prey"));
  EXPECT_EQ(state.get(game.var("target")), Value());
}

TEST(Rollback, IsRefusedWhereItCannotFit) {
  const std::pair<std::function<void(Chaser&, Moment&)>, const char*> cases[] = {
      {[](Chaser&, Moment& moment) { moment = {}; }, "is empty"},
      {[](Chaser& game, Moment&) { game.restore(game.save()); }, "from before"},
      {[](Chaser& game, Moment&) { game.reload(kChase); }, "from before"},
      {[](Chaser& game, Moment&) { must(extend(game.library, {}, *game.world, std::array{&*game.crowd})); },
       "from before"},
      {[](Chaser& game, Moment& moment) {
         const World other = must(World::create(game.library));
         must(moment.checkpoint.take(other, {}));
       },
       "of another World"},
      {[](Chaser& game, Moment&) {
         game.crowd.reset();
         game.crowd = must(Crowd::create(*game.world));
       },
       "a Crowd has been made or destroyed"},
      {[](Chaser& game, Moment&) { must(game.crowd->act(0.1F)); }, "in the middle of a tick"}};
  for (const auto& [spoil, message] : cases) {
    Chaser game;
    Moment moment;
    moment.take(game);
    spoil(game, moment);
    const std::string failure = failure_of([&] { moment.roll_back(game); });
    EXPECT_NE(failure.find(message), std::string::npos) << failure;
  }
  Chaser game;
  EXPECT_EQ(Checkpoint().take(*game.world, {}).error().code(), Code::WrongType);
}

TEST(Rollback, OneThatRunsOutOfMemoryIsEmpty) {
  test_support::CountingAllocator memory;
  std::size_t failures = 0;
  for (bool has_failed = true; has_failed; failures += has_failed ? 1 : 0) {
    Chaser game(memory.allocator());
    Checkpoint checkpoint;
    memory.failing_call = memory.calls + failures + 1;
    has_failed = !checkpoint.take(*game.world, std::array{&*game.crowd});
    memory.failing_call = 0;
    EXPECT_EQ(!checkpoint.roll_back(*game.world, std::array{&*game.crowd}), has_failed);
    EXPECT_EQ(game.run(4), kRestOfChase);
  }
  EXPECT_GT(failures, 4U);
  EXPECT_EQ(memory.bytes, 0U);
}

TEST(Rollback, AWarmRingAllocatesNothingThoughManyTablesChange) {
  std::string source = "type Cell capacity 3000  shared var near_to(Cell, Cell): bool  var seen(Cell): int ";
  for (int i = 0; i < 10; ++i) source += "shared var t" + std::to_string(i) + "(Cell): int ";
  test_support::CountingAllocator memory;
  Game game(source + "agent A { goal g { score 1  run wait(0.2) } }", {.allocator = memory.allocator()});
  const Value cell = must(game.world->spawn("Cell"));
  const auto frame = [&] {
    const Value passing = must(game.world->spawn("Cell"));
    for (int i = 0; i < 10; ++i) game.set("t" + std::to_string(i), game.tick + 1, {cell});
    game.set("seen", game.tick + 1, {cell});
    must(game.world->reset(game.var("near_to")));
    game.set("near_to", true, {cell, passing});
    game.run(1);
    must(game.world->remove(passing));
  };
  std::array<Moment, 8> ring;
  std::size_t calls = 0;
  for (std::size_t now = 0; now < 60; ++now) {
    if (now == 30) calls = memory.calls;
    const std::size_t back = now < ring.size() ? 0 : now % 5;
    if (back != 0) ring[(now - back) % ring.size()].roll_back(game);
    for (std::size_t at = now - back; at <= now; ++at) {
      EXPECT_EQ(game.get("t9", {cell}) + game.get("seen", {cell}), std::to_string(at) + std::to_string(at));
      ring[at % ring.size()].take(game);
      frame();
    }
  }
  EXPECT_EQ(memory.calls, calls);
}

TEST(Rollback, ASearchGoesOnWhereItWasWithItsHeuristics) {
  const Bytes module = module_of(R"(
    type Stop capacity 14  shared var gap(Stop, Stop): int  var been(Stop): bool  var at: Stop  var left: int = 13
    extern action Go(s: Stop)
    primitive go(s: Stop) { cost gap(at, s)  effect { been(s) = true  at = s  left -= 1 }  action Go(s) }
    compound tour { method done { pre left == 0 }  method more { pick s: Stop  pre not been(s)  do go(s), tour } }
    agent A { goal g { score 1  run plan(tour) } })");
  const auto set_up = [](Game& game) {
    std::array<Value, 14> stops;
    for (std::size_t i = 0; i < stops.size(); ++i) stops[i] = must(game.world->spawn("Stop", i));
    Dice dice(3);
    for (const Value from : stops) {
      for (const Value to : stops) game.set("gap", 10 + static_cast<int>(dice.below(50)), {from, to});
    }
    game.set("at", stops[0]);
  };
  const testing_agents::Setup setup = {{{"Go", kEndless}}, {.search_limit = 40'000}};
  Game plain(module, setup);
  Game game(module, setup);
  set_up(plain);
  set_up(game);
  Moment moment;
  std::string trace;
  while (trace.empty()) {
    moment.take(game);
    game.run(3, 3000);
    game.add("A", 1);
    must(game.world->reset(game.var("gap")));
    must(game.crowd->stop(game.agent));
    game.run(1);
    moment.roll_back(game);
    trace = plain.run(1, 3000);
    ASSERT_EQ(game.run(1, 3000), trace);
    ASSERT_EQ(game.stats.work, plain.stats.work);
  }
  EXPECT_GT(plain.tick, 10);
}

TEST(Rollback, ALayerGoesOnInMidUpdateButNotWithOtherCells) {
  const std::string source =
      "type Actor placed capacity 2  layer Scent { stamp a: Actor radius 3  fade 0.2  spread 2 }"
      "layer Danger { stamp a: Actor radius 4 }";
  const std::vector<std::string> map = {"......", ".###..", "...#..", "......"};
  LayeredGame plain(source, grid_of(map));
  LayeredGame game(source, grid_of(map));
  Value body;
  for (LayeredGame* each : {&plain, &game}) {
    body = each->spawn_at(each->cell(2, 2));
    must(set_layer_budget(*each->world, 15));
  }
  Moment moment;
  for (int tick = 0; tick < 40; ++tick) {
    moment.take(game);
    game.move(body, game.cell(5, 0));
    game.run(1 + tick % 7);
    moment.roll_back(game);
    for (LayeredGame* each : {&plain, &game}) each->run(1);
    ASSERT_EQ(game.all("Scent"), plain.all("Scent"));
    ASSERT_EQ(game.all("Danger"), plain.all("Danger"));
  }
  EXPECT_GT(game.at("Scent", game.cell(2, 3)), 0);
  const Grid smaller = grid_of({".."});
  must(set_layout(*game.world, smaller));
  EXPECT_NE(failure_of([&] { moment.roll_back(game); }).find("other cells"), std::string::npos);
}

void expect_same_zone(zone::Perception perception) {
  constexpr std::size_t kFrames = 40;
  const Bytes module = zone::module_for(perception);
  for (const std::uint64_t budget : {200'000, 80}) {
    test_support::CountingAllocator memory;
    zone::Zone plain(module, {perception, 40, budget});
    zone::Zone rolled(module, {perception, 40, budget, memory.allocator()});
    Crowd* const crowds[] = {&rolled.crowd()};
    Checkpoint checkpoint;
    std::size_t calls = 0;
    for (std::size_t frame = 0; frame < kFrames; ++frame) {
      const zone::GameState kept = rolled.game();
      must(checkpoint.take(rolled.world(), crowds));
      // What is taken back differs from what comes after it.
      rolled.game().dice.roll();
      rolled.game().entities[frame % kept.entities.size()].health = 0;
      rolled.run(2);
      const std::size_t before = memory.calls;
      must(checkpoint.roll_back(rolled.world(), crowds));
      calls += frame < 10 ? 0 : memory.calls - before;
      rolled.game() = kept;
      ASSERT_EQ(rolled.frame().work, plain.frame().work) << "frame " << frame << ", budget " << budget;
      ASSERT_EQ(rolled.game().trace, plain.game().trace) << "frame " << frame << ", budget " << budget;
    }
    const zone::Counts& counts = rolled.game().counts;
    EXPECT_EQ(counts.awake, plain.game().counts.awake);
    EXPECT_EQ(counts.rays, plain.game().counts.rays);
    EXPECT_EQ(counts.failures + calls, 0U);
    EXPECT_GT(counts.plans, 10U);
    EXPECT_EQ(counts.waiting != 0, budget == 80);
  }
}

TEST(Rollback, AtEveryFrameTheZoneIsTheSameAsWithout) { expect_same_zone(zone::Perception::ByTheGame); }
TEST(Rollback, AtEveryFrameTheZoneWithSensesIsTheSameAsWithout) { expect_same_zone(zone::Perception::BySenses); }

// A Checkpoint copies these byte by byte. If one has grown by a member that owns memory, such as a Buffer, name that in
// save/state_copier.cpp. Then put the new size here.
TEST(Rollback, KnowsAllThatItCopies) {
#if defined(__x86_64__) && defined(__GLIBC__)
  using namespace detail;
  EXPECT_EQ(sizeof(WorldData), 1288U);
  EXPECT_EQ(sizeof(Journal), 72U);
  EXPECT_EQ(sizeof(LayerStore), 352U);
  EXPECT_EQ(sizeof(LayerCells), 160U);
  EXPECT_EQ(sizeof(CrowdData) - sizeof(Surroundings) - sizeof(CommonResults), 3776U);
  EXPECT_EQ(sizeof(AgentState), 288U);
  EXPECT_EQ(sizeof(StateData), 80U);
  EXPECT_EQ(sizeof(Table), 16U);
  EXPECT_EQ(sizeof(Search) - sizeof(Surroundings), 3088U);
#else
  GTEST_SKIP() << "the sizes are those of one platform";
#endif
}

}  // namespace
}  // namespace dandori::testing_agents
