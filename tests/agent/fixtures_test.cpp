// Files that format 1 wrote. Every later release has to open them whole. Never write them again.
#include <fstream>

#include "agent/game.hpp"

namespace dandori::testing_agents {
namespace {

Bytes fixture(const std::string& name) {
  std::ifstream file(DANDORI_SOURCE_DIR "/tests/fixtures/format-1/" + name, std::ios::binary);
  const std::string text(std::istreambuf_iterator<char>(file), {});
  const auto bytes = std::as_bytes(std::span(text));
  return {bytes.begin(), bytes.end()};
}

const Setup kCamp = {{{"Walk", {3}}, {"Chop", {3}}, {"Say", {4}}}, {}, ""};

TEST(Format1, ModulesGiveTheirPlan) {
  for (const char* name : {"camp.htnb", "camp-stripped.htnb"}) {
    test_support::Loaded loaded(test_support::library_of({fixture(name)}), {.agent = "Logger"});
    Planner planner;
    Plan plan;
    EXPECT_EQ(planner.find(loaded.state, {loaded.task("fell")}, plan), Status::Optimal);
    EXPECT_EQ(loaded.steps_of(plan), "walk(oak) chop(oak) chop(oak)");
    EXPECT_EQ(plan.score(), (Score{0, 3000, 4000}));
  }
}

TEST(Format1, ModulesWithEveryKindOfNodeLink) {
  EXPECT_FALSE(test_support::Loaded(test_support::library_of({fixture("every-construct.htnb")}), {.agent = "Goblin"})
                   .domain.tasks()
                   .empty());
  Planner planner;
  Plan plan;
  const test_support::Loaded goblin(test_support::library_of({fixture("start.htnb")}), {.agent = "Goblin"});
  EXPECT_EQ(planner.find(goblin.state, {goblin.task("look")}, plan), Status::Optimal);
  EXPECT_EQ(goblin.steps_of(plan), "show(0.250000)");
  const test_support::Loaded tavern(test_support::library_of({fixture("tavern.htnb")}));
  EXPECT_EQ(planner.find(tavern.state, {tavern.task("evening")}, plan), Status::Optimal);
  EXPECT_EQ(plan.steps().size(), 12U);
}

// One logger is chopping and talking, one is in mid-search, and one has been stopped.
TEST(Format1, ASaveGoesOnWhereItWas) {
  Game game(fixture("camp.htnb"), kCamp);
  game.running = {{{0, 2}, "Chop"}, {{0, 3}, "Say"}};
  game.tick = 6;
  EXPECT_EQ(game.restore(fixture("camp.htns")), "");
  std::array<Agent, 4> agents;
  ASSERT_EQ(game.crowd->agents(agents), 3U);
  game.agent = agents[0];
  EXPECT_EQ(game.get("at") + " " + game.get("motto") + " " + game.get("rested"), "#11 heave 1.9");
  EXPECT_TRUE(must(game.crowd->inspect(agents[2])).stopped);
  EXPECT_EQ(
      game.run(10),
      "6 start[walk(#11) chop(#11) chop(#11)]@1 6 +Walk(#11)@1 6 Chop(#11):success 6 +Chop(#11) 8 Say(hm,1.75):success "
      "9 Chop(#11):success 9 Walk(#11):success@1 9 +Chop(#11)@1 11 start[walk(#11) chop(#11) chop(#11)] 11 +Walk(#11) "
      "12 Chop(#11):success@1 12 +Chop(#11)@1 14 Walk(#11):success 14 +Chop(#11) 15 Chop(#11):success@1");
  EXPECT_EQ(game.get("wood"), "4");
}

// Its plan has the flag 256: the search that is under way began after the step that runs.
TEST(Format1, ASaveGoesOnWithARepairPastTheRunningStep) {
  Game game(fixture("repair.htnb"), {{{"Wade", {5}}, {"Climb", {2}}}, {}, ""});
  game.running = {{{0, 1}, "Wade"}};
  game.tick = 3;
  EXPECT_EQ(game.restore(fixture("repair.htns")), "");
  EXPECT_EQ(game.run(8), "3 invalid[wade climb(Ford)] 5 Wade:success 5 +Climb(Ford) 7 Climb(Ford):success");
}

TEST(Format1, ASaveGoesOnWithEveryKindOfNodeRunning) {
  Game game(fixture("every-node.htnb"),
            {{{"Quick", {1}}, {"Slow", {6}}, {"Slip", {2, Outcome::Failure}}, {"Use", {9}}}, {}, ""});
  for (const std::uint32_t serial : {2, 4, 11, 18, 20, 21, 25}) game.running[{0, serial}] = "Slow";
  game.running.insert({{{0, 5}, "Use"}, {{0, 13}, "Use"}, {{0, 24}, "Slip"}});
  game.tick = 5;
  EXPECT_EQ(game.restore(fixture("every-node.htns")), "");
  EXPECT_EQ(game.run(12),
            "5 +Slow(third) 5 +Quick 6 Slow(hum):success 6 +Slow(hum) 6 Slow(timeout):success 6 +Slow(never) 6 +Quick "
            "6 Slip:failure 6 +Slip 6 Slow(calm):success 6 +Slow(calm) 6 Quick:success 7 Slow(never):aborted 7 "
            "+Slow(late) 7 Quick:success 8 Slow(select):success 8 Use(Saw):aborted 8 +Slow(raced) 8 Slip:failure 8 "
            "Slow(drawn):success 8 +Slip 8 Slow(urge):success 9 Use(Axe):success 9 arguments[wield(Saw) tap] 9 "
            "+Use(Saw) 10 Slip:failure 10 +Slow(last) 10 +Quick 10 Slow(rest):success 10 +Quick 11 Quick:success 11 "
            "Slow(third):success 11 unmet[light read] 11 +Quick 11 Quick:success 12 Slow(hum):success 12 "
            "Slow(calm):success 12 Quick:success "
            "13 Slow(late):success 14 Slow(raced):success 16 Slow(last):success");
}

}  // namespace
}  // namespace dandori::testing_agents
