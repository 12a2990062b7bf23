// What stops even inside `uninterrupted`: a skill whose `when` has lapsed, and work on a removed object.
#include "agent/game.hpp"

namespace dandori::testing_agents {
namespace {

Game caster(const std::string& skill) {
  return Game(R"(extern action Cast  extern action Recover  extern action Hum  extern action Die
                 var hp: int = 10  var mana: int = 10  compound attack {}
                 skill Spell when hp > 0 and mana >= 10 { )" +
                  skill + R"( }
                 agent A { use Spell  goal fight { score 0.5  run plan(attack) }
                           goal die { score if hp <= 0 then 9 else 0  run Die } })",
              {{{"Cast", {2}}, {"Recover", {2}}, {"Hum", kEndless}, {"Die", kEndless}}});
}

std::string spell(const std::string& clause, const std::string& action = "Cast") {
  return "primitive cast { " + clause + "  action " + action + R"( }
          primitive recover { action uninterrupted { Recover  Hum } }  extend attack { method spell { do cast, recover } })";
}

TEST(SkillConditions, AGoalsUninterruptedActionEndsAndNothingElseStarts) {
  Game game = caster("goal g { score 1  run parallel { Hum  uninterrupted { Cast  Recover } } }");
  game.run(1);
  game.set("hp", 0);
  EXPECT_EQ(game.run(1), "1 Hum:aborted");
  EXPECT_EQ(game.restore(game.save()), "");
  EXPECT_EQ(game.run(3), "2 Cast:success 2 +Die");
}

TEST(SkillConditions, AGoalThatSpendsItsOwnGoesOnToItsEndIfItHasOne) {
  EXPECT_EQ(caster("goal g { score 1  run sequence { set { mana -= 10 }  Cast  Recover } }").run(6),
            "0 +Cast 2 Cast:success 2 +Recover 4 Recover:success 4 no_plan");
  EXPECT_EQ(caster("goal g { score 1  run repeat { uninterrupted { set { mana -= 10 }  Cast  Recover } } }").run(6),
            "0 +Cast 2 Cast:success 2 +Recover 4 Recover:success 4 no_plan");
}

TEST(SkillConditions, AForcedGoalWaitsForItsSkill) {
  Game game = caster("goal g { score 0  run Hum }");
  game.set("mana", 0);
  must(game.crowd->force(game.agent, "Spell.g", {}, 9));
  EXPECT_EQ(game.run(2), "0 no_plan");
  game.set("mana", 10);
  EXPECT_EQ(game.run(1), "2 +Hum");
}

TEST(SkillConditions, AMethodsActionIsAbortedWithItsCleanup) {
  Game game = caster(spell("cleanup { hp = 7 }"));
  game.run(1);
  game.set("mana", 3);
  EXPECT_EQ(game.run(3), "1 Cast:aborted 1 no_plan");
  EXPECT_EQ(game.get("hp"), "7");
}

TEST(SkillConditions, AMethodMaySpendOnePartAndIsStillStoppedByTheOther) {
  for (const std::string& skill : {spell("effect { mana -= 10 }"), spell("expect { mana -= 10 }"),
                                   spell("", "sequence { set { mana = 0 }  Cast }")}) {
    SCOPED_TRACE(skill);
    for (const bool dies : {false, true}) {
      Game game = caster(skill);
      game.run(1);
      if (skill.find("expect") != std::string::npos) game.set("mana", 0);
      EXPECT_EQ(game.run(2), "2 Cast:success 2 +Recover");
      EXPECT_EQ(game.restore(game.save()), "");
      game.set("mana", 1);
      if (dies) game.set("hp", 0);
      EXPECT_EQ(game.run(2), dies ? "4 Recover:success 4 +Die" : "4 Recover:success 4 +Hum");
    }
  }
}

TEST(SkillConditions, APartThatHoldsAgainIsNoLongerSpent) {
  Game game = caster(spell("effect { mana -= 10 }"));
  game.run(5);
  game.set("mana", 10);
  game.run(1);
  game.set("mana", 0);
  game.scripts["Hum"] = {};
  EXPECT_EQ(game.run(1), "6 Hum:success 6 no_plan");
  game.set("mana", 10);
  game.run(1);
  game.set("mana", 0);
  EXPECT_EQ(game.run(1), "8 Cast:aborted 8 no_plan");
}

TEST(RemovedObjects, AnUninterruptedActionThatDoesNotNameOneEndsFirst) {
  for (const std::string goal :
       {"goal g(b: Berry) { score 1  run Gather(b) }", "goal g { score 1  run plan(forage) }"}) {
    for (const bool names_it : {false, true}) {
      Game game(std::string("type Berry capacity 2  extern action Stoop(b: Berry)  extern action Eat ") +
                    "behavior Gather(b: Berry) { uninterrupted { Stoop(" + (names_it ? "b" : "none") + ")  Eat } }" +
                    "primitive gather(b: Berry) { action Gather(b) }  compound forage { pick b: Berry  do gather(b) }" +
                    "agent A { " + goal + " }",
                {{{"Stoop", {4}}}});
      const Value berry = must(game.world->spawn("Berry"));
      game.run(2);
      must(game.world->remove(berry));
      std::string trace = game.run(1);
      EXPECT_EQ(game.restore(game.save()), "");
      trace += " " + game.run(5);
      EXPECT_EQ(count_of(names_it ? "2 Stoop(gone):aborted" : "4 Stoop(none):success", trace), 1U) << trace;
      EXPECT_EQ(count_of("Eat", trace), 0U) << trace;
    }
  }
}

TEST(SkillsWhen, AnUninterruptedBlockStillNotesWhatItsLastActionDid) {
  const std::string block = "uninterrupted { Summon  set { done = true }  Gloat }";
  for (const std::string& part : {"goal g { score 1  run " + block + " }",
                                  "primitive p { action " + block + " }  extend act { method m { do p } }"}) {
    // It turns false while the action runs, or in the tick in which that ends.
    for (const int ticks : {1, 3}) {
      Game game(
          "var able: bool = true  var done: bool  extern action Summon  extern action Gloat  compound act {}"
          "skill S when able { " +
              part + " }  agent A { use S  goal h { score 0.5  run plan(act) } }",
          {{{"Summon", {3}}}});
      game.run(ticks);
      game.set("able", false);
      EXPECT_EQ(count_of("+Gloat", game.run(5)), 0U);
      EXPECT_EQ(game.get("done"), "true") << part << ticks;
    }
  }
}

}  // namespace
}  // namespace dandori::testing_agents
