// What senses and questions about space count as work, and the filter that spares a look most of its neighbours.
#include <random>

#include "agent/game.hpp"
#include "dandori/grid.hpp"

namespace dandori::testing_agents {
namespace {

const std::string kSides = R"(
  type Actor placed capacity 3000
  var self: Actor
  var number: float
  shared var team(Actor): int
  shared var lurks(Actor): bool
  extern action Work
)";

class Sides : public Game {
 public:
  explicit Sides(const std::string& agent_body, const std::string& rest = "")
      : Game(kSides + rest + " agent A { " + agent_body + " }") {
    self = spawn(0, {0.5F, 0, 0.5F});
    set("self", self);
  }

  Value spawn(int team, Vec3 place) {
    const Value body = must(world->spawn("Actor"));
    set("team", team, {body});
    must(world->place({{{body, place}}}));
    return body;
  }
  void heap(int count, int team, Vec3 place) {
    for (int i = 0; i < count; ++i) spawn(team, place);
  }
  std::uint64_t work_of_a_tick() {
    run(1);
    return stats.work;
  }
  std::vector<Value> remembered(Agent by, std::string_view sense) {
    std::vector<Value> all;
    for (Value row = 0; row.as_int() < crowd->size(by, var(sense)); row = row.as_int() + 1)
      all.push_back(*crowd->get(by, var(sense), {&row, 1}));
    return all;
  }

  Value self;
};

// Each condition is there twice: as the index can test it, and with the same meaning in words that it cannot.
TEST(SenseFilters, SeeJustWhatThePlainTestSees) {
  const std::pair<std::string, std::string> conditions[] = {
      {"team(a) != team(self)", "team(a) - team(self) != 0"},
      {"not lurks(a) and team(self) == team(a)", "(if lurks(a) then 99 else team(a) - team(self)) == 0"},
      {"lurks(a)", "(if lurks(a) then 1 else 0) > 0"},
      {"is_prey(a)", "(if is_prey(a) then 1 else 0) > 0"},
  };
  for (const auto& [quick, plain] : conditions) {
    const std::string cones = " cone 140 range 12  forget 0 } ";
    Sides sides("sense quick(a: Actor) { where " + quick + cones + "sense plain(a: Actor) { where " + plain + cones,
                "def is_prey(b: Actor): bool = team(b) == 0 and not lurks(b)");
    std::mt19937 random(1);
    const auto below = [&](std::size_t limit) { return static_cast<int>(random() % limit); };
    const auto somewhere = [&] { return Vec3{static_cast<float>(below(40)), 0, static_cast<float>(below(40))}; };
    // One team has most of them, and there are more teams than the index keeps lists for.
    const auto some_team = [&] { return below(2) == 0 ? 0 : below(12); };
    std::vector<Value> bodies;
    std::vector<Agent> agents;
    bodies.reserve(100);
    for (int i = 0; i < 100; ++i) bodies.push_back(sides.spawn(some_team(), somewhere()));
    for (std::size_t i = 0; i < 24; ++i) {
      agents.push_back(sides.add("A"));
      must(sides.crowd->set(agents.back(), sides.var("self"), bodies[i]));
    }
    std::size_t seen = 0;
    for (int tick = 0; tick < 16; ++tick) {
      Value& any = bodies[24 + static_cast<std::size_t>(below(76))];
      for (int i = 0; i < 10; ++i) {
        const Value body = bodies[static_cast<std::size_t>(below(100))];
        if (tick % 4 == 0) must(sides.world->place({{{body, somewhere()}}}));
        if (tick % 4 == 1) sides.set("team", some_team(), {body});
        if (tick % 4 == 2) sides.set("lurks", below(3) != 0, {body});
      }
      if (tick % 4 == 3) {
        must(sides.world->remove(any));
        any = sides.spawn(0, somewhere());
      }
      sides.run(1);
      for (const Agent agent : agents) {
        ASSERT_EQ(sides.remembered(agent, "quick"), sides.remembered(agent, "plain")) << quick << " in tick " << tick;
        seen += sides.remembered(agent, "quick").size();
      }
    }
    EXPECT_GT(seen, 100U) << quick;
  }
}

TEST(PerceptionWork, ALookPaysNothingForThoseWhomItsFilterRemoves) {
  Sides sides("sense sight(a: Actor) { where team(a) != team(self)  cone 360 range 10 }");
  sides.spawn(1, {3, 0, 0});
  sides.run(2);
  const std::uint64_t alone = sides.work_of_a_tick();
  sides.heap(1000, 0, {2, 0, 0});
  sides.run(1);
  EXPECT_EQ(sides.work_of_a_tick(), alone);
}

TEST(PerceptionWork, ALookPaysForThoseBesideItsConeWhateverTheIndexHolds) {
  Sides sides("sense sight(a: Actor) { cone 90 range 10 }");
  sides.heap(1000, 0, {1, 0, 6});
  sides.heap(1000, 0, {-6, 0, 0});
  sides.run(1);
  // The first few go through all the bodies, and the later ones use the index.
  const std::uint64_t first = sides.work_of_a_tick();
  EXPECT_GE(first, 500U);
  EXPECT_LT(first, 600U);
  sides.run(4);
  EXPECT_EQ(sides.work_of_a_tick(), first);
}

TEST(PerceptionWork, NeighboursCountOneByOne) {
  Sides sides(
      "goal g { score 1  run repeat { set { number = if exists(a in near(Actor, position(self), 5), true) "
      "then 1 else 0 } } }");
  sides.heap(900, 0, {1, 0, 1});
  EXPECT_GE(sides.work_of_a_tick(), 600U);
}

TEST(PerceptionWork, WhatIsReadOfNeighboursWakesNobodyAndIsSeenInAThinkInterval) {
  for (const std::string choice : {"best(a in near(Actor, position(self), 5), lurks(a), team(a))",
                                   "best(a: Actor, lurks(a) and gap(a) <= 5, team(a))", "lurker"}) {
    Sides sides("goal g { score if team_of(" + choice + ") == 7 then 1 else 0  run Work }", R"(
      def gap(a: Actor): float = distance(position(a), position(self))
      def team_of(a: Actor): int = if a == none then 0 else team(a)
      query lurker: Actor { from a in near(Actor, position(self), 5)  where lurks(a) })");
    const Value stranger = sides.spawn(0, {50, 0, 0});
    const Value neighbor = sides.spawn(7, {3, 0, 0});
    sides.run(2);
    std::uint32_t awake = 0;
    for (int tick = 0; tick < 20; ++tick) {
      sides.set("lurks", tick % 2 == 0, {stranger});
      sides.set("team", tick, {stranger});
      EXPECT_EQ(sides.run(1), "") << choice;
      awake += sides.stats.awake;
    }
    EXPECT_EQ(awake, 8U) << choice;
    sides.set("lurks", true, {neighbor});
    EXPECT_NE(sides.run(3), "") << choice;
  }
}

TEST(PerceptionWork, WithoutBodiesAllAreNeighboursAndAWriteIsSeenAtOnce) {
  Game game(kSides + R"(agent A {
    goal g { score if exists(a in near(Actor, vec3(0, 0, 0), 5), lurks(a)) then 1 else 0  run Work } })");
  const Value other = must(game.world->spawn("Actor"));
  EXPECT_EQ(game.run(2), "");
  game.set("lurks", true, {other});
  EXPECT_NE(game.run(1), "");
}

TEST(PerceptionWork, ALongWayOnAGridCountsForItsSearch) {
  Grid grid = must(Grid::create({.width = 64, .height = 64}));
  for (int row = 0; row < 63; ++row) must(grid.set({32, row}, Terrain::wall()));
  const auto work_to = [&](const std::string& place) {
    Sides sides("goal g { score 1  run repeat { set { number = path_length(position(self), " + place + ") } } }");
    must(sides.world->set_ground(grid.ground()));
    sides.run(1);
    const std::uint64_t work = sides.work_of_a_tick();
    EXPECT_EQ(sides.work_of_a_tick(), work);
    return work;
  };
  EXPECT_LT(work_to("vec3(20, 0, 20)"), 150U);
  EXPECT_GT(work_to("vec3(40, 0, 1)"), 3000U);
}

}  // namespace
}  // namespace dandori::testing_agents
