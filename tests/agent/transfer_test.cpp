// Moving one agent to another Crowd, World or process.
#include "agent/game.hpp"
#include "support/counting_allocator.hpp"

namespace dandori::testing_agents {
namespace {

Bytes exported_from(const Crowd& crowd, Agent agent) {
  Bytes bytes;
  const auto write = [](void* into, std::span<const std::byte> all) {
    static_cast<Bytes*>(into)->assign(all.begin(), all.end());
  };
  must(export_agent(crowd, agent, {write, &bytes}));
  return bytes;
}

// Moves the first agent, and returns what was lost. The two then count the same ticks.
std::string move_agent(Game& from, Game& to, const ImportOptions& options = {}) {
  const Bytes bytes = exported_from(*from.crowd, from.agent);
  must(detach_agent(*from.crowd, from.agent));
  EXPECT_EQ(from.take_trace(), "");
  to.running.merge(from.running);
  to.tick = from.tick;
  std::string losses;
  const auto note = [](void* into, const Loss& loss) {
    std::string& text = *static_cast<std::string*>(into);
    text.append(text.empty() ? "" : " ").append(describe(loss.what)).append(":").append(loss.name);
  };
  to.agent = must(import_agent(to.library, bytes, *to.crowd, options, {note, &losses}));
  return losses;
}

const std::string kCourier = R"(
  type Actor capacity 3  object king: Actor
  var target: Actor  var lord: Actor = king  var grudge(Actor): int  var tidied: int  var rest: timer
  extern action Walk(a: Actor)  extern action Bow  extern action Wave(a: Actor)
  event Hail(a: Actor)
  primitive walk(a: Actor) { cleanup { tidied += 1 }  action Walk(a) }  primitive bow { action sequence { wait(0.3) Bow } }
  compound visit(a: Actor) { method m { pre a != none  do walk(a), bow } }
  agent A { goal g { score 1  cooldown 9  run plan(visit(target)) }  on Hail(a) { lord = a } })";
const Setup kWalking = {{{"Walk", {4}}}};

struct Courier : Game {
  Courier() : Game(kCourier, kWalking), friend_of_king(must(world->spawn("Actor", 7))) {
    set("target", friend_of_king);
    set("grudge", 5, {friend_of_king});
    set("rest", 1.0F);
    EXPECT_EQ(run(2), "0 start[walk(#7) bow] 0 +Walk(#7)");
  }
  Value friend_of_king;
};

// Its clock and its slots are not those of the Courier's.
struct Abroad : Game {
  explicit Abroad(const std::string& source = kCourier, const Allocator& allocator = {})
      : Game(source, {kWalking.scripts, {}, "", allocator}), stranger(must(world->spawn("Actor", 1))) {
    must(world->remove(must(world->spawn("Actor"))));
    run(37);
  }
  Value stranger;
};

TEST(Transfer, AnAgentGoesOnInMidActionInAnotherProcess) {
  Courier home;
  Abroad abroad;
  const Value twin = must(abroad.world->spawn("Actor", 7));
  const Ticket ticket = must(home.crowd->inspect(home.agent)).actions[0].ticket;
  EXPECT_EQ(move_agent(home, abroad), "");
  EXPECT_FALSE(home.crowd->contains(home.agent));
  EXPECT_EQ(must(abroad.crowd->inspect(abroad.agent)).actions[0].ticket, (Ticket{abroad.agent, ticket.serial}));
  EXPECT_EQ(abroad.get("grudge", {twin}) + abroad.get("grudge", {abroad.stranger}) + abroad.get("lord"), "50king");
  EXPECT_EQ(abroad.run(3), "4 Walk(#7):success");
  EXPECT_EQ(abroad.get("rest"), "0.5");
  // In mid-wait, and into a Crowd that is younger than the agent.
  Game young(kCourier, {{}, {}, ""});
  must(young.world->spawn("Actor", 7));
  EXPECT_EQ(move_agent(abroad, young), "");
  EXPECT_EQ(young.restore(young.save()), "");
  EXPECT_EQ(young.run(5), "7 +Bow 7 Bow:success");
}

TEST(Transfer, TheHostIsAskedOnceForEachObjectAndMaySpawn) {
  Courier home;
  Abroad abroad;
  struct Asked {
    Abroad& game;
    std::string names;
  } asked = {abroad, ""};
  const auto map = [](void* user, const ExportedObject& object) {
    auto& [game, names] = *static_cast<Asked*>(user);
    names += std::string(object.type) + ":" + std::string(object.name) + std::to_string(object.user) +
             game.text_of({&object.match, 1});
    EXPECT_EQ(game.crowd->tick(0).error().code(), Code::Busy);
    return object.name.empty() ? must(game.world->spawn("Actor", 70)) : game.stranger;
  };
  EXPECT_EQ(move_agent(home, abroad, {.map_object = map, .user = &asked}), "");
  EXPECT_EQ(asked.names, "Actor:7(none)Actor:king0(king)");
  EXPECT_EQ(abroad.get("lord"), "#1");
  EXPECT_EQ(abroad.run(3), "4 Walk(#70):success");
}

TEST(Transfer, WhatIsNotMappedCountsAsRemoved) {
  Courier stayer;
  must(stayer.crowd->send(stayer.agent, "Hail", {&stayer.friend_of_king, 1}));
  must(stayer.world->remove(stayer.friend_of_king));
  const std::string removal = stayer.run(3);
  EXPECT_NE(removal.find("Walk(gone):aborted"), std::string::npos);

  // The second time it has been removed at home, and another has its slot and its `user`.
  for (const bool is_gone : {false, true}) {
    Courier home;
    must(home.crowd->send(home.agent, "Hail", {&home.friend_of_king, 1}));
    Abroad abroad;
    if (is_gone) {
      must(home.world->remove(home.friend_of_king));
      home.set("grudge", 2, {must(home.world->spawn("Actor", 7))});
      abroad.stranger = must(abroad.world->spawn("Actor", 7));
    }
    EXPECT_EQ(move_agent(home, abroad), is_gone ? "" : "object:Actor");
    EXPECT_EQ(abroad.world->spawned(), is_gone ? 2U : 1U);
    EXPECT_EQ(abroad.run(3), removal);
    EXPECT_EQ(abroad.get("target") + abroad.get("lord") + abroad.get("tidied"), "nonenone1");
    EXPECT_EQ(abroad.get("grudge", {abroad.stranger}), is_gone ? "2" : "0");
  }
}

TEST(Transfer, WithoutAFreeSlotWhatNamesAnUnmappedObjectIsDropped) {
  Courier home;
  Abroad abroad;
  while (abroad.world->spawn("Actor")) {
  }
  EXPECT_EQ(move_agent(home, abroad), "object:Actor value:target value:grudge goal:g");
  EXPECT_EQ(abroad.take_trace(), "2 Walk(none):aborted");
  EXPECT_TRUE(abroad.running.empty());
}

TEST(Transfer, AHoldGoesAlongIfItsHolderHasJustBeenRemoved) {
  const std::string forge =
      "resource forge  extern action Hammer  agent A { goal work { score 1  hold forge  run Hammer } }";
  Game home(forge, {{{"Hammer", kEndless}}});
  Game abroad(forge, {{{"Hammer", kEndless}}});
  home.run(2);
  abroad.run(2);
  must(abroad.crowd->remove(abroad.agent));
  abroad.take_trace();
  EXPECT_EQ(move_agent(home, abroad), "");
  EXPECT_EQ(abroad.run(2), "");
}

TEST(Transfer, AHoldGoesAlongIfThereIsRoom) {
  const std::string forge =
      "type Forge capacity 1  resource place(f: Forge)  extern action Hammer(f: Forge)"
      "agent A { goal work(f: Forge) { score 1  hold place(f)  run Hammer(f) } }";
  Game home(forge, {{{"Hammer", kEndless}}});
  must(home.world->spawn("Forge"));
  const Agent rival = home.add("A", 1);
  EXPECT_EQ(home.run(2), "0 hold:place(#0) 1 +Hammer(#0)");
  must(home.crowd->remove(rival));
  const Bytes bytes = exported_from(*home.crowd, home.agent);
  must(detach_agent(*home.crowd, home.agent));
  home.agent = must(import_agent(home.library, bytes, *home.crowd, {.is_same_world = true}));
  home.add("A", 2);
  EXPECT_EQ(home.run(3), "");
  EXPECT_EQ(must(home.crowd->inspect(home.agent)).holds.size(), 1U);

  Game abroad(forge, {{{"Hammer", kEndless}}, {}, ""});
  Value other = must(abroad.world->spawn("Forge", 3));
  abroad.add("A", 9);
  abroad.run(2);
  const auto map = [](void* to, const ExportedObject&) { return *static_cast<Value*>(to); };
  EXPECT_EQ(move_agent(home, abroad, {map, &other}), "value:place");
  EXPECT_EQ(abroad.run(3), "5 Hammer(#3):aborted");
  EXPECT_EQ(home.run(3), "5 hold:place(#0)@2 6 +Hammer(#0)@2");
}

TEST(Transfer, KeepsItsPaceAndLoadoutAndSharesADomain) {
  const std::string source = kCourier + " skill Proud(pride: int = 1) { var mood: int = pride }";
  Game home(source, {kWalking.scripts, {}, ""});
  const SkillArgument with[] = {{"pride", 4}};
  const SkillUse skills[] = {{.skill = "Proud", .with = with}};
  home.agent = must(home.crowd->add(must(home.library.link({"A", skills})), {.user = 5}));
  must(home.crowd->set_priority(home.agent, Priority::High));
  must(home.crowd->pause(home.agent));
  const Bytes bytes = exported_from(*home.crowd, home.agent);
  Abroad abroad(source);
  const Agent plain = abroad.add("A");
  const Agent one = must(import_agent(abroad.library, bytes, *abroad.crowd));
  const Agent other = must(import_agent(abroad.library, bytes, *abroad.crowd, {.agent_user = 6}));
  const auto variables = [&](Agent agent) { return must(abroad.crowd->domain(agent)).variables().data(); };
  EXPECT_EQ(variables(one), variables(other));
  EXPECT_NE(variables(one), variables(plain));
  EXPECT_EQ(abroad.crowd->user(one) * 10 + abroad.crowd->user(other), 56U);
  const auto view = *abroad.crowd->pace(one);
  EXPECT_TRUE(view.paused && view.priority == Priority::High);
}

TEST(Transfer, APromiseIsAwaitedOfTheNewWorld) {
  const std::string source = R"(
    type Door capacity 2  shared var open(Door): bool  var door: Door  extern action Knock  extern action Enter
    primitive knock { expect { open(door) = true }  action Knock }  primitive enter { pre open(door)  action Enter }
    compound visit { method m { do knock, enter } }  agent A { goal g { score 1  cooldown 9  run plan(visit) } })";
  Game home(source);
  home.set("door", must(home.world->spawn("Door", 7)));
  EXPECT_EQ(home.run(2), "0 start[knock enter] 0 +Knock 0 Knock:success");
  Game abroad(source, {{}, {}, ""});
  must(abroad.world->spawn("Door"));
  const Value door = must(abroad.world->spawn("Door", 7));
  EXPECT_EQ(move_agent(home, abroad), "");
  EXPECT_EQ(abroad.run(2), "");
  abroad.set("open", true, {door});
  EXPECT_EQ(abroad.run(1), "4 +Enter 4 Enter:success");
}

TEST(Transfer, ASenseKeepsWhomItKnowsAndLosesTheOthers) {
  const std::string source = R"(
    type Actor placed capacity 5  object guard: Actor  var self: Actor = guard
    agent A { sense sight(a: Actor) { cone 360 range 9 }  on sight.Noticed(a) {}  on sight.Lost(a) {} })";
  const auto enter = [](Game& game, std::uint64_t user) {
    must(game.world->place({{{must(game.world->spawn("Actor", user)), {2, 0, 0}}}}));
    game.shows_goals = true;
  };
  Game home(source);
  enter(home, 7);
  enter(home, 8);
  EXPECT_EQ(count_of("?sight.Noticed", home.run(3)), 2U);
  Game abroad(source, {{}, {}, ""});
  enter(abroad, 8);
  EXPECT_EQ(move_agent(home, abroad), "object:Actor");
  const std::string trace = abroad.run(3);
  EXPECT_EQ(count_of("?", trace) * 10 + count_of("?sight.Lost(none)", trace), 11U) << trace;
  EXPECT_EQ(abroad.get("sight", {0}), "#8");
}

TEST(Transfer, ASearchStartsAgain) {
  Game home(kCourier + " prefer calm: at_end(tidied < 9)", kWalking);
  home.set("target", home.object("king"));
  EXPECT_EQ(home.run(1, 1), "");
  Abroad abroad(kCourier + " prefer calm: at_end(tidied < 9)");
  EXPECT_EQ(move_agent(home, abroad), "");
  EXPECT_EQ(abroad.run(1), "1 start[walk(king) bow] 1 +Walk(king)");
  EXPECT_EQ(home.run(1), "");
}

TEST(Transfer, BadCallsAndBytesAreRefused) {
  Courier home;
  const Bytes bytes = exported_from(*home.crowd, home.agent);
  const auto code_of = [&](const Bytes& given) {
    return import_agent(home.library, given, *home.crowd).error().code();
  };
  EXPECT_EQ(code_of(home.save()), Code::BadSave);
  EXPECT_EQ(failure_of([&] { home.restore(bytes); }), ": this is not a Dandori save");
  for (std::size_t at = 0; at < bytes.size(); ++at) {
    Bytes damaged = bytes;
    damaged[at] ^= std::byte{4};
    EXPECT_EQ(code_of(damaged), at / 4 == 1 ? Code::NewerSave : Code::BadSave);
    EXPECT_EQ(code_of({bytes.begin(), bytes.begin() + static_cast<std::ptrdiff_t>(at)}), Code::BadSave);
  }
  const auto throws = [](void*, const ExportedObject&) -> Value { throw std::runtime_error("no map"); };
  EXPECT_NE(failure_of([&] { must(import_agent(home.library, bytes, *home.crowd, {throws})); }).find("no map"),
            std::string::npos);
  EXPECT_EQ(home.crowd->agents(), 1U);
  Library other;

  EXPECT_EQ(import_agent(other, bytes, *home.crowd).error().code(), Code::Stale);
  EXPECT_EQ(detach_agent(*home.crowd, {}), Code::Stale);
  EXPECT_NE(failure_of([&] { exported_from(*home.crowd, {}); }), "");
  must(home.crowd->act(0.1F));
  EXPECT_EQ(code_of(bytes), Code::Busy);
  EXPECT_EQ(detach_agent(*home.crowd, home.agent), Code::Busy);
}

TEST(Transfer, AnImportThatRunsOutOfMemoryChangesNothing) {
  Courier home;
  const Bytes bytes = exported_from(*home.crowd, home.agent);
  test_support::CountingAllocator memory;
  Abroad abroad(kCourier, memory.allocator());
  const Bytes before = abroad.save();
  std::size_t failures = 0;
  for (;; ++failures) {
    memory.failing_call = memory.calls + failures + 1;
    const Result<Agent> agent = import_agent(abroad.library, bytes, *abroad.crowd);
    memory.failing_call = 0;
    if (agent) break;
    EXPECT_EQ(agent.error().code(), Code::OutOfMemory);
    ASSERT_EQ(abroad.save(), before);
  }
  EXPECT_GT(failures, 4U);
}

}  // namespace
}  // namespace dandori::testing_agents
