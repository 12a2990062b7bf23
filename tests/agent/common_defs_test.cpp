// A def with a long loop over shared variables is worked out once for all agents, and is never out of date.
#include "agent/game.hpp"

namespace dandori::testing_agents {
namespace {

// Each agent acts in every tick, and then stores what it counts.
class Census : public Game {
 public:
  Census(std::string_view declarations, int agents)
      : Game(R"(
          type Actor placed capacity 500
          shared var health(Actor): int = 1
          var least: int
          var seen: int
          extern action Look
          def living(above: int): int = count(a: Actor, health(a) > above)
          def personal: int = count(a: Actor, health(a) > least)
          skill Counter(above: int) {
            def own: int = count(a: Actor, health(a) > above)
            goal count_them { score 1  run repeat { Look  set { seen = own } } }
          })" + std::string(declarations),
             {.agent = ""}) {
    for (int i = 0; i < 400; ++i) actors.push_back(must(world->spawn("Actor")));
    for (int i = 0; i < agents; ++i) all.push_back(add(i % 2 == 0 ? "A" : "B", static_cast<std::uint64_t>(i)));
    agent = all[0];
  }
  // Both kinds of agent run those statements.
  static std::string running(const std::string& statements) {
    const std::string body = " { goal g { score 1  run repeat { Look  set { " + statements + " } } } }\n";
    return " agent A" + body + "agent B" + body;
  }

  std::string seen_by_all() {
    std::string text;
    for (const Agent member : all) {
      agent = member;
      text += (text.empty() ? "" : " ") + get("seen");
    }
    return text;
  }
  std::uint64_t work_of_tick() {
    run(2);
    return stats.work;
  }

  std::vector<Value> actors;
  std::vector<Agent> all;
};

TEST(CommonDefs, AgentsOfAllDomainsShareOneEvaluationInEachTick) {
  const std::uint64_t of_one = Census(Census::running("seen = living(0)"), 1).work_of_tick();
  EXPECT_GT(of_one, 200U);
  EXPECT_LT(Census(Census::running("seen = living(0)"), 10).work_of_tick(), 2 * of_one);
  EXPECT_GT(Census(Census::running("seen = personal"), 10).work_of_tick(), 9 * of_one);
}

TEST(CommonDefs, ArgumentsAndSkillsParametersKeepResultsApart) {
  Census by_argument(Census::running("seen = living(least)"), 2);
  by_argument.set("least", 1);
  by_argument.run(2);
  EXPECT_EQ(by_argument.seen_by_all(), "0 400");
  Census by_parameter(" agent A { use Counter(1) }  agent B { use Counter(0) }", 2);
  by_parameter.run(2);
  EXPECT_EQ(by_parameter.seen_by_all(), "0 400");
}

TEST(CommonDefs, WhatACallbackChangesCountsForTheNextAgent) {
  Census game(Census::running("seen = living(0) + 1000 * afar") + "def afar: int = count(a: Actor, position(a).x > 5)",
              4);
  game.on_action = [&](std::string_view /*callback*/, ActionCall& call) {
    if (call.agent_user == 1) game.set("health", 0, {game.actors[0]});
    if (call.agent_user == 2) must(game.world->remove(game.actors[1]));
    const Body moved = {.object = game.actors[2], .position = {9, 0, 0}};
    if (call.agent_user == 3) must(game.world->place({&moved, 1}));
  };
  game.run(1);
  // A removal ends the turn in which it is made.
  EXPECT_EQ(game.seen_by_all(), "400 399 0 1398");
}

TEST(CommonDefs, AnAgentsOwnWritesCountOnlyForItself) {
  Census game(R"( agent A { goal g { score 1  run sequence { set { seen = living(0) }  Look } } }
                  agent B { goal g { score 1  run set { for a: Actor { health(a) = 0 }  seen = living(0) + 7 } } })",
              3);
  game.run(1);
  EXPECT_EQ(game.seen_by_all(), "400 7 400");
}

TEST(CommonDefs, ARecheckSeesWhatTheStepsBeforeWillDo) {
  Census game(R"(
    extern action Win
    primitive slay { pre living(0) > 0  expect { for a: Actor { health(a) = 0 } }  action Look }
    primitive win { pre living(0) == 0 and least >= 0  action Win }
    compound main { do slay, win }
    agent A { goal g { score if living(0) > 0 then 1 else 0.5  run plan(main) } })",
              1);
  game.scripts["Look"] = kEndless;
  EXPECT_EQ(game.run(1), "0 start[slay win] 0 +Look");
  game.set("least", 1);
  EXPECT_EQ(game.run(20), "");
}

TEST(CommonDefs, FollowTheWorldThatARestoreBrings) {
  Census census(Census::running("seen = living(0)"), 2);
  census.restore(census.save());
  // Each one's action kills another, in mid-tick.
  census.on_action = [&](std::string_view, ActionCall& call) {
    census.set("health", 0, {census.actors[call.agent_user]});
  };
  census.run(1);
  EXPECT_EQ(census.seen_by_all(), "399 398");
}

}  // namespace
}  // namespace dandori::testing_agents
