#include "awkward.htn.hpp"
#include "cli/harness.hpp"
#include "dandori/crowd.hpp"

namespace dandori::cli::testing {
namespace {

class Header : public InScratchFolder {};

TEST_F(Header, GivesEachNameItsOwnIdentifier) {
  namespace vars = awkward::vars;
  EXPECT_EQ(vars::間合い.text, "間合い");
  EXPECT_EQ(vars::ロング_ソード.text, "ロング_ソード");
  EXPECT_EQ(vars::ロング_ソード_.text, "ロング・ソード");
  EXPECT_EQ(vars::new_.text, "new");
  EXPECT_EQ(vars::new__.text, "new_");
  EXPECT_EQ(vars::linux_.text, "linux");
  EXPECT_EQ(vars::club.text, "club");
  EXPECT_EQ(vars::club__.text, "club");
  EXPECT_EQ(vars::club_::uses.text, "club.uses");
  EXPECT_EQ(vars::Tank::this_::uses.text, "Tank.this.uses");
  EXPECT_EQ(awkward::enums::class_::NULL_.text, "NULL");
  EXPECT_EQ(awkward::skills::Melee.text, "Melee");
  EXPECT_EQ(awkward::types::Enemy.text, "Enemy");
  static_assert(std::is_same_v<decltype(vars::Goblin::mood), const Name<int>>);
  static_assert(std::is_same_v<decltype(vars::Troll::mood), const Name<float>>);
  static_assert(std::is_same_v<decltype(vars::std), const Name<float>>);
  static_assert(std::is_same_v<decltype(awkward::defs::sees), const Name<bool, Value>>);
  static_assert(std::is_same_v<decltype(awkward::goals::hunt), const Name<void, Value>>);
  static_assert(std::is_same_v<decltype(awkward::actions::Hit), const Name<void, Value, int, float, bool>>);
}

TEST_F(Header, NamesWorkWithTheEmbeddedModule) {
  Library library;
  ASSERT_TRUE(library.add(awkward::bytes()));
  const Domain domain = *library.link({.agent = awkward::agents::Goblin});
  World world = *World::create(library);
  const State state = *State::create(domain, world);
  const Value wolf = *library.object(awkward::objects::wolf);
  const Value far = *library.member(awkward::enums::距離::遠い);
  EXPECT_EQ(state.get(*domain.var(awkward::vars::間合い)), far);
  EXPECT_EQ(state.get(*domain.var(awkward::vars::club_::uses)), 3);
  EXPECT_EQ(world.set(*domain.var(awkward::vars::health), awkward::vars::health.pack(wolf, far), 5), Code::Ok);

  constexpr auto kTask = awkward::tasks::delete_;
  Plan plan;
  ASSERT_EQ(Planner().find(state, {*domain.task(kTask), kTask.pack(wolf, 7)}, plan), Status::Optimal);
  EXPECT_EQ(kTask.unpack(plan.steps()[0].arguments), std::tuple(wolf, 7));
}

template <class Event, class... Payload>
constexpr bool kCanSend = requires(Crowd& crowd, Event event, Payload... payload) {
  crowd.send(Agent(), event, payload...);
};

TEST_F(Header, AWrongPayloadDoesNotCompile) {
  using Hurt = decltype(awkward::events::Hurt);
  static_assert(kCanSend<Hurt, Value, int>);
  static_assert(!kCanSend<Hurt> && !kCanSend<Hurt, Value> && !kCanSend<Hurt, Value, int, int>);
  static_assert(!kCanSend<Hurt, int, Value> && !kCanSend<Hurt, const char*, int>);
  static_assert(!kCanSend<Hurt, int, int> && !kCanSend<Hurt, Value, float> && !kCanSend<Hurt, Value, bool>);
  static_assert(kCanSend<decltype(awkward::events::default_)> && !kCanSend<decltype(awkward::events::default_), int>);
  EXPECT_EQ(awkward::resources::turn.text, "turn");
}

TEST_F(Header, SendsEventsAndSetsLists) {
  namespace events = awkward::events;
  namespace vars = awkward::vars;
  Library library;
  *library.add(awkward::bytes());
  const Domain domain = *library.link();
  World world = *World::create(library);
  Crowd crowd = *Crowd::create(world);
  const Agent agent = *crowd.add(domain);
  const Value wolf = *library.object(awkward::objects::wolf);

  crowd.send(agent, events::Hurt, wolf, 12);   // to one agent
  crowd.send_to(wolf, events::Hurt, wolf, 3);  // to those whose `self` is the wolf
  crowd.broadcast(events::Hurt, wolf, 100);    // to all of this Crowd
  *crowd.tick(0.1F);
  EXPECT_EQ(crowd.get(agent, *domain.var(vars::new_)), 113);

  const dandori::Var<dandori::Value> route = *domain.var(vars::route);
  const dandori::Value stops[] = {wolf, wolf};
  crowd.set_list(agent, route, stops);
  const int last = *crowd.size(agent, route) - 1;
  const dandori::Value stop = *crowd.get(agent, route, vars::route.pack(last));
  EXPECT_EQ(std::pair(last, stop), std::pair(1, wolf));
}

TEST_F(Header, NamesVectorsAndBodies) {
  namespace vars = awkward::vars;
  static_assert(std::is_same_v<decltype(vars::aim), const Name<Vec3>>);
  static_assert(std::is_same_v<decltype(awkward::queries::perches), const Name<Vec3, Vec3>>);
  static_assert(std::is_same_v<decltype(awkward::layers::Fame), const Name<float, Value>>);
  using Noise = decltype(awkward::events::Noise);
  static_assert(kCanSend<Noise, Vec3, float> && !kCanSend<Noise, float, float>);
  Library library;
  *library.add(awkward::bytes());
  const Domain domain = *library.link();
  World world = *World::create(library);
  const Value owl = *library.object(awkward::objects::owl);
  const Body bodies[] = {{owl, {1, 2, 3}}};
  ASSERT_EQ(world.place(bodies), Code::Ok);
  EXPECT_EQ(world.get(*domain.var(vars::position), vars::position.pack(owl)), (Vec3{1, 2, 3}));
}

TEST_F(Header, TakesItsNamespaceFromTheFileOrTheOption) {
  write("a.htn", "var hp: int");
  ASSERT_EQ(run("compile a.htn -o a.htnb --header 2-goblins.htn.hpp").exit, 0);
  EXPECT_TRUE(contains(read("2-goblins.htn.hpp"), "namespace _2_goblins {"));
  EXPECT_FALSE(contains(read("2-goblins.htn.hpp"), "bytes()"));
  ASSERT_EQ(run("compile a.htn -o a.htnb --header main.htn.hpp").exit, 0);
  EXPECT_TRUE(contains(read("main.htn.hpp"), "namespace main_ {"));
  ASSERT_EQ(run("compile a.htnb -o b.htnb --header a.hpp --namespace game::ai").exit, 0);
  EXPECT_TRUE(contains(read("a.hpp"), "namespace game::ai {"));
  for (const std::string name : {"class", "a::", "a.b", "''"}) {
    EXPECT_TRUE(refused(run("compile a.htn -o a.htnb --header a.hpp --namespace " + name), "dandori", "namespace"));
  }
  EXPECT_TRUE(refused(run("compile a.htn -o a.htnb --embed"), "dandori", "--header"));
  EXPECT_TRUE(refused(run("compile a.htn -o a.htnb --header ./a.htnb"), "dandori", "the same file"));
  EXPECT_TRUE(refused(run("compile a.htn -o a.htnb --header a.htn"), "a.htn", "a source's name"));
}

TEST(UncheckedResultDeathTest, StopsWithItsError) {
  Library library;
  EXPECT_DEATH(*library.link({.agent = "Nobody"}), "unchecked error: .*Nobody");
}

}  // namespace
}  // namespace dandori::cli::testing
