// The spatial index, events with a range, and senses in a crowd, beside going through all pairs.
#include <algorithm>
#include <cmath>
#include <set>

#include "agent/dice.hpp"
#include "agent/game.hpp"
#include "dandori/vectors.hpp"
#include "support/counting_allocator.hpp"

namespace dandori::testing_agents {
namespace {

const std::string kSquare = R"(
  type Actor placed capacity 200
  type Beast: Actor capacity 100
  type Crate placed capacity 50
  var self: Actor
  var heard: int
  shared var team(Actor): int
  event Noise(n: int)
  extern action Saw(a: Actor)
  on Noise(n) { heard += n }
)";

enum class Spread : std::uint8_t { Level, ZUp, Volume, Lattice, Clusters, Line, Count };

// Bodies that wander, jump, come and go.
class Throng {
 public:
  struct Member {
    Body body;
    std::string_view type;
  };

  Throng(World& world, std::uint64_t seed, float unit)
      : dice(seed), world_(world), spread_(static_cast<Spread>(seed % static_cast<int>(Spread::Count))), unit_(unit) {
    if (spread_ == Spread::ZUp) must(world.set_up(Up::Z));
  }

  float between(float low, float high) { return low + (high - low) * static_cast<float>(dice.below(10'000)) / 10'000; }
  Vec3 anywhere() {
    const Vec3 any = {between(-20, 20), between(-20, 20), between(-20, 20)};
    switch (spread_) {
      case Spread::Level: return Vec3{any.x, 0, any.z} * unit_;
      case Spread::ZUp: return Vec3{any.x, any.y, any.z / 100} * unit_;
      case Spread::Lattice: return Vec3{std::round(any.x / 4), 0, std::round(any.z / 4)} * unit_;
      case Spread::Clusters: return (any / 4 + Vec3{1000, 10, 1000} * static_cast<float>(dice.below(3))) * unit_;
      case Spread::Line: return Vec3{0, any.y * 4, 0} * unit_;
      default: return any * (unit_ / 2);
    }
  }
  void spawn(std::string_view type) {
    const Value object = must(world_.spawn(type, ++spawned_));
    members.push_back({{object, anywhere(), {between(-1, 1), between(-1, 1), between(-1, 1)}}, type});
  }
  // The first `kept` stay.
  void stir(std::size_t kept) {
    if (dice.below(3) == 0) {
      const auto gone = members.begin() + static_cast<std::ptrdiff_t>(kept + dice.below(members.size() - kept));
      const std::string_view type = gone->type;
      must(world_.remove(gone->body.object));
      members.erase(gone);
      if (dice.below(4) != 0) spawn(type);
    }
    const bool all_jump = dice.below(10) == 0;
    for (Member& member : members) {
      Body& body = member.body;
      body.velocity = spread_ == Spread::Lattice
                          ? Vec3{}
                          : (anywhere() - anywhere()) / (spread_ == Spread::Clusters ? 1000.0F : 40.0F);
      body.position = all_jump || dice.below(50) == 0 ? anywhere() : body.position + body.velocity;
      if (dice.below(200) == 0) body.position = {3e38F, 0, dice.below(2) == 0 ? -3e38F : 1e20F};
      must(world_.place({&body, 1}));
    }
  }
  // In member order.
  std::vector<Body> within(std::string_view type, Vec3 place, float radius) const {
    std::vector<Value> objects(world_.spawned());
    world_.spawned(objects);
    std::vector<Body> found;
    for (const Value& object : objects) {
      const Member& member = *std::ranges::find(members, object, [](const Member& one) { return one.body.object; });
      const bool fits = member.type == type || (member.type == "Beast" && type == "Actor");
      if (fits && distance(member.body.position, place) <= radius) found.push_back(member.body);
    }
    return found;
  }

  Dice dice;
  std::vector<Member> members;

 private:
  World& world_;
  Spread spread_;
  float unit_;
  std::uint64_t spawned_ = 0;
};

void fill(Throng& throng, int actors) {
  for (int i = 0; i < actors; ++i) throng.spawn(i % 3 == 2 ? "Beast" : "Actor");
  for (int i = 0; i < 30; ++i) throng.spawn("Crate");
}

TEST(Neighbors, AreThoseThatGoingThroughAllFinds) {
  const Bytes module = module_of(kSquare + R"(event Ask(p: vec3, r: float)  var agree: bool  var found: int
    var listed: list<Actor> capacity 300
    on Ask(p, r) { clear(listed)  for a in near(Actor, p, r) { push(listed, a) }
                   found = 0  agree = true
                   for a: Actor { if distance(position(a), p) <= r { agree = agree and listed[found] == a  found += 1 } } }
    agent A {})");
  std::size_t total = 0;
  for (std::uint64_t seed = 0; seed < seed_count(24); ++seed) {
    Game game(module, {});
    const float unit = std::array{1.0F, 1e4F, 1e-3F, 1e-22F}[seed / 6 % 4];
    Throng throng(*game.world, seed, unit);
    fill(throng, 120);
    for (int round = 0; round < 12; ++round) {
      throng.stir(0);
      for (std::uint32_t left = throng.dice.below(12); left != 0; --left) {
        const char* type = throng.dice.one_of({"Actor", "Actor", "Actor", "Beast", "Crate"});
        const auto any_body = [&] { return throng.members[throng.dice.below(throng.members.size())].body.position; };
        const Vec3 place = throng.dice.below(2) == 0 ? throng.anywhere() : any_body();
        const float radius = std::array{0.0F,
                                        -1.0F,
                                        3e38F,
                                        unit,
                                        3 * unit,
                                        10 * unit,
                                        distance(place, any_body()),
                                        distance(place, any_body())}[throng.dice.below(8)];
        const std::vector<Body> expected = throng.within(type, place, radius);
        std::vector<Body> found(300);
        found.resize(game.crowd->bodies_near(type, place, radius, found));
        const auto is_same = [](const Body& a, const Body& b) {
          return a.object == b.object && a.position == b.position && a.facing == b.facing && a.velocity == b.velocity;
        };
        ASSERT_TRUE(std::ranges::is_permutation(found, expected, is_same)) << seed;
        total += found.size();
        if (type != std::string_view("Actor")) continue;
        const Value payload[] = {place, radius};
        must(game.crowd->send(game.agent, "Ask", payload));
        game.run(1);
        ASSERT_EQ(game.get("agree") + game.get("found"), "true" + std::to_string(found.size())) << seed;
        ASSERT_EQ(game.crowd->size(game.agent, game.var("listed")), found.size());
        for (std::size_t i = 0; i < found.size(); ++i) {
          const Value index = static_cast<int>(i);
          ASSERT_EQ(game.crowd->get(game.agent, game.var("listed"), {&index, 1}), found[i].object) << seed;
        }
      }
    }
  }
  EXPECT_GT(total, 10'000U);
}

TEST(Neighbors, AreCountedPastTheRoomForThemAndBadInputFindsNone) {
  Game game(kSquare + "type Plain  object thing: Plain  agent A {}");
  const Value first = must(game.world->spawn("Actor"));
  must(game.world->spawn("Beast"));
  Body room[1];
  constexpr float kInfinity = std::numeric_limits<float>::infinity();
  EXPECT_EQ(game.crowd->bodies_near("Actor", {}, kInfinity, room), 2U);
  EXPECT_EQ(room[0].object, first);
  for (const char* type : {"Plain", "Nothing", "int"}) EXPECT_EQ(game.crowd->bodies_near(type, {}, 1, room), 0U);
  EXPECT_EQ(game.crowd->bodies_near("Actor", {kInfinity, 0, 0}, kInfinity, room), 0U);
  EXPECT_EQ(game.crowd->bodies_near("Actor", {}, std::nanf(""), room), 0U);
  const Value loud = 1;
  EXPECT_EQ(game.crowd->send_near({kInfinity, 0, 0}, 1, "Noise", {&loud, 1}), Code::WrongType);
  EXPECT_EQ(game.crowd->send_near({}, -1, "Noise", {&loud, 1}), Code::WrongType);
  EXPECT_EQ(game.crowd->send_near({}, 1, "Silence"), Code::NotFound);
}

TEST(Neighbors, KeepTheirPlacesWhenGivenOneThatIsNotFiniteAndHaveNoMinusZero) {
  Game game(kSquare + "agent A {}");
  const Body placed = {must(game.world->spawn("Actor")), {-0.0F, 3e38F, 1e-44F}, {-0.0F, 0, 0}, {0, 0, -3e38F}};
  must(game.world->place({&placed, 1}));
  for (const auto vector : {&Body::position, &Body::facing, &Body::velocity}) {
    for (const auto part : {&Vec3::x, &Vec3::y, &Vec3::z}) {
      for (const float bad : {std::nanf(""), -std::numeric_limits<float>::infinity()}) {
        Body spoilt = {placed.object};
        spoilt.*vector.*part = bad;
        EXPECT_EQ(game.world->place({&spoilt, 1}), Code::WrongType);
      }
    }
  }
  Body found;
  ASSERT_EQ(game.crowd->bodies_near("Actor", placed.position, 0, {&found, 1}), 1U);
  EXPECT_TRUE(found.position == placed.position && found.facing == placed.facing && found.velocity == placed.velocity);
  EXPECT_FALSE(std::signbit(found.position.x) || std::signbit(found.facing.x));
}

TEST(Neighbors, WakeNobodyInAGameThatHasPlacedNoBody) {
  Game game(kSquare + "agent A { goal g(a in near(Actor, vec3(9, 0, 0), 1)) { score 1  cooldown 99  run Saw(a) } }");
  const Value body = must(game.world->spawn("Actor", 1));
  game.run(1);
  for (int tick = 0; tick < 5; ++tick) {
    game.run(1);
    EXPECT_EQ(game.stats.awake, 0U);
  }
  must(game.world->place({{{body, {9, 0, 0}}}}));
  EXPECT_EQ(count_of("+Saw(#1)", game.run(3)), 1U);
}

TEST(Neighbors, HearAnEventWithARangeInEveryCrowdButForItsSender) {
  Game game(kSquare +
                "agent A {}  agent B { goal g { score 1  cooldown 99  run send(Noise(1), from = position(self), within "
                "= 10) } }",
            {.agent = "B"});
  Crowd other = must(Crowd::create(*game.world));
  const Domain listener = must(game.library.link({.agent = "A"}));
  std::vector<std::pair<Crowd*, Agent>> agents = {{&*game.crowd, game.agent}};
  std::vector<Value> bodies;
  for (int i = 0; i < 40; ++i) {
    Crowd& crowd = i % 2 == 0 ? *game.crowd : other;
    if (i != 0) agents.emplace_back(&crowd, must(crowd.add(listener)));
    bodies.push_back(must(game.world->spawn("Actor")));
    must(game.world->place({{{bodies.back(), {static_cast<float>(i), 0, 0}}}}));
    must(crowd.set(agents.back().second, game.var("self"), bodies.back()));
  }
  // Its id goes to a body that is near, and that is nobody's.
  must(game.world->remove(bodies[4]));
  must(game.world->spawn("Actor"));
  game.run(1);
  for (int i = 0; i < 5; ++i) must(game.crowd->send_near({20, 0, 0}, 2, EventName<int>("Noise"), 10));
  game.run(1);
  must(other.tick(0.1F));
  for (int i = 0; i < 40; ++i) {
    const int expected = i != 0 && i != 4 && i <= 10 ? 1 : i >= 18 && i <= 22 && i % 2 == 0 ? 50 : 0;
    EXPECT_EQ(agents[i].first->get(agents[i].second, game.var("heard")), Value(expected)) << i;
  }
}

bool is_line_clear(Vec3 from, Vec3 to) { return (from.x < 2) == (to.x < 2) || from.z + to.z > 0; }

constexpr std::size_t kWatchers = 12;

// The first bodies are those of agents, which are dealt out to the Crowds.
std::vector<Agent> add_watchers(Game& game, Throng& throng, std::span<Crowd* const> crowds) {
  must(
      game.world->set_ground({.clear_line = [](void*, void*, Vec3 from, Vec3 to) { return is_line_clear(from, to); }}));
  fill(throng, 60);
  const Domain domain = must(game.library.link({.agent = "A"}));
  std::vector<Agent> agents;
  for (std::size_t i = 0; i < kWatchers; ++i) {
    Crowd& crowd = *crowds[i % crowds.size()];
    const Value self = throng.members[i].body.object;
    agents.push_back(must(crowd.add(domain, {.user = i})));
    must(crowd.set(agents.back(), must(domain.var<Value>("self")), self));
    must(game.world->set(must(domain.var<Value>("team")), {&self, 1}, static_cast<int>(i % 3)));
  }
  game.agent = agents[0];
  return agents;
}

TEST(SensesInACrowd, SeeWhatGoingThroughAllPairsSees) {
  const Bytes module = module_of(kSquare + R"(
    sense sight(a: Actor) capacity 100 { where team(a) != team(self)  cone 61 range 15 rate 3  cone 201 range 6  forget 0.3 }
    sense smell(a: Beast) capacity 3 { cone 360 range 9  through walls }  agent A {})");
  std::size_t total = 0;
  for (std::uint64_t seed = 0; seed < seed_count(12); ++seed) {
    Game game(module, {.agent = ""});
    Crowd other = must(Crowd::create(*game.world));
    Crowd* const crowds[] = {&*game.crowd, &other};
    Throng throng(*game.world, seed, 1);
    const std::vector<Agent> agents = add_watchers(game, throng, crowds);
    const auto team_of = [&](const Body& body) { return game.world->get(game.var("team"), {&body.object, 1}); };
    for (int round = 0; round < 10; ++round) {
      throng.stir(kWatchers);
      // Under a budget, the bodies stand still until all have had their look.
      const bool is_short = round % 3 == 2;
      for (std::size_t tick = 0; tick < (is_short ? kWatchers : 1); ++tick) {
        for (Crowd* crowd : crowds) must(crowd->act(0.1F, is_short ? 1 + throng.dice.below(100) : kNoBudget));
        must(end_tick(*game.world, crowds, 0.1F));
      }
      for (std::size_t i = 0; i < kWatchers; ++i) {
        const Body& self = throng.members[i].body;
        const auto in_view = [&](const std::string& sense, int rows) {
          std::set<std::uint64_t> users;
          for (int row = 0; row < rows; ++row) {
            const Value index = row;
            const auto cell = [&](const char* column) {
              return crowds[i % 2]->get(agents[i], game.var(sense + column), {&index, 1}).value_or(Value());
            };
            if (cell(".now") == Value(1)) users.insert(game.world->user(cell(".body")));
          }
          return users;
        };
        std::set<std::uint64_t> seen;
        for (const Body& body : throng.within("Actor", self.position, 15)) {
          const float off = angle(self.facing, body.position - self.position);
          const bool is_in_cone = off <= 30.5F || (off <= 100.5F && distance(body.position, self.position) <= 6);
          if (is_in_cone && team_of(body) != team_of(self) && is_line_clear(self.position, body.position))
            seen.insert(game.world->user(body.object));
        }
        ASSERT_EQ(in_view("sight", 100), seen) << seed << " " << round;
        total += seen.size();
        std::set<std::uint64_t> beasts;
        for (const Body& body : throng.within("Beast", self.position, 9)) {
          if (body.object != self.object) beasts.insert(game.world->user(body.object));
        }
        const std::set<std::uint64_t> smelt = in_view("smell", 3);
        ASSERT_TRUE(std::ranges::includes(beasts, smelt)) << seed;
        ASSERT_EQ(smelt.size(), std::min<std::size_t>(beasts.size(), 3)) << seed;
      }
    }
  }
  EXPECT_GT(total, 2000U);
}

std::string hunters(int capacity) {
  return kSquare + "sense sight(a: Actor) capacity " + std::to_string(capacity) +
         R"( { cone 120 range 12 rate 4  fade 3  forget 0.6 }
    var alerts: int
    on sight.Noticed(a) { alerts += 1 }
    on sight.Lost(a) { alerts -= 1 }
    primitive greet(a: Actor) { cost 2 - sight.awareness(a) + sight.age(a)  action Saw(a) }
    compound hunt { pick a in sight  pre count(b in near(Beast, sight.last_position(a), 5), true) < 3  do greet(a) }
    agent A {
      goal hunt { score 0.5  run plan(hunt) }
      goal shout on sight.Noticed(a) { score 0.9  cooldown 1  run send(Noise(1), from = position(self), within = 8) }
    })";
}

TEST(SensesInACrowd, GiveTheSameTraceAfterSavingAtEveryTick) {
  const Bytes modules[] = {module_of(hunters(3)), module_of(hunters(20))};
  for (std::uint64_t seed = 0; seed < seed_count(8); ++seed) {
    const auto play = [&](bool saves) {
      Game game(modules[seed % 2], {.scripts = {{"Saw", {3}}}, .options = {.sense_interval = 0.25F}, .agent = ""});
      game.shows_goals = true;
      Throng throng(*game.world, seed, 1);
      Crowd* const crowds[] = {&*game.crowd};
      const std::vector<Agent> agents = add_watchers(game, throng, crowds);
      std::string trace;
      for (int tick = 0; tick < 30; ++tick) {
        throng.stir(kWatchers);
        if (saves) {
          EXPECT_EQ(game.restore(game.save()), "");
        }
        trace += game.run(1, seed / 2 % 2 == 0 ? kNoBudget : 1 + throng.dice.below(400));
        trace += " work " + std::to_string(game.stats.work) + "\n";
      }
      // Each Noticed has had its Lost, or is still noticed.
      game.run(1);
      for (const Agent agent : agents) {
        int noticed = 0;
        for (Value row = 0; row.as_int() < (seed % 2 == 0 ? 3 : 20); row = row.as_int() + 1)
          noticed += game.crowd->get(agent, game.var("sight.noticed"), {&row, 1}) == Value(1) ? 1 : 0;
        EXPECT_EQ(game.crowd->get(agent, game.var("alerts")), Value(noticed));
      }
      return trace;
    };
    const std::string trace = play(false);
    EXPECT_GT(count_of("?sight.Lost", trace), 0U) << seed;
    EXPECT_EQ(play(true), trace) << seed;
  }
}

TEST(SensesInACrowd, AllocateNothingOnceWarm) {
  for (const int capacity : {4, 20}) {
    test_support::CountingAllocator memory;
    Game game(hunters(capacity), {.scripts = {{"Saw", {3}}}, .agent = "", .allocator = memory.allocator()});
    Throng throng(*game.world, 0, 1);
    Crowd* const crowds[] = {&*game.crowd};
    add_watchers(game, throng, crowds);
    std::size_t warm = 0;
    std::string trace;
    for (int tick = 0; tick < 200; ++tick) {
      if (tick == 140) warm = memory.calls;
      throng.stir(kWatchers);
      trace = game.run(1);
      EXPECT_GT(game.crowd->bodies_near("Actor", {}, 100, {}), 30U);
    }
    EXPECT_EQ(memory.calls, warm) << capacity;
  }
}

TEST(SensesInACrowd, GoOnAfterAnyLackOfMemory) {
  const Bytes module = module_of(kSquare +
                                 "sense sight(a: Actor) capacity 70 { cone 360 range 1000  through walls }  on "
                                 "sight.Noticed(a) { heard += 1 }  agent A {}");
  for (std::size_t failing = 1;; ++failing) {
    test_support::CountingAllocator memory;
    Game game(module, {.agent = "", .allocator = memory.allocator()});
    Throng throng(*game.world, 0, 1);
    Crowd* const crowds[] = {&*game.crowd};
    const std::vector<Agent> agents = add_watchers(game, throng, crowds);
    memory.failing_call = memory.calls + failing;
    game.run(3);
    for (const Agent agent : agents) ASSERT_EQ(game.crowd->get(agent, game.var("heard")), Value(59)) << failing;
    if (memory.calls < memory.failing_call) break;
  }
}

}  // namespace
}  // namespace dandori::testing_agents
