// What a host gets wrong: another's handles, exceptions that leave its callbacks, and variables in the wrong place.
#include <unordered_set>

#include "agent/game.hpp"

#ifdef __GLIBC__
#include <pthread.h>
#endif

namespace dandori::testing_agents {
namespace {

constexpr const char* kWorker = R"(
  type Actor capacity 4
  shared var hp(Actor): int
  var target: Actor
  extern action Work
  goal work { score 1  run Work }
  agent A {})";

// Another World of a Game's Library, with one agent.
struct SecondWorld {
  explicit SecondWorld(Game& game, std::optional<std::uint32_t> number = {})
      : world(must(World::create(game.library, number))),
        crowd(must(Crowd::create(world))),
        agent(must(crowd.add(game.domain()))) {}

  World world;
  Crowd crowd;
  Agent agent;
};

TEST(Handles, AnotherCrowdRefusesAnAgentAndItsTickets) {
  Game game(kWorker, {{{"Work", kEndless}}});
  Crowd other = must(Crowd::create(*game.world));
  const Agent own = must(other.add(game.domain(), {.user = 1}));
  game.run(1);
  must(other.tick(0.1F));
  const Ticket ticket = must(game.crowd->inspect(game.agent)).actions[0].ticket;
  ASSERT_EQ(own.index, game.agent.index);

  EXPECT_EQ(other.remove(game.agent), Code::Stale);
  EXPECT_EQ(other.set(game.agent, game.var("target"), Value()), Code::Stale);
  EXPECT_EQ(other.finish(ticket, Outcome::Success), Code::Stale);
  EXPECT_EQ(game.crowd->remove(own), Code::Stale);
  EXPECT_TRUE(other.contains(own));
  EXPECT_EQ(game.crowd->finish(ticket, Outcome::Success), Code::Ok);
}

TEST(Handles, ACrowdRefusesThoseOfOneThatWasDestroyed) {
  Game game(kWorker);
  const Agent old = game.agent;
  game.crowd.reset();
  game.crowd = must(Crowd::create(*game.world));
  game.add("A");
  EXPECT_FALSE(game.crowd->contains(old));
}

TEST(Handles, AnotherWorldRefusesAnObjectAndAnAgent) {
  Game game(kWorker);
  SecondWorld second(game);
  const Value here = must(game.world->spawn("Actor"));
  const Value there = must(second.world.spawn("Actor"));
  EXPECT_EQ(second.world.remove(here), Code::Stale);
  EXPECT_EQ(game.world->set(game.var("hp"), {&there, 1}, 3), Code::Stale);
  EXPECT_EQ(game.crowd->set(game.agent, game.var("target"), there), Code::Stale);
  EXPECT_EQ(second.crowd.remove(game.agent), Code::Stale);
  EXPECT_TRUE(second.world.contains(there));
}

TEST(Handles, TheyFollowFromTheWorldsNumber) {
  Game game(kWorker);
  Game elsewhere(kWorker);
  const SecondWorld earlier(elsewhere);
  SecondWorld one(game, 7);
  SecondWorld same(elsewhere, 7);
  EXPECT_EQ(one.agent, same.agent);
  EXPECT_EQ(must(one.world.spawn("Actor")), must(same.world.spawn("Actor")));
  EXPECT_FALSE(earlier.crowd.contains(one.agent));
}

TEST(Handles, NewerOnesAreStaleAfterARestoreUntilTheyAreHandedOutAgain) {
  Game first(kWorker);
  first.crowd.reset();
  first.world = must(World::create(first.library));
  first.crowd = must(Crowd::create(*first.world));
  const Agent saved = first.add("A");
  const Bytes save = first.save();
  const Agent newer = first.add("A");
  const Value object = must(first.world->spawn("Actor"));

  Game elsewhere(kWorker);
  for (Game* game : {&first, &elsewhere}) {
    game->restore(save);
    game->agent = saved;
    EXPECT_TRUE(game->crowd->contains(saved));
    EXPECT_FALSE(game->crowd->contains(newer));
    EXPECT_FALSE(game->world->contains(object));
    game->reload(kWorker);
    EXPECT_EQ(game->add("A"), newer);
    EXPECT_EQ(must(game->world->spawn("Actor")), object);
    EXPECT_FALSE(SecondWorld(*game).crowd.contains(saved));
  }
}

TEST(Handles, TheyAndValuesCanBeHashed) {
  const std::vector<Value> values = {Value(),       false,         true,         0, 1, 0.0F, 1.0F,
                                     Vec3{1, 0, 0}, Vec3{0, 1, 0}, Vec3{0, 0, 1}};
  std::unordered_set<std::size_t> hashes;
  for (const Value& value : values) hashes.insert(std::hash<Value>()(value));
  EXPECT_EQ(hashes.size(), values.size());
  EXPECT_EQ(hashes.count(std::hash<Value>()(Vec3{0, 1, 0})), 1U);
  EXPECT_EQ((std::unordered_set<Agent>{{0, 1}, {1, 0}, {0, 1}}.size()), 2U);
  EXPECT_EQ((std::unordered_set<Ticket>{{{0, 1}, 1}, {{0, 1}, 2}, {{0, 1}, 1}}.size()), 2U);
}

TEST(WrongPlace, AVariableSaysWhereItIsSet) {
  Game game("shared var alarm: bool  shared var seen: list<int>  var hp: int  var route: list<int>  agent A {}");
  State state = must(State::create(game.domain(), *game.world));
  EXPECT_EQ(state.set(must(game.domain().var<bool>("alarm")), true), Code::Shared);
  EXPECT_EQ(state.set(game.var("alarm"), true), Code::Shared);
  EXPECT_EQ(state.reset(game.var("alarm")), Code::Shared);
  EXPECT_EQ(state.set_list(game.var("seen"), {}), Code::Shared);
  EXPECT_EQ(game.crowd->set(game.agent, game.var("alarm"), true), Code::Shared);
  EXPECT_EQ(game.crowd->reset(game.agent, game.var("alarm")), Code::Shared);
  EXPECT_EQ(game.crowd->set_list(game.agent, game.var("seen"), {}), Code::Shared);
  EXPECT_EQ(game.world->set(game.var("hp"), 1), Code::NotShared);
  EXPECT_EQ(game.world->reset(game.var("hp")), Code::NotShared);
  EXPECT_EQ(game.world->set_list(game.var("route"), {}), Code::NotShared);
  EXPECT_EQ(game.world->set(Var<int>{999}, 1), Code::NotFound);
}

// Gathers the messages of Faults, each after its agent's user data.
void note_faults(Game& game, std::string& faults) {
  game.on_event = [&](const AgentEvent& event) {
    if (event.kind == EventKind::Fault)
      faults += std::to_string(event.agent_user) + ": " + std::string(event.name) + ";";
  };
}

void throw_in(Game& game, std::string_view wanted) {
  game.on_action = [wanted](std::string_view callback, ActionCall& call) {
    if (callback == wanted && call.agent_user == 0) throw std::runtime_error("no such clip");
  };
}

TEST(Exceptions, AnActionFailsAndTheOthersGoOn) {
  for (const std::string callback : {"start", "tick"}) {
    Game game(kWorker, {{{"Work", {1}}}});
    game.add("A", 1);
    std::string faults;
    note_faults(game, faults);
    throw_in(game, callback);
    const bool is_start = callback == "start";
    const std::string trace = game.run(is_start ? 1 : 2);
    EXPECT_EQ(trace, is_start ? "0 +Work 0 fault 0 Work:failure 0 +Work@1"
                              : "0 +Work 0 +Work@1 1 fault 1 Work:failure 1 Work:success@1 1 +Work@1");
    EXPECT_EQ(faults, "0: the `" + callback + "` of 'Work' threw an exception: no such clip;");
    EXPECT_EQ(game.stats.faults, 1U);
    game.on_action = {};
    EXPECT_FALSE(ticks_of("Work:success", game.run(20)).empty());
    EXPECT_EQ(game.stats.faults, 0U);
  }
}

TEST(Exceptions, AnAgentIsRemovedThoughItsAbortThrows) {
  Game game(kWorker, {{{"Work", kEndless}}});
  std::string faults;
  note_faults(game, faults);
  throw_in(game, "abort");
  game.run(1);
  EXPECT_EQ(game.crowd->remove(game.agent), Code::Ok);
  EXPECT_EQ(game.take_trace(), "1 fault 1 Work:aborted");
  EXPECT_EQ(faults, "0: the `abort` of 'Work' threw an exception: no such clip;");
  EXPECT_EQ(game.crowd->agents(), 0U);
  EXPECT_TRUE(game.crowd->tick(0.1F));
}

TEST(Exceptions, AListenerThatAlwaysThrowsChangesNothing) {
  Game game(kWorker, {{{"Work", {1}}}});
  game.on_event = [](const AgentEvent&) { throw 7; };
  EXPECT_EQ(ticks_of("Work:success", game.run(3)), (std::vector{1, 2}));
  EXPECT_GT(game.stats.faults, 0U);
}

TEST(Exceptions, AProfilersHookIsReported) {
  Game game(kWorker);
  std::string faults;
  note_faults(game, faults);
  must(game.crowd->start_profile({.end_zone = [](void*, const WorkSite&) { throw std::logic_error("unbalanced"); }}));
  EXPECT_EQ(ticks_of("Work:success", game.run(1)), std::vector{0});
  EXPECT_EQ(faults, "0: the Profiler's `end_zone` threw an exception: unbalanced;");
}

TEST(Exceptions, TheGroundSaysNo) {
  for (const std::string question : {"walkable(here)", "clear_line(here, here)", "reachable(here, here)",
                                     "path_length(here, here) < 9", "nearest_walkable(here) != here"}) {
    Game game(
        "var here: vec3 = vec3(1, 2, 3)  extern action Yes  extern action No  agent A {}  "
        "goal g { score 1  run select { sequence { check(" +
        question + ")  Yes }  No } }");
    must(game.world->set_ground({.walkable = [](void*, void*, Vec3) -> bool { throw 7; },
                                 .nearest_walkable = [](void*, void*, Vec3) -> Vec3 { throw 7; },
                                 .clear_line = [](void*, void*, Vec3, Vec3) -> bool { throw 7; },
                                 .reachable = [](void*, void*, Vec3, Vec3) -> bool { throw 7; },
                                 .path_length = [](void*, void*, Vec3, Vec3) -> float { throw 7; }}));
    std::string faults;
    note_faults(game, faults);
    EXPECT_EQ(game.run(1), "0 +No 0 No:success 0 fault") << question;
    EXPECT_EQ(faults, "0: the Ground's `" + question.substr(0, question.find('(')) + "` threw an exception;");
  }
}

TEST(Exceptions, AQuestionGetsItsDeclaredAnswer) {
  Game game(R"(
    extern def range: int = 3
    extern query spots: vec3
    extern action Hit(at: int)
    extern action Go(to: vec3)
    primitive hit { pre range == 3  action Hit(3) }
    compound fight { do hit }
    agent A { goal attack { score 1  run plan(fight) } }
    agent B { goal roam { score 1  run for spot in spots { Go(spot) } } })",
            {.agent = ""});
  must(game.library.bind("range", {[](void*, std::uint64_t, std::span<const Value>) -> Value { throw 7; }}));
  must(game.library.bind_query(
      "spots", {[](void*, std::uint64_t, std::span<const Value>, std::span<Value>) -> std::size_t { throw 7; }}));
  game.agent = game.add("A");
  game.add("B", 1);
  std::string faults;
  note_faults(game, faults);
  EXPECT_EQ(game.run(1), "0 start[hit] 0 +Hit(3) 0 Hit(3):success 0 fault 0 fault@1");
  EXPECT_EQ(faults, "0: the extern def 'range' threw an exception;1: the extern query 'spots' threw an exception;");

  const State state = must(State::create(game.domain(), *game.world));
  Planner planner({.memory = 1 << 18});
  Plan plan;
  EXPECT_TRUE(has_plan(planner.find(state, {.task = must(game.domain().task("fight"))}, plan)));
  EXPECT_EQ(planner.take_exception().value_or(Error(Code::Ok, "")).message(),
            "the extern def 'range' threw an exception");
  EXPECT_FALSE(planner.take_exception());
}

TEST(Exceptions, AnAllocatorsIsALackOfMemory) {
  Library library({[](void*, std::size_t) -> void* { throw std::bad_alloc(); }, [](void*, void*, std::size_t) {}});
  const Result<void> added = library.add(module_of(kWorker));
  ASSERT_FALSE(added);
  EXPECT_EQ(added.error().code(), Code::OutOfMemory);
}

TEST(Exceptions, ASinksFailsTheSaveAndALossReportsDoesNotStopARestore) {
  Game game("var gone: int  var too: int  agent A {}");
  Crowd* crowds[] = {&*game.crowd};
  const auto write = [](void*, std::span<const std::byte>) { throw std::runtime_error("the disk is full"); };
  const Result<void> saved = save(*game.world, crowds, {write});
  ASSERT_FALSE(saved);
  EXPECT_EQ(saved.error().code(), Code::Exception);
  EXPECT_EQ(saved.error().message(), "the SaveSink threw an exception: the disk is full");

  Game later("agent A {}");
  crowds[0] = &*later.crowd;
  int losses = 0;
  const auto on_loss = [](void* count, const Loss&) { throw ++*static_cast<int*>(count); };
  EXPECT_TRUE(restore(later.library, game.save(), *later.world, crowds, {on_loss, &losses}));
  EXPECT_EQ(losses, 2);
  EXPECT_TRUE(later.crowd->tick(0.1F));
}

// The sanitizers do not clean up after frames that such an unwinding has passed.
#if defined(__GLIBC__) && defined(__GLIBCXX__) && !defined(__clang__) && !defined(__SANITIZE_ADDRESS__) && \
    !defined(__SANITIZE_THREAD__)
TEST(Exceptions, AThreadCanEndInsideACallback) {
  Game game(kWorker);
  game.on_action = [&](std::string_view, ActionCall&) { pthread_exit(&game); };
  const auto run = [](void* erased) -> void* {
    static_cast<Game*>(erased)->run(1);
    return nullptr;
  };
  pthread_t thread;
  ASSERT_EQ(pthread_create(&thread, nullptr, run, &game), 0);
  void* result = nullptr;
  pthread_join(thread, &result);
  EXPECT_EQ(result, &game);
}
#endif

}  // namespace
}  // namespace dandori::testing_agents
