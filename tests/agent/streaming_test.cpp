// Adding modules and objects to a World that runs.
#include "agent/game.hpp"
#include "support/counting_allocator.hpp"
#include "zone/zone.hpp"

namespace dandori::testing_agents {
namespace {

const std::string kKeep = R"(
  type Door capacity 2  object gate: Door  shared var far_off(Door): int = 5
  var calm: bool = true  var through: Door
  extern action Enter(d: Door)
  primitive enter(d: Door) { while calm  cost far_off(d)  action Enter(d) }
  compound leave { method walk { pick d: Door  do enter(d) } }
  agent A { goal g { score 1  run plan(leave) } })";

// A level's module has the files that it imports, too.
Bytes level_of(const std::string& source) {
  return must(compile({{"level.htn", "import \"main.htn\"\n" + source}, {"main.htn", kKeep}}));
}

struct Keep : Game {
  explicit Keep(const Allocator& allocator = {}) : Game(kKeep, {{{"Enter", kEndless}}, {}, "A", allocator}) { run(2); }
  Result<void> add_level(const Bytes& module, std::span<const NewObject> objects = {}, std::span<Domain> domains = {}) {
    const ModuleFile file = {module, "level.htnb"};
    return extend(library, {{&file, 1}, objects}, *world, std::array{&*crowd}, domains);
  }
};

TEST(Streaming, HandlesAndActionsGoOnAndDomainsAreReplaced) {
  Keep keep;
  const Value hatch = must(keep.world->spawn("Door", 4));
  keep.set("through", hatch);
  const Var<Value> through = keep.var("through");
  Domain domains[] = {keep.domain(), must(keep.library.link())};
  const Domain stale = keep.domain();
  const NewObject objects[] = {{"Door", "back"}};
  must(keep.add_level(level_of("type Boat  object ferry: Boat  object front: Door"), objects, domains));
  EXPECT_EQ(keep.run(20), "");
  EXPECT_EQ(keep.crowd->get(keep.agent, through), hatch);
  EXPECT_TRUE(keep.world->contains(keep.object("back")) && keep.world->contains(keep.object("ferry")));
  EXPECT_EQ(domains[0].goals().data(), keep.domain().goals().data());
  EXPECT_TRUE(keep.crowd->add(domains[1]));
  EXPECT_EQ(keep.crowd->add(stale).error().code(), Code::Stale);
  EXPECT_TRUE(keep.crowd->add(must(keep.library.relink(stale))));
}

TEST(Streaming, AgentsTakeInWhatIsNewWithinASecondAndFewInOneTick) {
  Keep keep;
  for (std::uint64_t user = 1; user < 40; ++user) must(keep.crowd->add(keep.domain(), {user}));
  keep.run(5);
  must(keep.add_level(level_of("primitive fly { action Enter(none) }  goal soar { score 2  run plan(fly) }")));
  EXPECT_EQ(keep.restore(keep.save()), "");
  std::size_t flying = 0;
  for (int tick = 0; tick <= 10; ++tick) {
    flying += count_of("start[fly]", keep.run(1));
    EXPECT_LE(keep.stats.searches, 6U);
  }
  EXPECT_EQ(flying, 40U);
}

TEST(Streaming, AChangeFromJustBeforeIsHeededAtOnceThoughVariablesHaveMoved) {
  Keep keep;
  keep.set("calm", false);
  must(keep.add_level(level_of("shared var tide: int  shared var wind: int  shared var moon: int")));
  EXPECT_NE(keep.run(1).find("2 Enter(gate):aborted"), std::string::npos);
}

TEST(Streaming, AnotherWorldFollowsWithAnEmptyExtension) {
  Keep keep;
  World other = must(World::create(keep.library));
  must(keep.add_level(level_of("object front: Door")));
  EXPECT_FALSE(other.contains(keep.object("front")));
  must(extend(keep.library, {}, other, {}));
  EXPECT_TRUE(other.contains(keep.object("front")) && State::create(keep.domain(), other));
}

TEST(Streaming, ALevelsObjectsMayBeGivenAgain) {
  Keep keep;
  const NewObject objects[] = {{"Door", "back"}};
  must(keep.add_level(level_of("type Boat"), objects));
  const Value back = keep.object("back");
  must(extend(keep.library, {.objects = objects}, *keep.world, std::array{&*keep.crowd}));
  EXPECT_TRUE(keep.world->contains(back));
}

TEST(Streaming, AFailureChangesNothing) {
  Keep keep;
  const Bytes before = keep.save();
  Domain domain = keep.domain();
  const NewObject twice[] = {{"Door", "back"}, {"Door", "gate", "level.yaml:3"}};
  EXPECT_EQ(keep.add_level(level_of("type Boat"), twice, {&domain, 1}).error().place(), "level.yaml:3");
  EXPECT_EQ(keep.add_level(Bytes(40)).error().code(), Code::BadModule);
  must(keep.library.bind_action("Row", {[](void*, ActionCall&) { return Outcome::Success; }}));
  const Bytes unbound = level_of("extern action Row  extern action Swim  goal dip { score 2  run Swim }");
  EXPECT_EQ(keep.add_level(unbound, {}, {&domain, 1}).error().code(), Code::NotFound);
  EXPECT_EQ(keep.save(), before);
  EXPECT_FALSE(keep.library.object("back"));
  EXPECT_TRUE(keep.crowd->add(domain) && keep.crowd->add(must(keep.library.link())));
}

TEST(Streaming, RunningOutOfMemoryChangesNothing) {
  test_support::CountingAllocator memory;
  Keep keep(memory.allocator());
  const Bytes level = level_of("object front: Door");
  const Bytes before = keep.save();
  Domain domain = must(keep.library.link());
  std::size_t failures = 0;
  for (;; ++failures) {
    memory.failing_call = memory.calls + failures + 1;
    const Result<void> added = keep.add_level(level, {}, {&domain, 1});
    memory.failing_call = 0;
    if (added) break;
    EXPECT_EQ(added.error().code(), Code::OutOfMemory);
    ASSERT_EQ(keep.save(), before);
    ASSERT_TRUE(State::create(domain, *keep.world));
  }
  EXPECT_GT(failures, 10U);
}

TEST(Streaming, TheZoneHasNoSpike) {
  const Bytes module = zone::module_for(zone::Perception::ByTheGame);
  const auto most_work = [&](bool reloads) {
    zone::Zone zone(module, {.enemies = 120});
    zone.run(30);
    Crowd* const crowds[] = {&zone.crowd()};
    const NewObject dragon[] = {{"Rig", "dragon"}};
    if (reloads) {
      must(zone.library().declare("Rig", "dragon"));
      must(reload(zone.library(), {{{module}}}, zone.world(), crowds));
      for (Domain& domain : zone.domains()) domain = must(zone.library().relink(domain));
    } else {
      must(extend(zone.library(), {.objects = dragon}, zone.world(), crowds, zone.domains()));
    }
    std::uint64_t most = 0;
    for (int frame = 0; frame < 32; ++frame) most = std::max(most, zone.frame().work);
    EXPECT_EQ(zone.game().counts.failures, 0U);
    return most;
  };
  EXPECT_LT(2 * most_work(false), most_work(true));
}

}  // namespace
}  // namespace dandori::testing_agents
